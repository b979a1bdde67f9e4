package dev.sluice.policy.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.text.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Pieces of text, one of which stands wherever a secret does. Each finder names its own. A single
 * pass over a text's bytes then shows, for nearly every text, that no finder need look at it.
 */
final class Clues {
  private static final int WINDOW = 3;
  private static final int FILTER_BITS = 14;

  /** By the last two bytes read: whether a clue of one or two bytes ends there. */
  private final boolean[] shortClues = new boolean[1 << 16];

  private final boolean[] filter = new boolean[1 << FILTER_BITS];
  private final Map<Integer, List<byte[]>> byPrefix = new HashMap<>();

  void add(String clue) {
    byte[] bytes = clue.getBytes(UTF_8);
    int window = 0;
    for (int i = 0; i < Math.min(bytes.length, WINDOW); i++) {
      window = slide(window, bytes[i]);
    }
    if (bytes.length >= WINDOW) {
      filter[slot(window)] = true;
      byPrefix.computeIfAbsent(window, _ -> new ArrayList<>()).add(bytes);
    } else if (bytes.length == 2) {
      shortClues[window] = true;
    } else {
      for (int before = 0; before < 256; before++) {
        shortClues[before << 8 | window] = true;
      }
    }
  }

  /** Adds a sign that is no clue after a digit, as the colons of a time are not. */
  void addUnlessAfterDigit(char sign) {
    for (int before = 0; before < 256; before++) {
      shortClues[before << 8 | sign] |= before < '0' || before > '9';
    }
  }

  boolean areIn(Utf8 text) {
    byte[] bytes = text.bytes();
    int end = text.end();
    int window = 0;
    for (int i = text.start(); i < end; i++) {
      window = slide(window, bytes[i]);
      if (shortClues[window & 0xffff]
          || (filter[slot(window)] && startsAt(text, i + 1 - WINDOW, window))) {
        return true;
      }
    }
    return false;
  }

  private boolean startsAt(Utf8 text, int start, int prefix) {
    for (byte[] clue : byPrefix.getOrDefault(prefix, List.of())) {
      if (start >= text.start()
          && start + clue.length <= text.end()
          && Arrays.equals(clue, 0, clue.length, text.bytes(), start, start + clue.length)) {
        return true;
      }
    }
    return false;
  }

  private static int slide(int window, byte next) {
    return (window << 8 | (next & 0xff)) & 0xffffff;
  }

  private static int slot(int window) {
    return (window * 0x9E3779B1) >>> (Integer.SIZE - FILTER_BITS);
  }
}
