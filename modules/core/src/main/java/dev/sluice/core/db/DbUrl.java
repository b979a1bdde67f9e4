package dev.sluice.core.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.SluiceException;
import dev.sluice.core.saved.Secret;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A database URL as people paste it, split into its address and its password. */
public record DbUrl(DbAddress address, @Nullable Secret password) {
  private static final Pattern SQLITE = Pattern.compile("(?i)(?:jdbc:)?sqlite3?:(?://(?=/))?(.+)");

  // The password runs to the last @ that a host follows, so any punctuation in it is kept.
  private static final Pattern SERVER =
      Pattern.compile(
          "(?i)(?:jdbc:)?postgres(?:ql)?://(?:(?<user>[^:/?]*)(?::(?!\\d+/[^@]*\\?)(?<password>.*))?@)?"
              + "(?<host>[\\w.-]+|\\[[\\da-f:.]+])(?::(?<port>\\d{1,5}))?(?:/(?<database>[^?]*))?(?:\\?(?<options>.*))?");

  public static DbUrl parse(String url) {
    Matcher sqlite = SQLITE.matcher(url.strip());
    if (sqlite.matches()) {
      String file = Path.of(sqlite.group(1)).toAbsolutePath().normalize().toString();
      return new DbUrl(new DbAddress(DbEngine.SQLITE, null, 0, file, null, new TreeMap<>()), null);
    }
    Matcher server = SERVER.matcher(url.strip());
    if (!server.matches()) {
      throw SluiceException.badParams("That is not a database URL that Sluice knows.")
          .hint("Use postgres://user:password@host:5432/database or sqlite:/path/to/file.");
    }
    var options = new TreeMap<String, String>();
    for (String option : requireNonNullElse(server.group("options"), "").split("&")) {
      String[] parts = option.split("=", 2);
      if (!option.isEmpty()) {
        options.put(parts[0], parts.length == 2 ? decode(parts[1]) : "");
      }
    }
    String user = part(server, "user", options.remove("user"));
    String password = part(server, "password", options.remove("password"));
    int port = server.group("port") == null ? 5432 : Integer.parseInt(server.group("port"));
    String database = requireNonNullElse(part(server, "database", user), "postgres");
    return new DbUrl(
        new DbAddress(DbEngine.POSTGRES, server.group("host"), port, database, user, options),
        password == null ? null : Secret.of(password));
  }

  private static @Nullable String part(Matcher url, String name, @Nullable String otherwise) {
    String text = url.group(name);
    return text == null || text.isEmpty() ? otherwise : decode(text);
  }

  /** A percent sign that starts no escape shows that the text was pasted unescaped. */
  private static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException unescaped) {
      return text;
    }
  }
}
