package dev.sluice.gateway.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Ids;
import dev.sluice.core.Json;
import dev.sluice.core.call.Caller;
import dev.sluice.core.flow.FlowOperation;
import dev.sluice.core.flow.RunStatus;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Preview;
import java.util.Base64;
import java.util.List;

/** A new run of a saved flow. */
final class StartAction extends RunAction {
  private final FlowOperation.Start start;
  private JsonNode shownInputs = Json.object();

  StartAction(FlowOperation.Start start, RunDesk desk, Actions actions) {
    super(desk, actions);
    this.start = start;
  }

  @Override
  Script script() {
    Definition definition = Definition.of(start.flow().value().definition());
    var state = new Run.State(RunStatus.RUNNING, "", Run.now(), 0, false, null, null);
    var run =
        new Run(
            Ids.next(),
            start.flow().name(),
            start.flow().revision(),
            start.environment(),
            stepCaller(),
            call.caller().isOperator(),
            Run.now(),
            state);
    return new Script(run, definition, definition.bind(start.inputs()), List.of(), null, depth());
  }

  @Override
  public Preview preview() {
    Preview preview = super.preview();
    shownInputs = call.masker().mask(preview.shown().path("inputs"));
    return preview;
  }

  @Override
  void prepare(RunBook book, Script launched) {
    String sealed =
        Base64.getEncoder()
            .encodeToString(
                call.services().vault().encrypt(Json.write(launched.inputs()).getBytes(UTF_8)));
    book.put(
        launched.run(), new RunBook.Source(start.flow().value().definition(), sealed, shownInputs));
  }

  /**
   * Agents can write flows and read their history, so a step never has the operator's authority.
   */
  private Caller stepCaller() {
    Caller caller = call.caller();
    List<String> here = List.of(call.workspace().id());
    return caller.isOperator()
        ? Caller.agent(caller.name(), here)
        : new Caller(caller.role(), caller.name(), caller.session(), here, caller.tools());
  }
}
