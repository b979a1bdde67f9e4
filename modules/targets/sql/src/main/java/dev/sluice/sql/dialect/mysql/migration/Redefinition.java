package dev.sluice.sql.dialect.mysql.migration;

import dev.sluice.sql.dialect.mysql.migration.StoredTable.Column;
import dev.sluice.sql.migration.Impact;
import dev.sluice.sql.migration.Words;
import dev.sluice.sql.model.DbEngine;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the new definition that MODIFY or CHANGE gives a column, from its type on. */
record Redefinition(StoredTable table, Column column, boolean mariadb, Impact impact) {
  private static final String[] AFTER_TYPE = {
    "not null",
    "null",
    "default",
    "comment",
    "first",
    "after",
    "auto_increment",
    "unique",
    "primary key",
    "key",
    "character set",
    "charset",
    "collate",
    "check",
    "generated",
    "as",
    "on update",
    "references",
    "invisible",
    "visible"
  };
  private static final Pattern VARCHAR = Pattern.compile("varchar\\((\\d{1,5})\\)");

  /** Each holds every value of those before it. */
  private static final List<String> INTEGERS =
      List.of("tinyint", "smallint", "mediumint", "int", "bigint");

  /** Up to this many bytes, a value's length is stored in one byte. */
  private static final int SHORT = 255;

  Method read(Words words) {
    String written = words.until(AFTER_TYPE).text();
    boolean nullable = !words.has("not null", "primary key");
    String name = DbEngine.MYSQL.quote(column.name());
    if (column.nullable() && !nullable && !words.has("auto_increment")) {
      impact.failsOnNulls(table.sql(), name, table.label(column.name()));
    }
    Method method = forType(plain(column.type()), plain(written), name);
    if (column.ownCollation()
        || words.has("character set", "charset", "collate", "check", "as")
        || words.has("auto_increment") != column.numbered()) {
      method = method.and(Method.COPY);
    }
    if (nullable != column.nullable()
        || words.has("unique", "key")
        || (!mariadb && words.has("first", "after"))) {
      method = method.and(Method.REBUILD);
    }
    return method;
  }

  private Method forType(String from, String to, String name) {
    boolean appendsLabels =
        from.startsWith("enum(") && to.startsWith(from.substring(0, from.length() - 1) + ",");
    if (from.equals(to) || appendsLabels) {
      return Method.INSTANT;
    }
    Matcher had = VARCHAR.matcher(from);
    Matcher wanted = VARCHAR.matcher(to);
    if (wanted.matches()) {
      int length = Integer.parseInt(wanted.group(1));
      if (had.matches() && length > Integer.parseInt(had.group(1))) {
        int before = Integer.parseInt(had.group(1)) * column.width();
        boolean sameHeader =
            before > SHORT || length * column.width() <= SHORT || (mariadb && before <= SHORT / 2);
        return !sameHeader ? Method.COPY : mariadb ? Method.INSTANT : Method.IN_PLACE;
      }
      impact.failsIfAny(
          "select 1 from "
              + table.sql()
              + " where char_length(rtrim("
              + name
              + ")) > "
              + length
              + " and @@sql_mode like '%STRICT%' limit 1",
          "Some values of " + table.label(column.name()) + " do not fit the type " + to + ".");
    }
    if (INTEGERS.contains(from) && INTEGERS.indexOf(to) > INTEGERS.indexOf(from)) {
      return Method.COPY;
    }
    impact.loses(
        "The values of %s are converted to %s, and what that rounds or cuts off is lost."
            .formatted(table.label(column.name()), to));
    return Method.COPY;
  }

  /** A type without what does not bear on how it is stored. */
  private static String plain(String type) {
    String compact = type.replaceAll("\\s*([(,])\\s*", "$1");
    int labels = compact.contains("'") ? compact.indexOf('\'') : compact.length();
    return (StoredTable.fold(compact.substring(0, labels)) + compact.substring(labels))
        .replaceFirst("^integer", "int")
        .replaceFirst("^bool(ean)?", "tinyint")
        .replaceFirst("^numeric", "decimal")
        .replaceFirst("^(\\w*int)\\(\\d+\\)", "$1");
  }
}
