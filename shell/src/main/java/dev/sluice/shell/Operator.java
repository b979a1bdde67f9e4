package dev.sluice.shell;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Consent;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Progress;
import dev.sluice.core.call.Request;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.Argument;
import dev.sluice.shell.line.CommandLine;
import dev.sluice.shell.line.Invocation;
import dev.sluice.shell.line.NextWords;
import dev.sluice.shell.render.OutputStyle;
import dev.sluice.shell.render.TerminalText;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Makes the operator's calls: asks for what is missing or needs confirming, and shows the outcome.
 */
public final class Operator {
  private static final int MAX_CHOICES_SHOWN = 12;

  private final Gateway gateway;
  private final Screen screen;
  private final String channel;
  private final ReentrantLock calling = new ReentrantLock();
  private volatile Cancellation running = new Cancellation();
  private volatile Cancellation repeating = new Cancellation();
  private volatile Caller caller;
  private final Lazy<Results> results = new Lazy<>(() -> new Results(this));
  private Duration lastCallTime = Duration.ZERO;

  /** It stays in {@code workspace} even if another process makes a different one active. */
  public Operator(Gateway gateway, Screen screen, String channel, Workspace workspace) {
    this.gateway = gateway;
    this.screen = screen;
    this.channel = channel;
    caller = callerIn(workspace);
  }

  public Gateway gateway() {
    return gateway;
  }

  public Screen screen() {
    return screen;
  }

  public Caller caller() {
    return caller;
  }

  public Results results() {
    return results.get();
  }

  Duration lastCallTime() {
    return lastCallTime;
  }

  /** The same operator in the same workspace, who is asked nothing. */
  Operator unattended() {
    return new Operator(gateway, screen.unattended(), channel, gateway.scope(caller).workspace());
  }

  public Help help() {
    return new Help(gateway.tools(), screen.display().style());
  }

  /** Runs a line that a person typed or a program passed, and shows what came of it. */
  public Exit run(List<String> words, Collection<String> otherCommands) {
    try {
      if (words.getLast().equals("--help") && !words.contains("--")) {
        screen.print(help().on(words.subList(0, words.size() - 1)));
        return Exit.DONE;
      }
      if (ActivityFollower.isNamedBy(words)) {
        running = new Cancellation();
        return new ActivityFollower(this).run(words, running);
      }
      if (words.getFirst().equals("watch")) {
        repeating = new Cancellation();
        return new Watch(this).run(words.subList(1, words.size()), repeating);
      }
      Invocation invocation = CommandLine.parse(words, gateway.tools(), otherCommands);
      Screen.Keyboard keyboard = screen.keyboard();
      if (keyboard == null && !invocation.unseen().isEmpty()) {
        invocation.check();
      }
      return results()
          .of(
              invocation,
              invocation.format(),
              "",
              () ->
                  FollowUp.ofLine(
                      this,
                      invocation,
                      keyboard == null
                          ? call(invocation.request())
                          : callInteractively(invocation, keyboard)));
    } catch (SluiceException failure) {
      boolean json = words.contains("--json") || words.getFirst().equals("call");
      return screen.show(
          masked(failure), json ? Invocation.Format.JSON : Invocation.Format.TEXT, "");
    }
  }

  /** A failure that arose before the gateway, masked as the gateway's own are. */
  public Outcome masked(SluiceException failure) {
    ObjectNode json = failure.toJson();
    json.withObjectProperty("error").put("message", gateway.mask(failure.getMessage()));
    return Outcome.failure(failure.code(), json);
  }

  /** One call through the gateway, with no questions asked. */
  public Outcome call(Request request) {
    if (request.consent() instanceof Consent.Overriding
        && caller.role() != Caller.Role.OPERATOR_AT_TERMINAL) {
      screen.warn(List.of("--override works only when typed at a terminal."));
    }
    running = new Cancellation();
    calling.lock();
    try {
      long started = System.nanoTime();
      Outcome outcome = watched(request);
      lastCallTime = Duration.ofNanos(System.nanoTime() - started);
      if (outcome instanceof Outcome.Done
          && request.tool().equals("workspace_use")
          && (channel.equals("batch") || !request.preview())) {
        // A previewed batch file changes workspace too, so that its later lines are judged where
        // they would
        // run.
        caller = callerIn(gateway.workspace(request.arguments().path("name").asText()));
      }
      return outcome;
    } finally {
      calling.unlock();
    }
  }

