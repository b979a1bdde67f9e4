package dev.sluice.shell;

import dev.sluice.shell.render.Look;
import java.util.List;

/** What the place where output appears can do. */
public interface Display {
  Display PLAIN = new Plain();

  /** Not a lambda, which the AOT cache cannot hold for an interface with default methods. */
  final class Plain implements Display {
    @Override
    public Look look() {
      return Look.PLAIN;
    }
  }

  Look look();

  /** Whether a line can be drawn again in place. */
  default boolean redraws() {
    return false;
  }

  /** Shows the lines in a pager if they need one, and says whether it did. */
  default boolean page(List<String> lines) {
    return false;
  }
}
