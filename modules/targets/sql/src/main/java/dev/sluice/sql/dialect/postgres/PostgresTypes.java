package dev.sluice.sql.dialect.postgres;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.sql.engine.DbDriver;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Sql;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.postgresql.jdbc.PgResultSet;

/**
 * Names result columns by their type's oid. The driver's own type names would each cost a catalog
 * query.
 */
final class PostgresTypes {
  record Known(String name, Function<String, JsonNode> convert, Spelling spelling)
      implements DbDriver.CellReader {
    @Override
    public JsonNode read(ResultSet row, int column) throws SQLException {
      String text = row.getString(column);
      return text == null ? NullNode.instance : convert.apply(text);
    }
  }

  private static final String BUILT_IN =
      "16 bool 17 bytea 18 char 19 name 20 int8 21 int2 23 int4 25 text 26 oid 114 json 700 float4 701 float8 "
          + "1042 bpchar 1043 varchar 1082 date 1083 time 1114 timestamp 1184 timestamptz 1186 interval 1700 numeric 2950 uuid 3802 jsonb";

  private final Map<Integer, Known> byOid = new ConcurrentHashMap<>();

  PostgresTypes() {
    String[] words = BUILT_IN.split(" ");
    for (int i = 0; i < words.length; i += 2) {
      byOid.put(Integer.valueOf(words[i]), scalar(words[i + 1]));
    }
  }

  List<DbDriver.Column> columns(Session session, ResultSet rows) throws SQLException {
    ResultSetMetaData meta = rows.getMetaData();
    var columns = new ArrayList<DbDriver.Column>(meta.getColumnCount());
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      Known type = known(session, ((PgResultSet) rows).getColumnOID(i));
      columns.add(new DbDriver.Column(meta.getColumnLabel(i), type.name(), type));
    }
    return columns;
  }

  private Known known(Session session, int oid) {
    Known type = byOid.get(oid);
    if (type == null) {
      type = lookUp(session, oid);
      byOid.put(oid, type);
    }
    return type;
  }

  private Known lookUp(Session session, int oid) {
    List<ArrayNode> rows =
        session.list(
            Sql.of(
                "select typname, typbasetype, case when typinput = 'array_in'::regproc then typelem end, typdelim "
                    + "from pg_catalog.pg_type where oid = "
                    + Integer.toUnsignedString(oid),
                null));
    if (rows.isEmpty()) {
      return scalar("unknown");
    }
    ArrayNode type = rows.getFirst();
    if (type.get(1).asLong() != 0) {
      Known base = known(session, type.get(1).intValue());
      return new Known(type.get(0).asText(), base.convert(), base.spelling());
    }
    if (type.get(2).isNull()) {
      return scalar(type.get(0).asText());
    }
    Known element = known(session, type.get(2).intValue());
    return new Known(
        element.name() + "[]",
        PostgresValues.array(type.get(3).asText().charAt(0), element.convert()),
        Spelling.CONVERTED);
  }

  private static Known scalar(String name) {
    PostgresValues.Form form = PostgresValues.forType(name);
    return new Known(name, form.convert(), form.spelling());
  }
}
