package dev.sluice.ssh.actions;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Masker;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Span;
import dev.sluice.ssh.model.FileChange;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A file's content after a search and replacement that leaves every other byte, and every secret,
 * alone.
 */
record TextPatch(byte[] content, int replacements) {
  static TextPatch apply(FileChange.Patch patch, String path, byte[] before, Masker masker) {
    String decoded = new String(before, UTF_8);
    // Latin-1 gives back every byte of any other encoding as it was.
    Charset charset = Arrays.equals(decoded.getBytes(UTF_8), before) ? UTF_8 : ISO_8859_1;
    String text = charset.equals(UTF_8) ? decoded : new String(before, charset);
    if (charset.equals(ISO_8859_1)
        && (text.indexOf('\0') >= 0
            || !US_ASCII.newEncoder().canEncode(patch.search() + patch.replace()))) {
      throw SluiceException.badParams(
          path
              + " is not UTF-8, so it can be patched only with ASCII, and not at all if it is UTF-16 or binary.");
    }
    FileChange.Patch fitted = withLineEndsOf(text, patch);
    String search = fitted.search();
    String replacement = fitted.replace();

    List<Span> secrets = masker.spans(text);
    int[] matches = matches(text, search, secrets);
    if (matches.length == 0) {
      throw SluiceException.badParams(
              "No match: 'search' is not in "
                  + path
                  + ", or only in masked text, which no patch may touch.")
          .hint("Read the file again and copy the text exactly, with its white space.");
    }
    if (matches.length > 1 && !patch.all()) {
      throw SluiceException.badParams(
              "'search' matches " + matches.length + " times in " + path + ".")
          .hint("Add the lines around it to make it unique, or pass all: true.");
    }
    if (before.length
            + (long) matches.length
                * (replacement.getBytes(charset).length - search.getBytes(charset).length)
        > FileVersion.MAX_BYTES) {
      throw SluiceException.tooLarge("The patched file would be larger than 16 MiB.");
    }
    refuseMaskedLines(text, matches, search.length(), secrets, path);

    var patched =
        new StringBuilder(
            text.length() + matches.length * (replacement.length() - search.length()));
    int from = 0;
    for (int match : matches) {
      patched.append(text, from, match).append(replacement);
      from = match + search.length();
    }
    String after = patched.append(text, from, text.length()).toString();
    if (!secrets.isEmpty()) {
      refuseExposure(
          secrets,
          after,
          masker.spans(after),
          matches,
          replacement.length() - search.length(),
          path);
    }
    return new TextPatch(after.getBytes(charset), matches.length);
  }

  /** Applies to the masked text a patch that has already passed, and so touches no mask. */
  static String applyToMasked(FileChange.Patch patch, String masked) {
    FileChange.Patch fitted = withLineEndsOf(masked, patch);
    return Stream.of(masked.split(Pattern.quote(Secret.MASK), -1))
        .map(part -> part.replace(fitted.search(), fitted.replace()))
        .collect(joining(Secret.MASK));
  }

  private static FileChange.Patch withLineEndsOf(String text, FileChange.Patch patch) {
    return endsLinesWithCrlf(text) && (patch.search() + patch.replace()).indexOf('\r') < 0
        ? new FileChange.Patch(
            patch.search().replace("\n", "\r\n"),
            patch.replace().replace("\n", "\r\n"),
            patch.all())
        : patch;
  }

  private static boolean endsLinesWithCrlf(String text) {
    for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
      if (at == 0 || text.charAt(at - 1) != '\r') {
        return false;
      }
    }
    return text.indexOf('\n') >= 0;
  }

  /** Only what a read shows is searched, so that no answer can confirm a guess at a secret. */
  private static int[] matches(String text, String search, List<Span> secrets) {
    IntStream.Builder matches = IntStream.builder();
    // Unlike indexOf, a literal pattern skips ahead, which matters for a long search.
    Matcher matcher = Pattern.compile(Pattern.quote(search)).matcher(text);
    int from = 0;
    for (Span secret :
        Stream.concat(secrets.stream(), Stream.of(new Span(text.length(), text.length())))
            .toList()) {
      for (matcher.region(from, secret.start()); matcher.find(); ) {
        matches.add(matcher.start());
      }
      from = secret.end();
    }
    return matches.build().toArray();
  }

  private static void refuseMaskedLines(
      String text, int[] matches, int length, List<Span> secrets, String path) {
    var masked = new BitSet();
    for (Span secret : secrets) {
      if (!masked.get(secret.end() - 1)) {
        int lineEnd = text.indexOf('\n', secret.end() - 1);
        masked.set(
            text.lastIndexOf('\n', secret.start() - 1) + 1, lineEnd < 0 ? text.length() : lineEnd);
      }
    }
    if (!secrets.isEmpty()
        && IntStream.of(matches).anyMatch(match -> !masked.get(match, match + length).isEmpty())) {
      throw SluiceException.badParams(
              "The patch touches a masked line of " + path + ". Nothing was written.")
          .hint(
              "Patch only lines that show no "
                  + Secret.MASK
                  + "; the operator can change the others on the host.");
    }
  }

  /** Removing the line that introduces a secret would show it to the next read. */
  private static void refuseExposure(
      List<Span> secrets,
      String after,
      List<Span> stillMasked,
      int[] matches,
      int growth,
      String path) {
    var masked = new BitSet(after.length());
    stillMasked.forEach(span -> masked.set(span.start(), span.end()));
    for (Span secret : secrets) {
      int shift = growth * (-Arrays.binarySearch(matches, secret.start()) - 1);
      if (masked.nextClearBit(secret.start() + shift) < secret.end() + shift) {
        throw SluiceException.badParams(
            "The patch would uncover a masked value in " + path + ". Nothing was written.");
      }
    }
  }
}
