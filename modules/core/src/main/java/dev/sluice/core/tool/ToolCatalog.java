package dev.sluice.core.tool;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Caller;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/** Every declared tool, by name. */
public final class ToolCatalog {
  private final SequencedMap<String, ToolSpec> tools = new LinkedHashMap<>();

  public ToolCatalog(List<Class<? extends ToolInput>> declarations) {
    for (var declaration : declarations) {
      var tool = new ToolSpec(declaration);
      if (tools.put(tool.name(), tool) != null) {
        throw new IllegalArgumentException("Two tools are named " + tool.name());
      }
    }
  }

  public List<ToolSpec> all() {
    return List.copyOf(tools.values());
  }

  public List<ToolSpec> callableBy(Caller caller) {
    return tools.values().stream().filter(caller::mayCall).toList();
  }

  public List<String> areas() {
    return tools.values().stream().map(ToolSpec::area).distinct().toList();
  }

  public List<ToolSpec> inArea(String area) {
    return tools.values().stream().filter(tool -> tool.area().equals(area)).toList();
  }

  public Optional<ToolSpec> find(String name) {
    return Optional.ofNullable(tools.get(name));
  }

  /** The tool of that name, if it exists and this caller may call it. */
  public ToolSpec get(String name, Caller caller) {
    ToolSpec tool = tools.get(name);
    if (tool == null) {
      throw SluiceException.unknown(
          ErrorCode.BAD_PARAMS,
          "tool",
          name,
          callableBy(caller).stream().map(ToolSpec::name).toList());
    }
    if (caller.mayCall(tool)) {
      return tool;
    }
    if (tool.audience() == Audience.OPERATOR) {
      throw SluiceException.denied(name + " is for the operator alone.")
          .hint("Ask the operator to run it: sluice " + tool.area() + " " + tool.verb());
    }
    throw new SluiceException(ErrorCode.CAP_DENIED, "This token may not call " + name + ".");
  }
}
