package dev.sluice.shell.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import java.util.HexFormat;

/** Makes control and direction characters visible, so that data cannot drive or fool a terminal. */
public final class Visible {
  private Visible() {}

  /** Text that stays on one line. */
  public static String line(String text) {
    return escape(text, false);
  }

  /** Text that keeps its line ends and tabs. */
  public static String block(String text) {
    return escape(text.replace("\r\n", "\n"), true);
  }

  /** JSON that means the same, with the characters that JSON leaves raw escaped as well. */
  public static String json(JsonNode value) {
    return escape(Json.write(value), false);
  }

  private static String escape(String text, boolean keepLayout) {
    var visible = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int c = text.codePointAt(i);
      if (!isHidden(c) || (keepLayout && (c == '\n' || c == '\t'))) {
        visible.appendCodePoint(c);
      } else if (c == '\n' || c == '\t' || c == '\r') {
        visible.append(c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r");
      } else {
        for (char unit : Character.toChars(c)) {
          visible.append("\\u").append(HexFormat.of().toHexDigits(unit));
        }
      }
    }
    return visible.toString();
  }

  private static boolean isHidden(int c) {
    if (c >= ' ' && c < 0x7f) {
      return false;
    }
    // The two joiners are part of ordinary words and emoji.
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SURROGATE ->
          true;
      case Character.FORMAT -> c != 0x200c && c != 0x200d;
      default -> false;
    };
  }
}
