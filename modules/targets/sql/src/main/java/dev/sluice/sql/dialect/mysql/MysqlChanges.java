package dev.sluice.sql.dialect.mysql;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.Json;
import dev.sluice.sql.change.ChangeSupport;
import dev.sluice.sql.change.Watch;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Changes;
import dev.sluice.sql.model.RowCounts;
import dev.sluice.sql.model.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * MySQL and MariaDB count the rows that a session writes, also through triggers, but name no table.
 * Before MySQL 9.6 they leave out what foreign keys do, so for those the catalog must serve, as far
 * as the login's grants let it.
 */
record MysqlChanges(boolean mariadb) implements ChangeSupport {
  private record Counts(RowCounts rows, long temporaryTables) {}

  @Override
  public Supplier<List<ArrayNode>> shape(Session session, TableName table) {
    return () -> describe(session, table);
  }

  private List<ArrayNode> describe(Session session, TableName table) {
    List<String> name = table.parts();
    var rows = new ArrayList<ArrayNode>();
    for (ArrayNode found : session.ask("shape table", name)) {
      var named =
          new TableName(
              found.get(2).asBoolean() ? null : found.get(0).asText(), found.get(1).asText());
      var grants =
          new MysqlGrants(
              session.ask("grants", List.of()).stream().map(line -> line.get(0).asText()).toList(),
              found.get(0).asText(),
              named.name());
      rows.add(
          Json.array()
              .add("table")
              .add(named.schema())
              .add(named.name())
              .add(named.toString())
              .add(found.get(3))
              .add(grants.facts(mariadb).toString())
              .add(found.get(4)));
      Stream.of("columns", "indexes", "triggers")
          .forEach(part -> rows.addAll(session.ask("shape " + part, name)));
    }
    return rows;
  }

  @Override
  public Watch watch(Session session, boolean code) {
    if (!code) {
      return ChangeSupport.super.watch(session, false);
    }
    Counts before = counts(session);
    return () ->
        explained -> {
          Counts now = counts(session);
          RowCounts extra = now.rows().beyond(before.rows()).beyond(explained.attempts());
          if (extra.total() > 0 && !session.ask("counts cascades", List.of()).isEmpty()) {
            extra =
                extra
                    .beyond(explained.cascaded().sum())
                    .beyond(new RowCounts(0, explained.repeated().sum().updated(), 0));
          }
          // MySQL also counts what it writes to the temporary tables of a query.
          boolean muddled =
              !mariadb
                  && now.temporaryTables() > before.temporaryTables()
                  && extra.inserted() + extra.updated() > 0;
          Changes beyond =
              Changes.of(
                  Changes.UNNAMED, muddled ? RowCounts.overwriting(extra.deleted(), true) : extra);
          return new Watch.Tally(explained.all().plus(beyond), beyond, !muddled);
        };
  }

  private static Counts counts(Session session) {
    var status = new HashMap<String, Long>();
    session
        .ask("changed rows", List.of())
        .forEach(row -> status.put(row.get(0).asText(), row.get(1).asLong()));
    return new Counts(
        new RowCounts(
            status.getOrDefault("Handler_write", 0L),
            status.getOrDefault("Handler_update", 0L),
            status.getOrDefault("Handler_delete", 0L)),
        status.getOrDefault("Created_tmp_tables", 0L));
  }

  @Override
  public Optional<String> firstIdentity() {
    return Optional.of("last_insert_id()");
  }

  /** A TIMESTAMP is kept in UTC, and compared in the session's zone. */
  @Override
  public String comparable(String literal, String type) {
    return type.startsWith("timestamp")
        ? "convert_tz(" + literal + ", '+00:00', @@time_zone)"
        : literal;
  }
}
