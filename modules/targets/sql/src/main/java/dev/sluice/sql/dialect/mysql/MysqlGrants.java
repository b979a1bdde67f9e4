package dev.sluice.sql.dialect.mysql;

import dev.sluice.sql.change.Shape.Fact;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What SHOW GRANTS says that the login may do with one table, which also decides what the catalog
 * shows it.
 */
final class MysqlGrants {
  private static final String NAME = "(\\*|`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\")";
  private static final Pattern GRANT =
      Pattern.compile(
          "(GRANT|REVOKE) (.+?) ON " + NAME + "\\." + NAME + " (?:TO|FROM) .*", Pattern.DOTALL);

  /** Each of these rights on a table shows its foreign keys. */
  private static final Set<String> SHOW_KEYS = Set.of("INSERT", "UPDATE", "DELETE", "REFERENCES");

  private final Set<String> onTable = new HashSet<>();
  private final Set<String> onDatabase = new HashSet<>();
  private boolean seesEverywhere;
  private boolean partlyRevoked;

  MysqlGrants(List<String> lines, String database, String table) {
    for (String line : lines) {
      Matcher grant = GRANT.matcher(line);
      if (!grant.matches()) {
        continue;
      }
      boolean whole = grant.group(4).equals("*");
      List<String> rights =
          grant.group(2).startsWith("ALL")
              ? List.of("SELECT", "INSERT", "UPDATE", "DELETE", "TRIGGER")
              : List.of(
                  grant
                      .group(2)
                      .replaceAll("(UPDATE) \\([^)]*\\)|\\w+ \\([^)]*\\)", "$1")
                      .split(", "));
      if (!Collections.disjoint(rights, SHOW_KEYS)) {
        seesEverywhere |= grant.group(3).equals("*");
        partlyRevoked |= grant.group(1).equals("REVOKE");
      }
      if (whole && (grant.group(3).equals("*") || matches(unquoted(grant.group(3)), database))) {
        var _ =
            grant.group(1).equals("GRANT")
                ? onDatabase.addAll(rights)
                : onDatabase.removeAll(rights);
      } else if (!whole
          && unquoted(grant.group(3)).equals(database)
          && unquoted(grant.group(4)).equals(table)) {
        onTable.addAll(rights);
      }
    }
  }

  /**
   * A foreign key shows only to a login with rights on its table. MySQL, unlike MariaDB, also keeps
   * triggers from it.
   */
  Set<Fact> facts(boolean mariadb) {
    Set<Fact> facts = EnumSet.noneOf(Fact.class);
    Stream.of(Fact.SELECT, Fact.INSERT, Fact.UPDATE, Fact.DELETE)
        .filter(right -> has(right.name()))
        .forEach(facts::add);
    if (has("UPDATE") || has("DELETE")) {
      facts.add(Fact.LOCK);
    }
    if (Collections.disjoint(onDatabase, SHOW_KEYS)) {
      facts.add(Fact.UNSEEN_REFERENCES);
    } else if (!seesEverywhere || partlyRevoked) {
      facts.add(Fact.UNSEEN_DATABASES);
    }
    if (!mariadb && !has("TRIGGER")) {
      facts.add(Fact.UNSEEN_TRIGGERS);
    }
    return facts;
  }

  private boolean has(String right) {
    return onTable.contains(right) || onDatabase.contains(right);
  }

  /** A grant names its databases as LIKE would. */
  private static boolean matches(String pattern, String database) {
    return database.matches(
        Pattern.compile("\\\\?.").matcher(pattern).replaceAll(piece -> asRegex(piece.group())));
  }

  private static String asRegex(String piece) {
    return switch (piece) {
      case "%" -> ".*";
      case "_" -> ".";
      default -> Matcher.quoteReplacement(Pattern.quote(piece.substring(piece.length() - 1)));
    };
  }

  private static String unquoted(String name) {
    String mark = name.substring(0, 1);
    return name.equals("*")
        ? name
        : name.substring(1, name.length() - 1).replace(mark + mark, mark);
  }
}
