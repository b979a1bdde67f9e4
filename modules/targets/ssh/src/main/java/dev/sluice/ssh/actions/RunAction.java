package dev.sluice.ssh.actions;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.JsonSize;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Masker;
import dev.sluice.core.area.Preview;
import dev.sluice.core.call.ResultLimit;
import dev.sluice.core.saved.Saved;
import dev.sluice.ssh.classify.HiddenFailures;
import dev.sluice.ssh.engine.Commands;
import dev.sluice.ssh.engine.Exit;
import dev.sluice.ssh.model.RemoteCommand;
import dev.sluice.ssh.model.SshConnection;
import dev.sluice.ssh.model.SshOperation;
import java.util.List;
import java.util.function.UnaryOperator;

/** One command on one host, or on several at once. */
final class RunAction implements Action<ObjectNode> {
  private static final int KEPT_BYTES = 32 << 20;
  private static final int MIN_KEPT_BYTES = 512 << 10;

  /** Room for the fields around the output. */
  private static final int FRAME_BYTES = 500;

  private final SshOperation.Run run;
  private final Hosts hosts;
  private final Call call;
  private final JudgedCommand judged;

  RunAction(SshOperation.Run run, Hosts hosts, Call call) {
    this.run = run;
    this.hosts = hosts;
    this.call = call;
    judged = new JudgedCommand(run.command(), hosts, call);
  }

  static ObjectNode shown(List<Saved<SshConnection>> connections, RemoteCommand command) {
    return Json.sparse(
        Json.object()
            .put(
                "host",
                connections.stream().map(saved -> saved.value().address()).collect(joining(", ")))
            .put("command", command.text())
            .put("cwd", command.cwd())
            .<ObjectNode>set("env", Json.tree(command.env()))
            .put("stdin", command.stdin()));
  }

  @Override
  public Classification classify() {
    return judged.byText();
  }

  @Override
  public Preview preview() {
    return new Preview(
        shown(run.connections(), run.command()),
        NullNode.instance,
        judged.onHosts(run.connections()));
  }

  @Override
  public ObjectNode run() {
    if (run.connections().size() == 1) {
      return runOn(run.connections().getFirst());
    }
    List<ObjectNode> results = Hosts.onEach(run.connections(), this::resultOf);
    ObjectNode all = Json.object().set("results", Json.array().addAll(results));
    if (results.stream().anyMatch(result -> result.has("masked"))) {
      all.put("masked", true);
    }
    return all.put("failed", results.stream().filter(result -> result.has("error")).count());
  }

  private ObjectNode resultOf(Saved<SshConnection> connection) {
    ObjectNode result = Json.object().put("connection", connection.name());
    try {
      return result.setAll(runOn(connection));
    } catch (SluiceException failure) {
      return result.setAll(failure.toJson());
    }
  }

  private ObjectNode runOn(Saved<SshConnection> connection) {
    judged.verifyOn(connection);
    int kept = Math.max(MIN_KEPT_BYTES, KEPT_BYTES / 2 / run.connections().size());
    var stdout = new CapturedOutput(kept);
    var stderr = new CapturedOutput(kept);
    Commands commands = hosts.engine().commands();
    // Output that becomes rows must be whole.
    RemoteCommand command =
        call.request().rows() == null ? run.command() : HiddenFailures.exposedIn(run.command());
    var script =
        new Commands.Script(
            command.script(), command.stdin(), judged.byText().effect() != Effect.READ);
    try {
      Exit exit =
          Hosts.on(
              call,
              connection,
              route -> commands.run(route, script, stdout, stderr, call.cancellation()));
      return Json.object()
          .put("exitCode", exit.code())
          .put("signal", exit.signal())
          .removeNulls()
          .setAll(output(stdout, stderr));
    } catch (SluiceException failure) {
      // The output goes on a copy, since all the hosts of a call share one time-out exception.
      throw stdout.size() + stderr.size() == 0
          ? failure
          : new SluiceException(failure.code(), failure.getMessage(), failure)
              .attach(failure.toJson())
              .attach(output(stdout, stderr));
    }
  }

  /** Masked first, so that no cut leaves part of a secret. The smaller stream is cut last. */
  private ObjectNode output(CapturedOutput stdout, CapturedOutput stderr) {
    Masker masker = call.masker();
    ObjectNode result = Json.object().put("stdout", "").put("stderr", "");
    UnaryOperator<String> mask =
        text -> {
          String masked = masker.mask(DescribedEnvironments.mask(run.command().text(), text));
          if (!masked.equals(text)) {
            result.put("masked", true);
          }
          return masked;
        };
    String out = stdout.text(mask);
    String err = stderr.text(mask);
    long budget = (long) call.trace().maxBytes() / run.connections().size() - FRAME_BYTES;
    put(result, "stdout", stdout, out, Math.max(budget / 2, budget - JsonSize.of(err)));
    put(result, "stderr", stderr, err, Math.max(budget / 2, budget - JsonSize.of(out)));
    if (!stdout.isUtf8() || !stderr.isUtf8()) {
      result.put(
          "notice",
          "Bytes that are not UTF-8 are shown as \ufffd. xxd or base64 shows them exactly.");
    }
    return result;
  }

  private void put(
      ObjectNode result, String name, CapturedOutput stream, String text, long budget) {
    boolean fits = text.isEmpty() || JsonSize.of(text) <= budget;
    result.put(name, fits ? text : stream.shortened(text, budget));
    if (!fits || stream.hasGap()) {
      result.put("truncated", true).put(name + "Bytes", stream.size());
      result.withArrayProperty(ResultLimit.CUT_FIELDS).add(name);
    }
    if (!fits) {
      try {
        result
            .put(result.has("result") ? "stderrResult" : "result", call.keepResult(text))
            .put("hint", "Cut to its head and tail. result_read pages the rest.");
      } catch (SluiceException unkept) {
        // A full disk must not turn a command that ran into a failure.
        result.put("hint", unkept.getMessage());
      }
    }
  }
}
