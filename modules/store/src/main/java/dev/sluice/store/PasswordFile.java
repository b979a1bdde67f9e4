package dev.sluice.store;

import dev.sluice.core.SluiceException;
import dev.sluice.core.files.UserHome;
import dev.sluice.core.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A file such as {@code ~/.pgpass}. Each line has a login's fields and then its password, with
 * colons between them. A field of {@code *} matches anything, and a backslash escapes.
 */
final class PasswordFile {
  private static final Pattern FIELD = Pattern.compile("(?:^|\\G:)((?:[^:\\\\]++|\\\\.?)*+)");

  private PasswordFile() {}

  /** The first matching line's password, or empty text. The reference is a secret's value. */
  static String lookUp(String reference, Map<String, String> environment) {
    List<String> parts = List.of(reference.split("\n", -1));
    Path file = UserHome.expand(parts.getFirst(), environment);
    if (!Files.isRegularFile(file)) {
      return "";
    }
    Optional<String> password = find(TextFiles.read(file), parts.subList(1, parts.size()));
    password.ifPresent(_ -> requirePrivate(file));
    return password.orElse("");
  }

  static Optional<String> find(String text, List<String> login) {
    return text.lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> FIELD.matcher(line).results().map(field -> field.group(1)).toList())
        .filter(
            fields -> !login.isEmpty() && fields.size() > login.size() && matches(fields, login))
        .map(fields -> unescaped(fields.get(login.size())))
        .findFirst();
  }

  private static boolean matches(List<String> fields, List<String> login) {
    return IntStream.range(0, login.size())
        .allMatch(i -> fields.get(i).equals("*") || unescaped(fields.get(i)).equals(login.get(i)));
  }

  private static String unescaped(String field) {
    return field.replaceAll("\\\\(.)", "$1");
  }

  private static void requirePrivate(Path file) {
    var posix = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    try {
      if (posix != null
          && !PosixFilePermissions.toString(posix.readAttributes().permissions())
              .endsWith("------")) {
        throw SluiceException.connectionFailed(
                "Other accounts have access to " + file + ", so its password is not used.")
            .hint("Run: chmod 600 " + file);
      }
    } catch (IOException e) {
      throw SluiceException.io("look at " + file, e);
    }
  }
}
