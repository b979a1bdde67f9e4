package dev.sluice.sql.actions;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.Hidden;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Suggests the columns to mark, from their names and from the first rows of each table. */
record PersonalColumns(Access access) {
  private static final int SAMPLED_ROWS = 50;
  private static final Pattern SAMPLED_TYPE = Pattern.compile("(?i).*(char|text).*|");
  private static final Pattern FLAG_OR_TIME =
      Pattern.compile("(?i)bool.*|bit.*|tinyint.*|timestamp.*|datetime.*");

  /** How the name of a personal column ends, once its words are joined by underscores. */
  private static final Pattern PERSONAL_NAME =
      Pattern.compile(
          "(.*_)?(e_?mail(_address)?|(tele)?phone(_number|_no)?|mobile|fax|ssn|social_security_number|iban|passport(_number|_no)?|national_id|tax_id"
              + "|(credit_)?card_number|(first|last|middle|full|given|family|maiden|nick|sur|user|customer|contact|holder|recipient|patient|employee)_?name"
              + "|street|address(_?line)?_?\\d?|city|post(al)?_?code|zip(_?code)?|birth_?(date|day)|date_of_birth|dob|ip)");

  /** Tables in which a plain {@code name} is a person's. */
  private static final Pattern PEOPLE =
      Pattern.compile(
          "(.*_)?(people|staff|(person|user|customer|client|employee|member|contact|patient|student|guest|subscriber|lead|applicant)s?)");

  ObjectNode find() {
    ObjectNode report = Json.object();
    ArrayNode found = report.putArray("columns");
    List<Table> catalog = access.catalog();
    var personal =
        new ArrayList<>(
            access.connection().hidden().stream()
                .filter(Hidden::personal)
                .map(Hidden::table)
                .toList());
    for (Table table : catalog) {
      int before = found.size();
      if (table.kind().equals("table")) {
        List<String> texts =
            table.columns().stream()
                .filter(field -> SAMPLED_TYPE.matcher(field.type()).matches())
                .map(Table.Field::name)
                .toList();
        List<ArrayNode> rows = sample(table, texts, report);
        for (Table.Field field : table.columns()) {
          byValues(rows, texts.indexOf(field.name()))
              .or(() -> byName(table, field))
              .ifPresent(
                  why ->
                      found
                          .addObject()
                          .put("column", table.qualifiedName() + "." + field.name())
                          .put("why", why)
                          .put("marked", isMarked(table, field)));
        }
      }
      if (found.size() > before) {
        personal.add(table.name());
      }
    }
    report.setAll(TriggerCopies.on(personal, catalog, access));
    return report.put(
        "hint",
        "Mark those that you agree with by db_mark_personal. Free text and JSON may hold personal data too.");
  }

  /** A table that this login may not read is named in the report, and judged by its names alone. */
  private List<ArrayNode> sample(Table table, List<String> columns, ObjectNode report) {
    if (columns.isEmpty()) {
      return List.of();
    }
    DbEngine engine = access.connection().engine();
    String schema = table.schema();
    String query =
        "select "
            + columns.stream().map(engine::quote).collect(joining(", "))
            + " from "
            + (schema == null ? "" : engine.quote(schema) + ".")
            + engine.quote(table.name())
            + " limit "
            + SAMPLED_ROWS;
    try {
      return access.page(Sql.of(query, null), SAMPLED_ROWS).rows();
    } catch (SluiceException failure) {
      if (failure.code() != ErrorCode.QUERY_ERROR && failure.code() != ErrorCode.POLICY_DENIED) {
        throw failure;
      }
      report.withArrayProperty("notSampled").add(table.qualifiedName());
      return List.of();
    }
  }

  private Optional<String> byValues(List<ArrayNode> rows, int place) {
    List<String> values =
        rows.stream()
            .map(row -> row.path(place))
            .filter(JsonNode::isTextual)
            .map(JsonNode::textValue)
            .toList();
    return values.stream()
        .map(access.call().pseudonyms()::kindOf)
        .filter(kind -> kind != Pseudonym.Kind.PERSONAL)
        .collect(groupingBy(Pseudonym.Kind::label, counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .filter(most -> most.getValue() * 4 >= values.size())
        .map(
            most ->
                most.getValue()
                    + " of "
                    + values.size()
                    + " sampled values are of the kind "
                    + most.getKey());
  }

  private static Optional<String> byName(Table table, Table.Field field) {
    String name = words(field.name());
    boolean personal =
        PERSONAL_NAME.matcher(name).matches()
            || (name.equals("name") && PEOPLE.matcher(words(table.name())).matches());
    return personal && !FLAG_OR_TIME.matcher(name.contains("birth") ? "" : field.type()).matches()
        ? Optional.of("its name")
        : Optional.empty();
  }

  private boolean isMarked(Table table, Table.Field field) {
    return access.connection().hidden().stream()
        .anyMatch(
            entry ->
                entry.personal()
                    && entry.table().equalsIgnoreCase(table.name())
                    && field.name().equalsIgnoreCase(entry.column()));
  }

  private static String words(String name) {
    return name.replaceAll("(?<=[a-z])(?=[A-Z])|[ -]", "_").toLowerCase(Locale.ROOT);
  }
}
