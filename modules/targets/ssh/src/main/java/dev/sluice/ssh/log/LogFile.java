package dev.sluice.ssh.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file as a host listed it.
 *
 * @param modified seconds since 1970
 * @param head its first bytes in hex, after any decompression. They identify it after any kind of
 *     rotation.
 */
record LogFile(
    String path, String realPath, boolean live, long inode, long size, long modified, String head) {
  private static final Pattern PACKED = Pattern.compile(".*\\.(gz|bz2|xz|zst)");
  private static final Pattern OLD =
      Pattern.compile(".*(\\.\\d{1,3}|\\.log[-._]\\d[\\d_-]*|\\.old)");

  // A byte-order mark, or four ASCII characters with a zero byte each.
  private static final Pattern UTF_16LE = Pattern.compile("fffe|((?!00)[0-7].00){4}");
  private static final Pattern UTF_16BE = Pattern.compile("feff|(00(?!00)[0-7].){4}");

  /** A CR with more after it, and no LF at all. */
  private static final Pattern CR_ONLY = Pattern.compile("(?!(..)*0a)(..)*0d..");

  /** Blanks before a first stamp. They would make every line part of the entry above it. */
  private static final Pattern MARGIN =
      Pattern.compile("[ \\t]{1,40}(?=\\[?(\\d{4}[-/]\\d\\d[-/]|[A-Z][a-z]{2} [ \\d]\\d \\d\\d:))");

  static LogFile parse(String line) {
    String[] halves = line.split("\t", 2);
    String[] facts = halves[0].split(" ", -1);
    String[] paths = halves[1].split("\u001e", 2);
    // A glob such as app.log* names rotated files too.
    boolean live =
        facts[0].equals("live")
            && !PACKED.matcher(paths[0]).matches()
            && !OLD.matcher(paths[0]).matches();
    return new LogFile(
        paths[0],
        paths[1],
        live,
        Long.parseUnsignedLong(facts[1]),
        Long.parseLong(facts[2]),
        Long.parseLong(facts[3]),
        facts[4]);
  }

  boolean isPacked() {
    return PACKED.matcher(path).matches();
  }

  /**
   * The call in {@code functions.sh} that makes plain lines of UTF-8 out of it; empty if it has
   * those.
   */
  String decoder() {
    if (UTF_16LE.matcher(head).lookingAt()) {
      return "from_encoding UTF-16LE";
    }
    if (UTF_16BE.matcher(head).lookingAt()) {
      return "from_encoding UTF-16BE";
    }
    if (CR_ONLY.matcher(head).lookingAt()) {
      return "from_cr";
    }
    Matcher margin = MARGIN.matcher(new String(HexFormat.of().parseHex(head), ISO_8859_1));
    return margin.lookingAt() ? "without_margin " + margin.end() : "";
  }

  /** Whether this is still the file that was listed earlier, at most with more in it. */
  boolean continues(LogFile earlier) {
    return path.equals(earlier.path)
        && inode == earlier.inode
        && size >= earlier.size
        && head.startsWith(earlier.head);
  }
}
