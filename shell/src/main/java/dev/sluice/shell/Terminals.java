package dev.sluice.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.shell.render.Look;
import java.io.IOException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The terminal that the process runs in. */
public final class Terminals {
  private static final int USUAL_WIDTH = 100;

  private Terminals() {}

  public static Terminal open() {
    // JLine would otherwise wait for the terminal to answer a probe.
    System.setProperty("org.jline.terminal.graphemeCluster", "false");
    try {
      return TerminalBuilder.builder()
          .system(true)
          .provider("ffm")
          .encoding(UTF_8)
          .dumb(true)
          .build();
    } catch (IOException e) {
      throw SluiceException.io("open the terminal", e);
    }
  }

  /** Some pseudo-terminals have no size. */
  public static int width(Terminal terminal) {
    int columns = terminal.getSize().getColumns();
    return columns > 0 ? columns : USUAL_WIDTH;
  }

  /** For a one-shot command, which opens the terminal only if it must know its width. */
  static Display display() {
    var width = new Lazy<>(Terminals::measure);
    var look = new Look(Look.wantsColour(System.getenv()), width::get, Look.Layout.AUTO);
    return new Display() {
      @Override
      public Look look() {
        return look;
      }

      @Override
      public boolean redraws() {
        return Look.movesCursor(System.getenv());
      }
    };
  }

  private static int measure() {
    try (Terminal terminal = open()) {
      return width(terminal);
    } catch (IOException e) {
      return USUAL_WIDTH;
    }
  }
}
