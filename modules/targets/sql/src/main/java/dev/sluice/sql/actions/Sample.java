package dev.sluice.sql.actions;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.sql.change.Layout;
import dev.sluice.sql.change.Shape;
import dev.sluice.sql.engine.Values;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.RowChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A few rows of a change, before and after, with only their key and the columns that change. They
 * are read as any query of the caller's would be, so they show no more than that could.
 */
record Sample(Access access) {
  static final int ROWS = 5;
  private static final int CHARACTERS = 200;

  /** More than any secret that begins in the part which is shown. */
  private static final int MASKED_CHARACTERS = 65_536;

  private static final String UNKNOWN = "(set by the database)";

  Optional<ObjectNode> of(StepPlan step) {
    Shape shape = requireNonNull(step.found()).shape();
    try {
      return Optional.of(
          switch (step.step().readable().orElseThrow()) {
            case RowChange.Overwrite change ->
                change.deletes() ? deleted(shape, change) : updated(shape, change);
            case RowChange.Insert insert -> inserted(shape, insert, step.found().inTheWay());
          });
    } catch (SluiceException failure) {
      if (failure.code() != ErrorCode.QUERY_ERROR && failure.code() != ErrorCode.POLICY_DENIED) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  private ObjectNode deleted(Shape shape, RowChange.Overwrite change) {
    List<String> columns =
        visible(shape, shape.layout().columns().stream().map(Layout.Column::name).toList());
    Rows rows =
        read(
            change.select(
                columns.isEmpty() ? Fragment.of("*") : qualified(change.alias() + ".", columns)));
    return entry(
        shape.layout(),
        objects(rows.columns().stream().map(Rows.Column::name).toList(), rows),
        List.of());
  }

  private ObjectNode updated(Shape shape, RowChange.Overwrite change) {
    List<String> key = visible(shape, shape.layout().keyNames());
    List<String> columns =
        Stream.concat(
                key.stream(),
                change.assignments().stream().map(each -> shape.spelling(each.column())))
            .distinct()
            .toList();
    List<Fragment> values = change.assignments().stream().map(each -> value(each.value())).toList();
    Rows rows =
        read(
            change.select(
                qualified(change.alias() + ".", columns)
                    .then(", ")
                    .then(Fragment.join(", ", values))));
    List<ObjectNode> before = objects(columns, rows);
    var after = new ArrayList<ObjectNode>();
    for (ArrayNode row : rows.rows()) {
      ObjectNode next = before.get(after.size()).deepCopy();
      for (int i = 0; i < values.size(); i++) {
        next.set(shape.spelling(change.assignments().get(i).column()), row.get(columns.size() + i));
      }
      dropUnchanged(before.get(after.size()), next, key);
      after.add(next);
    }
    return entry(shape.layout(), before, after);
  }

  /** The rows that an upsert runs into come first, with what it sets in them. */
  private ObjectNode inserted(Shape shape, RowChange.Insert insert, Fragment inTheWay) {
    List<String> columns =
        insert.columns().isEmpty()
            ? shape.order()
            : insert.columns().stream().map(shape::spelling).toList();
    if (!visible(shape, columns).equals(columns)) {
      return entry(shape.layout(), List.of(), List.of());
    }
    var after = new ArrayList<ObjectNode>();
    Fragment query = insert.query();
    if (query != null) {
      after.addAll(objects(columns, read(query)));
    }
    for (List<@Nullable Fragment> row :
        insert.values().stream().limit(ROWS).filter(not(List::isEmpty)).toList()) {
      after.addAll(
          objects(
              columns,
              read(
                  Fragment.join(", ", row.stream().map(Sample::value).toList())
                      .between("select ", ""))));
    }
    List<String> key = visible(shape, shape.layout().keyNames());
    List<String> matched =
        insert.conflictColumns().isEmpty()
            ? key
            : insert.conflictColumns().stream().map(shape::spelling).toList();
    List<String> assigned =
        insert.assignments().isEmpty()
            ? columns
            : insert.assignments().stream().map(each -> shape.spelling(each.column())).toList();
    List<String> shown =
        Stream.of(key, matched, assigned).flatMap(List::stream).distinct().toList();
    List<ObjectNode> before =
        inTheWay.isEmpty()
            ? List.of()
            : objects(
                shown,
                read(
                    qualified("", shown)
                        .between(
                            "select ",
                            " from " + shape.layout().table().quoted(engine()) + " where ")
                        .then(inTheWay)));
    var updated = new ArrayList<ObjectNode>();
    for (ObjectNode old : before) {
      Optional<ObjectNode> given =
          after.stream()
              .filter(
                  row ->
                      matched.stream().allMatch(column -> same(row.path(column), old.path(column))))
              .findFirst();
      given.ifPresent(after::remove);
      ObjectNode next = old.deepCopy();
      assigned.forEach(
          column ->
              next.set(
                  column,
                  given
                      .filter(_ -> takesGiven(insert, column))
                      .map(row -> row.get(column))
                      .orElse(TextNode.valueOf(UNKNOWN))));
      dropUnchanged(old, next, key);
      updated.add(next);
    }
    return insert.overwrites()
        ? entry(shape.layout(), before, Stream.concat(updated.stream(), after.stream()).toList())
        : entry(shape.layout(), List.of(), after);
  }

  /** Whether an upsert sets a column to the value that it would have inserted. */
  private static boolean takesGiven(RowChange.Insert insert, String column) {
    String name = "[\"`]?" + Pattern.quote(column) + "[\"`]?";
    return insert.assignments().stream()
        .filter(each -> each.column().equalsIgnoreCase(column))
        .allMatch(
            each ->
                each.value() != null
                    && each.value()
                        .plain()
                        .matches(
                            "(?i)(excluded|new)\\." + name + "|values?\\s*\\(" + name + "\\)"));
  }

  static void dropUnchanged(ObjectNode before, ObjectNode after, List<String> key) {
    List<String> unchanged =
        before
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(
                column -> !key.contains(column) && same(before.path(column), after.path(column)))
            .toList();
    before.remove(unchanged);
    after.remove(unchanged);
  }

  private static boolean same(JsonNode one, JsonNode other) {
    return one.isNull() == other.isNull() && Values.text(one).equals(Values.text(other));
  }

  ObjectNode entry(Layout layout, List<ObjectNode> before, List<ObjectNode> after) {
    ObjectNode entry = Json.object().put("table", layout.label());
    if (!before.isEmpty()) {
      entry.set("before", Json.array(before, row -> brief(withPseudonyms(layout, row))));
    }
    if (!after.isEmpty()) {
      entry.set("after", Json.array(after, row -> brief(withPseudonyms(layout, row))));
    }
    return entry;
  }

  /** A kept row, or a value that is about to be stored, was not read from its marked column. */
  private ObjectNode withPseudonyms(Layout layout, ObjectNode row) {
    ObjectNode shown = row.deepCopy();
    shown.properties().stream()
        .filter(cell -> access.hiding().names().marks(layout.table().name(), cell.getKey()))
        .filter(
            cell ->
                !cell.getValue().asText().equals(UNKNOWN)
                    && Pseudonym.parse(cell.getValue().asText()).isEmpty())
        .forEach(cell -> cell.setValue(access.call().pseudonyms().ofCell(cell.getValue())));
    return shown;
  }

  /**
   * A long value is masked before it is cut; a short one is left for the result's own masking,
   * which says that it masked.
   */
  private ObjectNode brief(ObjectNode row) {
    ObjectNode cut = row.deepCopy();
    row.forEachEntry(
        (column, value) -> {
          // A secret that is bound to a statement may come back as a number.
          if (Values.text(value).length() > CHARACTERS
              || (value.isNumber()
                  && access.call().masker().holdsKnown(TextNode.valueOf(value.asText())))) {
            String text =
                Values.text(
                    access
                        .call()
                        .masker()
                        .forRows(List.of(column))
                        .apply(
                            Json.array()
                                .add(
                                    value.isContainerNode()
                                        ? value
                                        : TextNode.valueOf(
                                            value
                                                .asText()
                                                .substring(
                                                    0,
                                                    Math.min(
                                                        value.asText().length(),
                                                        MASKED_CHARACTERS)))))
                        .get(0));
            cut.put(
                column,
                text.length() <= CHARACTERS
                    ? text
                    : text.substring(0, text.offsetByCodePoints(0, CHARACTERS / 2)) + "…");
          }
        });
    return cut;
  }

  private Rows read(Fragment query) {
    return access.page(query.sql(), ROWS);
  }

  private static List<ObjectNode> objects(List<String> columns, Rows rows) {
    return rows.rows().stream()
        .map(
            row -> {
              ObjectNode object = Json.object();
              IntStream.range(0, Math.min(columns.size(), row.size()))
                  .forEach(i -> object.set(columns.get(i), row.get(i)));
              return object;
            })
        .toList();
  }

  private List<String> visible(Shape shape, List<String> columns) {
    return columns.stream()
        .filter(column -> !access.hiding().names().hides(shape.layout().table().name(), column))
        .toList();
  }

  private Fragment qualified(String qualifier, List<String> columns) {
    return Fragment.of(
        columns.stream().map(column -> qualifier + engine().quote(column)).collect(joining(", ")));
  }

  private static Fragment value(@Nullable Fragment expression) {
    return expression == null ? Fragment.of(Values.quoted(UNKNOWN)) : expression.between("(", ")");
  }

  private DbEngine engine() {
    return access.connection().engine();
  }
}
