package dev.sluice.sql.dialect.h2;

import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.sql.model.DbAddress;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.DbUrl;
import dev.sluice.sql.url.ServerDefaults;
import dev.sluice.sql.url.ServerUrl;
import dev.sluice.sql.url.UrlRules;
import dev.sluice.sql.url.UrlText;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

final class H2Urls implements UrlRules {
  private static final ServerDefaults SERVER =
      new ServerDefaults(DbEngine.H2, "localhost", 9092, _ -> "", List.of(), List.of());

  /** H2 runs inside Sluice, so not even the operator may give it others. */
  private static final Set<String> SETTINGS =
      Set.of(
          "MODE",
          "DATABASE_TO_LOWER",
          "DATABASE_TO_UPPER",
          "CASE_INSENSITIVE_IDENTIFIERS",
          "IGNORECASE",
          "DEFAULT_NULL_ORDERING",
          "SCHEMA",
          "DB_CLOSE_DELAY",
          "DB_CLOSE_ON_EXIT",
          "IFEXISTS",
          "LOCK_TIMEOUT",
          "ACCESS_MODE_DATA");

  @Override
  public List<String> schemes() {
    return List.of("h2");
  }

  @Override
  public DbUrl parse(UrlText url) {
    String[] parts = url.rest().split(";", 2);
    var options = UrlText.options(parts.length == 2 ? parts[1] : "", ";");
    String user = options.remove("user");
    String password = options.remove("password");
    var settings = new TreeMap<String, String>();
    options.forEach((name, value) -> settings.put(name.toUpperCase(Locale.ROOT), value));
    if (parts[0].startsWith("tcp:")) {
      DbAddress at = ServerUrl.parse(SERVER, parts[0].substring(4), true).address();
      return DbUrl.of(
          DbAddress.on(
              DbEngine.H2, at.servers(), at.database(), user == null ? at.user() : user, settings),
          password);
    }
    String place = parts[0].replaceFirst("^file:", "").replaceFirst("\\.mv\\.db$", "");
    if (!place.matches("mem:\\w+") && place.matches("\\w{2,}:.*")) {
      throw UrlText.unknown();
    }
    return DbUrl.of(
        DbAddress.local(
            DbEngine.H2,
            place.startsWith("mem:") ? place : UrlText.absolute(place),
            user,
            settings),
        password);
  }

  @Override
  public String prefix(DbAddress address) {
    return address.host() == null ? "h2:" : "h2:tcp:";
  }

  @Override
  public void check(DbAddress address) {
    for (var option : address.options().entrySet()) {
      String name = option.getKey();
      String value = option.getValue();
      if (!SETTINGS.contains(name)
          || !value.matches("-?\\w+")
          || value.equalsIgnoreCase("MSSQLServer")
          || address.database().contains(";")) {
        throw SluiceException.badParams(
                "H2 runs inside Sluice, which does not pass it this "
                    + Names.abbreviate(name)
                    + ".")
            .hint("It takes " + String.join(", ", new TreeSet<>(SETTINGS)) + ".");
      }
    }
  }
}