  private Outcome watched(Request request) {
    Progress listener = FollowUp.progressOf(request, screen);
    if (!listener.equals(Progress.NONE) || !screen.display().redraws()) {
      return gateway.call(caller, request.watchedBy(running, listener));
    }
    try (var line = ProgressLine.start(screen)) {
      return gateway.call(caller, request.watchedBy(running, line));
    }
  }

  /** One call that, if it needs confirmation, shows its preview and fingerprint and asks. */
  public Outcome callAsking(Request request, Screen.Keyboard keyboard) {
    Outcome outcome = call(request);
    while (outcome instanceof Outcome.NeedsConfirmation asked) {
      screen.print(TerminalText.line(asked.json().path("error").path("message").asText()));
      WholeCall.show(
          screen,
          requireNonNull(asked.approverView()),
          Json.object().put("fingerprint", asked.text()));
      if (!keyboard.agrees(
          request.consent() instanceof Consent.Overriding
              ? "Override the policy and run it?"
              : "Run it?")) {
        return Outcome.of(
            new SluiceException(ErrorCode.CONFIRMATION_REQUIRED, "Not confirmed, so nothing ran."));
      }
      outcome = call(request.confirmedBy(asked.text()));
    }
    return outcome;
  }

  /** Cancels the call in flight, from any thread. */
  public void cancel() {
    repeating.cancel();
    running.cancel();
  }

  /** Cancels the call in flight, and waits briefly for it to stop on its target and be logged. */
  public void abort() {
    try {
      if (calling.isLocked()) {
        cancel();
        var _ = calling.tryLock(3, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Outcome callInteractively(Invocation invocation, Screen.Keyboard keyboard) {
    invocation.unseen().forEach(argument -> prompt(argument, invocation, keyboard));
    while (true) {
      Outcome outcome = callAsking(invocation.request(), keyboard);
      Optional<Request> trust = HostTrust.ask(invocation.request(), outcome, screen, keyboard);
      if (trust.isPresent()) {
        outcome = call(trust.get());
        if (outcome instanceof Outcome.Done) {
          continue;
        }
      }
      Optional<Argument> missing =
          invocation
              .tool()
              .shape()
              .argument(outcome.json().path("error").path("missing").asText())
              .filter(argument -> !invocation.arguments().has(argument.name()));
      if (outcome instanceof Outcome.Done || missing.isEmpty()) {
        return outcome;
      }
      prompt(missing.get(), invocation, keyboard);
    }
  }

  private void prompt(Argument argument, Invocation invocation, Screen.Keyboard keyboard) {
    JsonNode workspace = invocation.arguments().path("workspace");
    List<String> choices =
        new NextWords(gateway.scope(caller), List.of())
            .values(
                argument,
                workspace.isTextual() ? List.of("--workspace", workspace.asText()) : List.of());
    String offer =
        choices.isEmpty() || choices.size() > MAX_CHOICES_SHOWN
            ? ""
            : " One of: " + TerminalText.line(String.join(", ", choices));
    screen.warn(
        List.of(
            screen
                .display()
                .style()
                .paint(OutputStyle.Colour.FAINT, argument.description() + offer)));
    Optional<String> answer =
        argument.sensitive()
            ? keyboard.askUnseen(argument.flag() + " (unseen): ")
            : keyboard.choose(argument.flag() + ": ", choices);
    String text = answer.orElse("");
    if (text.isEmpty()) {
      throw SluiceException.badParams("--" + argument.flag() + " was not given, so nothing ran.")
          .hint(argument.description());
    }
    invocation.arguments().put(argument.name(), text);
  }

  private Caller callerIn(Workspace workspace) {
    return Caller.operator(channel, screen.keyboard() != null, workspace.id());
  }
}
