package dev.sluice.store;

import dev.sluice.core.SluiceException;
import java.sql.SQLException;
import java.util.List;

/**
 * The store's schema, a list of steps for each format. Append only: a released one never changes.
 */
final class Migrations {
  // H2 commits each DDL statement, so every step must be safe to repeat after a crash.
  private static final List<List<String>> FORMATS =
      List.of(
          List.of(
              """
          create table if not exists item (
            workspace varchar not null, kind varchar not null, name varchar not null,
            stamp bigint not null, revision bigint not null,
            operator_made boolean not null, agent_edited boolean not null,
            created_at bigint not null, updated_at bigint not null, body varchar,
            primary key (workspace, kind, name))
          """,
              "create index if not exists item_stamp on item (stamp)",
              """
          create table if not exists entry (
            workspace varchar not null, kind varchar not null, id varchar not null,
            seq bigint not null, expires_at bigint not null, body varchar not null,
            primary key (workspace, kind, id))
          """,
              "create index if not exists entry_seq on entry (seq)",
              "create index if not exists entry_expiry on entry (expires_at)"));

  /** For each format, the further steps of a shared store: what a home keeps in files. */
  private static final List<List<String>> SHARED =
      List.of(
          List.of(
              "create table shared_state (generation bigint not null, wrapped_key bytea)",
              "insert into shared_state values (0, null)",
              "create table activity (seq bigint primary key, line varchar not null)",
              "create table activity_head (seq bigint not null, hash varchar not null)",
              "insert into activity_head values (0, repeat('0', 64))",
              "create unlogged table rate_window (id varchar primary key, ends timestamptz not null, requests bigint not null)"));

  static final int FORMAT = FORMATS.size();

  private Migrations() {}

  static void apply(Statements statements) throws SQLException {
    apply(statements, List.of(FORMATS));
  }

  static void applyShared(Statements statements) throws SQLException {
    apply(statements, List.of(FORMATS, SHARED));
  }

  private static void apply(Statements statements, List<List<List<String>>> parts)
      throws SQLException {
    statements.update("create table if not exists store_format (format int primary key)");
    long present = statements.number("select coalesce(max(format), 0) from store_format");
    refuseNewer(present);
    for (int format = (int) present + 1; format <= FORMAT; format++) {
      for (List<List<String>> part : parts) {
        for (String step : part.get(format - 1)) {
          statements.update(step);
        }
      }
      statements.update("insert into store_format values (?)", format);
    }
  }

  static void refuseNewer(long format) {
    if (format > FORMAT) {
      throw SluiceException.conflict(
              "This store has format %s, from a newer Sluice; this one reads up to format %s. Nothing was changed."
                  .formatted(format, FORMAT))
          .hint("Upgrade Sluice, or set SLUICE_HOME to another folder.");
    }
  }
}
