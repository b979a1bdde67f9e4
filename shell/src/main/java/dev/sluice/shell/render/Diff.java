package dev.sluice.shell.render;

import java.util.List;

/** Colours the lines of a unified diff. */
final class Diff {
  private Diff() {}

  /** Any other text stays as it is. */
  static List<String> painted(List<String> lines, Look look) {
    boolean isDiff = lines.stream().limit(5).anyMatch(line -> line.startsWith("@@ -"));
    return isDiff ? lines.stream().map(line -> painted(line, look)).toList() : lines;
  }

  private static String painted(String line, Look look) {
    return switch (line.isEmpty() ? ' ' : line.charAt(0)) {
      case '+' -> look.paint(Look.Ink.GOOD, line);
      case '-' -> look.paint(Look.Ink.BAD, line);
      case '@' -> look.paint(Look.Ink.NAME, line);
      default -> line;
    };
  }
}
