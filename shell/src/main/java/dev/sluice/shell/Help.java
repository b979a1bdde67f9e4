package dev.sluice.shell;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.core.tool.ToolSpec;
import dev.sluice.core.tool.ValueType;
import dev.sluice.shell.line.CommandLine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Help on areas and tools, from their declarations. */
public final class Help {
  private Help() {}

  /** Help for no words (every area), an area, or an area and a verb. */
  public static List<String> on(List<String> topic, ToolCatalog tools) {
    if (topic.isEmpty()) {
      return overview(tools);
    }
    List<ToolSpec> area = tools.inArea(topic.getFirst());
    if (topic.size() == 1 && !area.isEmpty()) {
      return columns(
          area, tool -> tool.area() + " " + tool.verb(), tool -> tool.declaration().about());
    }
    return tool(
        tools
            .find(topic.getFirst())
            .orElseGet(() -> CommandLine.toolNamedBy(topic, tools, List.of())));
  }

  /** Two aligned columns. */
  public static <T> List<String> columns(
      Collection<T> items, Function<T, String> left, Function<T, String> right) {
    int width = items.stream().map(left).mapToInt(String::length).max().orElse(0);
    return items.stream()
        .map(
            item ->
                "  "
                    + left.apply(item)
                    + " ".repeat(width - left.apply(item).length() + 2)
                    + right.apply(item))
        .toList();
  }

  /** What an argument's value looks like. */
  public static String valueForm(ValueType type) {
    return switch (type) {
      case ValueType.Flag _ -> "";
      case ValueType.Whole _ -> "N";
      case ValueType.Choice choice -> String.join("|", choice.labels());
      case ValueType.ListOf list -> valueForm(list.element()) + "...";
      case ValueType.TextMap _, ValueType.AnyObject _, ValueType.Nested _ -> "JSON";
      case ValueType.SecretText _ -> "[SECRET]";
      case ValueType.Text _, ValueType.AnyValue _ -> "TEXT";
    };
  }

  private static List<String> overview(ToolCatalog tools) {
    var lines =
        new ArrayList<>(
            List.of("Tools, as AREA VERB --flag value. See more with: help AREA, help AREA VERB"));
    lines.addAll(
        columns(
            tools.areas(),
            area -> area,
            area -> tools.inArea(area).stream().map(ToolSpec::verb).collect(joining(", "))));
    lines.addAll(
        List.of(
            "",
            "With any tool:",
            "  preview AREA VERB ...  show its effect, decision and confirmation text, and run nothing",
            "  call TOOL JSON         JSON in, JSON out",
            "  --json, --csv          output for programs",
            "  --yes, --confirm TEXT  answer every confirmation, or exactly one",
            "  --override REASON      run one denied call; only at a terminal",
            "  --FLAG-file PATH       take a flag's value from a file"));
    return lines;
  }

  private static List<String> tool(ToolSpec tool) {
    var lines =
        new ArrayList<>(
            List.of(tool.area() + " " + tool.verb() + ": " + tool.declaration().about(), ""));
    lines.addAll(
        columns(
            CommandLine.flagsOf(tool).values(),
            argument -> "--" + argument.flag() + " " + valueForm(argument.type()),
            argument -> argument.description() + (argument.required() ? " Required." : "")));
    lines.addAll(List.of("", "Example: " + tool.example()));
    return lines;
  }
}
