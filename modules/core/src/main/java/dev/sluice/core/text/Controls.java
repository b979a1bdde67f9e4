package dev.sluice.core.text;

import java.util.HexFormat;

/** Spells out control and direction characters, so that data cannot drive or fool a display. */
public final class Controls {
  private Controls() {}

  /** With {@code keepLayout}, line feeds and tabs stay as they are. */
  public static String spelledOut(String text, boolean keepLayout) {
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
