package dev.sluice.ssh.log;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * A file as a host listed it.
 *
 * @param modified seconds since 1970
 * @param head its first bytes in hex, after any decompression. They identify it after any kind of
 *     rotation.
 */
record LogFile(
    String path,
    String realPath,
    boolean live,
    long inode,
    long size,
    long modified,
    boolean endsLinesInCr,
    String head) {
  private static final Pattern PACKED = Pattern.compile(".*\\.(gz|bz2|xz|zst)");
  private static final Pattern OLD =
      Pattern.compile(".*(\\.\\d{1,3}|\\.log[-._]\\d[\\d_-]*|\\.old)");

  // A byte-order mark, or four ASCII characters with a zero byte each.
  private static final Pattern LITTLE_ENDIAN = Pattern.compile("fffe|((?!00)[0-7].00){4}");
  private static final Pattern BIG_ENDIAN = Pattern.compile("feff|(00(?!00)[0-7].){4}");

  static LogFile parse(String line) {
    String[] halves = line.split("\t", 2);
    String[] facts = halves[0].split(" ", 6);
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
        facts[4].equals("cr"),
        facts[5].replace(" ", ""));
  }

  boolean isPacked() {
    return PACKED.matcher(path).matches();
  }

  Charset charset() {
    if (LITTLE_ENDIAN.matcher(head).lookingAt()) {
      return UTF_16LE;
    }
    return BIG_ENDIAN.matcher(head).lookingAt() ? UTF_16BE : UTF_8;
  }

  /**
   * The pipeline of calls in {@code functions.sh} that makes plain lines of UTF-8 out of it; empty
   * if it has those.
   */
  String decoder() {
    var calls = new StringJoiner(" | ");
    Charset charset = charset();
    if (!charset.equals(UTF_8)) {
      calls.add("from_encoding " + charset);
    }
    if (endsLinesInCr) {
      calls.add("from_cr");
    }
    return calls.toString();
  }

  /** Whether this is still the file that was listed earlier, at most with more in it. */
  boolean continues(LogFile earlier) {
    return path.equals(earlier.path)
        && inode == earlier.inode
        && size >= earlier.size
        && head.startsWith(earlier.head);
  }
}
