package dev.sluice.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.call.Outcome;
import dev.sluice.shell.line.Invocation;
import dev.sluice.shell.render.Grid;
import dev.sluice.shell.render.OutputStyle;
import dev.sluice.shell.render.TerminalText;
import dev.sluice.shell.render.TextDashboard;
import dev.sluice.shell.render.TextPlot;
import dev.sluice.shell.render.TextView;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jspecify.annotations.Nullable;

/**
 * Where the operator reads and answers.
 *
 * @param keyboard null where nobody can be asked
 */
public record Screen(
    PrintWriter out, PrintWriter err, @Nullable Keyboard keyboard, Display display) {
  public Screen(PrintWriter out, PrintWriter err, @Nullable Keyboard keyboard) {
    this(out, err, keyboard, Display.PLAIN);
  }

  /** A person at a terminal. An answer is empty if they interrupt or end the input. */
  public interface Keyboard {
    Optional<String> ask(String prompt);

    Optional<String> askUnseen(String prompt);

    /** Asks for any text, and completes the choices where it can. */
    default Optional<String> choose(String prompt, List<String> choices) {
      return ask(prompt);
    }

    default boolean agrees(String question) {
      return ask(question + " [y/N] ")
          .map(String::strip)
          .filter(answer -> answer.equalsIgnoreCase("y") || answer.equalsIgnoreCase("yes"))
          .isPresent();
    }
  }

  /** The process's own streams, with a keyboard if both input and output are a terminal. */
  public static Screen standard() {
    Console console = System.console();
    PrintWriter out = writer(FileDescriptor.out);
    PrintWriter err = writer(FileDescriptor.err);
    return console != null && console.isTerminal()
        ? new Screen(out, err, new ConsoleKeyboard(console), Terminals.display())
        : new Screen(out, err, null);
  }

  /** The same streams, with nobody to ask. */
  public Screen unattended() {
    return new Screen(out, err, null, display);
  }

  /** Shows a result or a part of one, such as a preview. */
  public void print(JsonNode result) {
    print(TextView.of(result, display.style()));
  }

  public void print(String line) {
    print(List.of(line));
  }

  public void print(List<String> lines) {
    lines.forEach(out::println);
    out.flush();
  }

  public void warn(List<String> lines) {
    lines.forEach(err::println);
    err.flush();
  }

  /** Shows an outcome. For programs, a failure's JSON also goes to standard output. */
  public Exit show(Outcome outcome, Invocation.Format format, String place) {
    ObjectNode json = outcome.json();
    if (format == Invocation.Format.JSON) {
      print(List.of(TerminalText.json(json)));
    }
    if (!(outcome instanceof Outcome.Done done)) {
      if (format != Invocation.Format.JSON || !place.isEmpty()) {
        List<String> lines = TextView.ofFailure(json, display.style());
        lines.set(0, place + lines.getFirst());
        warn(lines);
      }
    } else if (format == Invocation.Format.RAW && RemoteOutput.isIn(json)) {
      RemoteOutput.print(json, this);
    } else if (format == Invocation.Format.CSV) {
      printCsv(json);
    } else if (format != Invocation.Format.JSON
        && done.approverView() != null
        && json.has("preview")) {
      WholeCall.show(
          this,
          done.approverView(),
          json.deepCopy().without(List.of("preview", "masked", "callerReason")));
    } else if (format != Invocation.Format.JSON) {
      OutputStyle style = display.style();
      List<String> lines =
          TextView.of(
              json,
              format == Invocation.Format.VERTICAL
                  ? style.with(OutputStyle.Layout.VERTICAL)
                  : style);
      lines =
          TextDashboard.of(done, style)
              .orElse(Stream.concat(lines.stream(), TextPlot.of(done, style).stream()).toList());
      if (keyboard == null || !display.page(lines)) {
        print(lines);
      }
    }
    return Exit.of(outcome);
  }

  private void printCsv(ObjectNode result) {
    boolean terminal = isTerminal();
    print(
        Grid.of(result)
            .csvLines()
            .map(line -> terminal ? TerminalText.block(line) : line)
            .toList());
    if (result.path("truncated").asBoolean()) {
      warn(List.of("The result was cut. Raise --limit for more."));
    }
  }

  /** A pipe or file gets the exact text; only a terminal could be driven by it. */
  boolean isTerminal() {
    return !display.isFile() && (keyboard != null || outputIsTerminal());
  }

  private static boolean outputIsTerminal() {
    try {
      return TerminalProvider.load("ffm").isSystemStream(SystemStream.Output);
    } catch (IOException unknown) {
      return true;
    }
  }

  private static PrintWriter writer(FileDescriptor descriptor) {
    return new PrintWriter(new FileOutputStream(descriptor), false, UTF_8);
  }

  private record ConsoleKeyboard(Console console) implements Keyboard {
    @Override
    public Optional<String> ask(String prompt) {
      return Optional.ofNullable(console.readLine("%s", prompt));
    }

    @Override
    public Optional<String> askUnseen(String prompt) {
      return Optional.ofNullable(console.readPassword("%s", prompt)).map(String::new);
    }
  }
}
