package dev.sluice.sql.dialect.postgres.migration;

import static dev.sluice.sql.dialect.postgres.migration.LockMode.ACCESS_EXCLUSIVE;

import dev.sluice.sql.dialect.postgres.migration.Relation.Column;
import dev.sluice.sql.dialect.postgres.migration.Relations.BaseType;
import dev.sluice.sql.migration.Words;
import dev.sluice.sql.migration.Work;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads ALTER COLUMN TYPE, which rewrites the table unless each stored value already is one of the
 * new type.
 */
record TypeChange(Target target, Column column) {
  private static final Set<String> TEXTS = Set.of("text", "character varying");
  private static final Set<String> TIMESTAMPS =
      Set.of("timestamp without time zone", "timestamp with time zone");
  private static final int FINEST_TIME = 6;

  void read(Words words) {
    String written = words.until("collate", "using").text();
    Relations relations = target.forecast().relations();
    Relation table = target.table();
    Optional<Words> using =
        words.after("using").filter(expression -> !isPlainCast(expression, written));
    BaseType from = relations.type(column.type()).orElse(null);
    BaseType to = relations.type(written).orElse(null);
    List<Relation> views = relations.views(table, column.number());
    if (!views.isEmpty()) {
      target
          .impact()
          .fails(
              "These views depend on %s, so its type cannot be changed: %s."
                  .formatted(label(), Forecast.labels(views)));
    }
    if (to == null) {
      target.impact().fails("The type " + written + " does not exist.");
    }
    boolean kept = false;
    boolean reordered = words.has("collate");
    if (from != null && to != null) {
      String cast =
          from.base().equals(to.base())
              ? "same"
              : relations.ask("cast", from.base(), to.base()).getFirst().get(0).asText();
      kept =
          using.isEmpty()
              && !to.constrained()
              && keepsValues(from.base(), to.base(), cast, limits(column.type()), limits(written));
      reordered |= !cast.equals("same") && !TEXTS.containsAll(List.of(from.base(), to.base()));
      if (cast.equals("explicit") && !words.has("using")) {
        target
            .impact()
            .fails(
                "The column %s cannot be cast to %s automatically. Add USING."
                    .formatted(label(), written));
      }
      if (!kept && column.stored()) {
        checkValues(written, to, words.after("using"));
      }
      if (!kept
          && (using.isPresent()
              || rounds(from.base(), to.base(), limits(column.type()), limits(written)))) {
        target
            .impact()
            .loses(
                "The values of %s are converted to %s, and what that rounds or cuts off is lost."
                    .formatted(label(), written));
      }
    }
    target.lock(
        ACCESS_EXCLUSIVE, !kept ? Work.REWRITE : isCheckedAgain(reordered) ? Work.SCAN : Work.NONE);
    Work onOthers = kept ? Work.NONE : Work.SCAN;
    Stream.concat(target.constraints().values().stream(), relations.referrers(table).stream())
        .filter(key -> key.columns().contains(column.name()))
        .forEach(key -> target.forecast().locks().takeOther(key, ACCESS_EXCLUSIVE, onOthers));
    target
        .columns()
        .put(
            column.name(),
            new Column(column.name(), column.number(), written, column.notNull(), false));
    target
        .impact()
        .breaks(
            "A prepared statement that returns " + label() + " fails until it is prepared again.");
    if (!kept) {
      target
          .impact()
          .note(
              "No plain statement changes this type without blocking. Add a column of the new type, have the application write both,"
                  + " fill it in batches, and then switch to it.");
    }
  }

  private boolean keepsValues(
      String from, String to, String cast, List<Integer> had, List<Integer> wanted) {
    if (!cast.equals("same")) {
      return wanted.isEmpty()
          && !to.equals("character")
          && (cast.equals("binary")
              || (TIMESTAMPS.containsAll(List.of(from, to))
                  && !target.forecast().relations().ask("in utc").isEmpty()));
    }
    if (had.equals(wanted)) {
      return true;
    }
    if (to.startsWith("time") || to.equals("interval")) {
      return precision(wanted) >= precision(had);
    }
    return Set.of("character varying", "bit varying", "numeric").contains(to)
        && (wanted.isEmpty()
            || (!had.isEmpty()
                && wanted.getFirst() >= had.getFirst()
                && scale(wanted) == scale(had)));
  }

  /**
   * Without a rewrite, the server still proves checks again and rebuilds the indexes that it cannot
   * keep.
   */
  private boolean isCheckedAgain(boolean reordered) {
    return target.constraints().values().stream()
            .anyMatch(
                check ->
                    check.kind() == 'c' && check.valid() && check.columns().contains(column.name()))
        || target.forecast().relations().indexes(target.table(), column).stream()
            .anyMatch(index -> reordered || !index.plain() || target.table().isPartitioned());
  }

  /** A cast would cut a text that is too long, where the change refuses it. */
  private void checkValues(String written, BaseType to, Optional<Words> using) {
    if (using
        .filter(expression -> !target.forecast().areStored(target.table(), expression))
        .isPresent()) {
      return;
    }
    String value =
        using
            .map(expression -> "(" + expression.text() + ")")
            .orElse(Relations.quote(column.name()));
    List<Integer> length = limits(written);
    String query =
        to.base().startsWith("character") && !length.isEmpty()
            ? "select 1 from %s where length(rtrim(cast(%s as text))) > %s limit 1"
                .formatted(target.rows(), value, length.getFirst())
            : "select 1 from %s having count(cast(%s as %s)) < 0"
                .formatted(target.rows(), value, written);
    target
        .impact()
        .failsIfAny(query, "Some values of " + label() + " do not fit the type " + written + ".");
  }

  private static boolean rounds(String from, String to, List<Integer> had, List<Integer> wanted) {
    boolean fractional = Set.of("numeric", "real", "double precision").contains(from);
    return switch (to) {
      case "smallint", "integer", "bigint" -> fractional;
      case "real", "double precision", "date" -> true;
      case "numeric" ->
          fractional && !wanted.isEmpty() && (had.isEmpty() || scale(wanted) < scale(had));
      default -> to.startsWith("time") && from.startsWith("time");
    };
  }

  private boolean isPlainCast(Words expression, String type) {
    String text = expression.text().replaceAll("[\\s\"]", "");
    return text.equalsIgnoreCase(column.name())
        || text.equalsIgnoreCase(column.name() + "::" + type.replaceAll("[\\s\"]", ""));
  }

  /** The numbers in a type's brackets, such as a length, or a precision and a scale. */
  private static List<Integer> limits(String type) {
    return Pattern.compile("[(,]\\s*(-?\\d{1,9})")
        .matcher(type)
        .results()
        .map(number -> Integer.valueOf(number.group(1)))
        .toList();
  }

  private static int precision(List<Integer> limits) {
    return limits.isEmpty() ? FINEST_TIME : limits.getFirst();
  }

  private static int scale(List<Integer> limits) {
    return limits.size() > 1 ? limits.get(1) : 0;
  }

  private String label() {
    return target.table().label(column.name());
  }
}
