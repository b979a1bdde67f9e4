package dev.sluice.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.db.DbAddress;
import dev.sluice.core.db.Table;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import org.postgresql.util.PSQLException;

/** PostgreSQL, through pgJDBC in text mode. */
final class Postgres implements Dialect {
  private static final Set<String> HARMLESS_VOLATILE =
      Set.of(
          "pg_sleep",
          "random",
          "clock_timestamp",
          "timeofday",
          "gen_random_uuid",
          "pg_relation_size",
          "pg_total_relation_size",
          "pg_table_size",
          "pg_indexes_size",
          "pg_database_size",
          "pg_blocking_pids",
          "pg_is_in_recovery");

  @Override
  public Connection connect(DbAddress address, String password, boolean readOnly)
      throws SQLException {
    var properties = new Properties();
    properties.putAll(
        Map.of("ApplicationName", "sluice", "connectTimeout", "10", "loginTimeout", "15"));
    properties.putAll(address.options());
    // Even an empty password keeps the driver from borrowing one from the operator's .pgpass.
    properties.putAll(
        Map.of(
            "password",
            password,
            "binaryTransfer",
            "false",
            "stringtype",
            "unspecified",
            "prepareThreshold",
            "0"));
    if (address.user() != null) {
      properties.put("user", address.user());
    }
    String url =
        "jdbc:postgresql://"
            + address.host()
            + ":"
            + address.port()
            + "/"
            + URLEncoder.encode(address.database(), UTF_8);
    Connection session = new org.postgresql.Driver().connect(url, properties);
    if (session == null) {
      throw new SQLException("the driver does not accept this address");
    }
    try (Statement setup = session.createStatement()) {
      setup.execute(
          "set timezone = 'UTC'; set bytea_output = 'hex'; set standard_conforming_strings = on");
    }
    session.setAutoCommit(false);
    session.setReadOnly(readOnly);
    return session;
  }

  @Override
  public List<String> functionsWithEffects(Connection session, Set<String> names)
      throws SQLException {
    Object[] suspects = names.stream().filter(name -> !HARMLESS_VOLATILE.contains(name)).toArray();
    if (suspects.length == 0) {
      return List.of();
    }
    try (PreparedStatement query =
        session.prepareStatement(
            "select distinct proname from pg_catalog.pg_proc where provolatile = 'v' and proname = any(?::name[])")) {
      query.setArray(1, session.createArrayOf("text", suspects));
      return Catalogs.list(query.executeQuery(), row -> row.getString(1));
    }
  }

  @Override
  public void bind(PreparedStatement statement, int index, JsonNode value) throws SQLException {
    statement.setString(
        index, value.isNull() ? null : value.isContainerNode() ? value.toString() : value.asText());
  }

  @Override
  public ColumnReader reader(String type) {
    Function<String, JsonNode> convert = PostgresValues.forType(type);
    return (row, column) -> {
      String text = row.getString(column);
      return text == null ? NullNode.instance : convert.apply(text);
    };
  }

  @Override
  public List<Table> catalog(Connection session) throws SQLException {
    return Catalogs.fromJson(
        session,
        """
        with named as (
          select c.oid, c.relname, c.relkind,
                 case when not pg_table_is_visible(c.oid) then n.nspname end as schema
          from pg_class c join pg_namespace n on n.oid = c.relnamespace
          where c.relkind in ('r', 'p', 'v', 'm', 'f') and n.nspname !~ '^(pg_|information_schema$)'),
        keys as (
          select conrelid, confrelid, contype,
                 array(select attname from unnest(conkey) with ordinality k(num, place)
                       join pg_attribute on attrelid = conrelid and attnum = num order by place) as own,
                 array(select attname from unnest(confkey) with ordinality k(num, place)
                       join pg_attribute on attrelid = confrelid and attnum = num order by place) as other
          from pg_constraint where contype in ('p', 'f'))
        select json_build_object('schema', schema, 'name', relname,
          'kind', case when relkind in ('v', 'm') then 'view' else 'table' end,
          'columns', array(select json_build_object('name', attname, 'type', format_type(atttypid, atttypmod), 'nullable', not attnotnull)
                           from pg_attribute where attrelid = t.oid and attnum > 0 and not attisdropped order by attnum),
          'primaryKey', coalesce((select own from keys where conrelid = t.oid and contype = 'p'), '{}'),
          'foreignKeys', array(select json_build_object('columns', own, 'table', concat_ws('.', r.schema, r.relname), 'references', other)
                               from keys join named r on r.oid = confrelid where conrelid = t.oid))
        from named t order by schema nulls first, relname
        """);
  }

  @Override
  public SluiceException explain(SQLException failure) {
    var server =
        failure instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
    String state = String.valueOf(failure.getSQLState());
    ErrorCode code =
        state.equals("25006")
            ? ErrorCode.POLICY_DENIED
            : state.startsWith("08") || state.startsWith("57P")
                ? ErrorCode.CONNECTION_FAILED
                : ErrorCode.QUERY_ERROR;
    if (server == null) {
      return new SluiceException(code, String.valueOf(failure.getMessage()), failure);
    }
    return new SluiceException(code, String.valueOf(server.getMessage()), failure)
        .detail("sqlState", state)
        .detail("position", server.getPosition() > 0 ? server.getPosition() : null)
        .detail("detail", server.getDetail())
        .hint(server.getHint());
  }
}
