package dev.sluice.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.NumericNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.db.DbAddress;
import dev.sluice.core.db.Table;
import dev.sluice.sql.local.LocalTypes;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;
import org.sqlite.SQLiteOpenMode;

/** SQLite. It runs inside this process, so it may open no file but its own. */
final class Sqlite implements Dialect {
  @Override
  public Connection connect(DbAddress address, String password, boolean readOnly)
      throws SQLException {
    var config = new SQLiteConfig();
    config.setReadOnly(readOnly);
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    config.enforceForeignKeys(true);
    config.setBusyTimeout(10_000);
    config.setTransactionMode(SQLiteConfig.TransactionMode.DEFERRED);
    var session =
        (SQLiteConnection)
            config.createConnection("jdbc:sqlite:" + Path.of(address.database()).toUri());
    session.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
    LocalTypes.install(session);
    session.setAutoCommit(false);
    return session;
  }

  @Override
  public List<String> functionsWithEffects(Connection session, Set<String> names) {
    return names.stream().filter("load_extension"::equalsIgnoreCase).toList();
  }

  @Override
  public void bind(PreparedStatement statement, int index, JsonNode value) throws SQLException {
    statement.setObject(
        index,
        switch (value) {
          case NullNode _ -> null;
          case BooleanNode _ -> value.booleanValue();
          case IntNode _, LongNode _ -> value.longValue();
          case NumericNode _ -> value.doubleValue();
          case TextNode _ -> value.textValue();
          default -> value.toString();
        });
  }

  @Override
  public ColumnReader reader(String type) {
    return (row, column) ->
        switch (row.getObject(column)) {
          case null -> NullNode.instance;
          case Double number -> Values.floating(number);
          case Integer flag when type.equals(LocalTypes.FLAG) -> BooleanNode.valueOf(flag != 0);
          case String json when type.equals(LocalTypes.JSON) -> Values.json(json);
          case Number number -> Values.integer(number.longValue());
          case byte[] bytes -> Values.binary(bytes);
          case Object text -> TextNode.valueOf(text.toString());
        };
  }

  @Override
  public List<Table> catalog(Connection session) throws SQLException {
    return Catalogs.fromJson(
        session,
        """
        select json_object('name', t.name, 'kind', t.type,
          'columns', json((select json_group_array(json_object('name', name, 'type', type, 'nullable', json(iif("notnull" or pk, 'false', 'true'))))
                      from pragma_table_xinfo(t.name))),
          'primaryKey', json((select json_group_array(name order by pk) from pragma_table_info(t.name) where pk > 0)),
          'foreignKeys', json((select json_group_array(json(fk)) from (
              select json_object('columns', json(json_group_array("from" order by seq)), 'table', "table",
                'references', json(json_group_array(coalesce("to", (select name from pragma_table_info("table") where pk = seq + 1)) order by seq))) as fk
              from pragma_foreign_key_list(t.name) group by id))))
        from sqlite_schema t where t.type in ('table', 'view') and t.name not glob 'sqlite_*' order by t.name
        """);
  }

  @Override
  public SluiceException explain(SQLException failure) {
    return new SluiceException(
        ErrorCode.QUERY_ERROR, String.valueOf(failure.getMessage()), failure);
  }
}
