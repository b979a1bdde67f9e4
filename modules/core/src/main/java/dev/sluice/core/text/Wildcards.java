package dev.sluice.core.text;

/** Patterns in which {@code *} is any text and {@code ?} is any one character. */
public final class Wildcards {
  private Wildcards() {}

  /** Whether some text matches both patterns. Plain text is a pattern that matches itself. */
  public static boolean overlap(String one, String other) {
    // reached[j]: some text matches both what has been read of one and j characters of other.
    boolean[] reached = new boolean[other.length() + 1];
    reached[0] = true;
    for (int i = 0; ; i++) {
      boolean ended = i == one.length();
      char mine = ended ? 0 : one.charAt(i);
      boolean[] next = new boolean[reached.length];
      boolean alive = false;
      for (int j = 0; j < reached.length; j++) {
        if (reached[j]) {
          alive = true;
          boolean more = j < other.length();
          char theirs = more ? other.charAt(j) : 0;
          if (mine == '*' || theirs == '*') {
            next[j] = true;
            if (more) {
              reached[j + 1] = true;
            }
          } else if (more && (mine == theirs || mine == '?' || theirs == '?')) {
            next[j + 1] = true;
          }
        }
      }
      if (ended || !alive) {
        return reached[other.length()];
      }
      reached = next;
    }
  }
}
