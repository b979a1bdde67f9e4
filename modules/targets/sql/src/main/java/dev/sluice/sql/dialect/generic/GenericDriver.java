package dev.sluice.sql.dialect.generic;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Lazy;
import dev.sluice.sql.engine.Catalog;
import dev.sluice.sql.engine.DbDriver;
import dev.sluice.sql.engine.JdbcValues;
import dev.sluice.sql.engine.Queries;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.engine.Values;
import dev.sluice.sql.engine.Wire;
import dev.sluice.sql.model.DbAddress;
import dev.sluice.sql.model.Mentions;
import dev.sluice.sql.model.TableFilter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/**
 * Any database whose driver the operator has put in the home. It relies on nothing but JDBC and
 * standard SQL.
 */
final class GenericDriver implements DbDriver {
  /**
   * With no catalog to ask, a read may call only these. Keywords that come before a bracket are
   * among them.
   */
  private static final Set<String> HARMLESS =
      Set.of(
          """
      select from join on using where and or not in exists any all some as values with union except intersect by having case when then else
      over filter group within between like distinct top limit offset lateral apply row array rollup cube sets grouping unnest
      count sum avg min max stddev stddev_pop stddev_samp variance var_pop var_samp median percentile_cont percentile_disc array_agg listagg
      string_agg approx_distinct count_big row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value
      cast try_cast convert coalesce nullif nvl isnull ifnull iif decode greatest least abs ceil ceiling floor round trunc mod power sqrt exp
      ln log log10 sign lower upper length len char_length character_length octet_length substring substr trim ltrim rtrim left right lpad
      rpad replace concat concat_ws position instr charindex locate regexp_like regexp_replace extract year month day hour minute second
      now getdate getutcdate sysdatetime current_timestamp date_trunc date_add date_diff dateadd datediff datepart add_months to_char to_date
      to_number to_timestamp format json_value json_query cardinality char varchar nvarchar varchar2 decimal numeric number float time timestamp date"""
              .split("\\s+"));

  private final DbAddress address;
  private final Lazy<Driver> driver;

  GenericDriver(DbAddress address, Path folder) {
    this.address = address;
    driver = new Lazy<>(() -> DriverFolder.driverFor(address.database(), folder));
  }

  @Override
  public Connection connect(Wire wire, String password, boolean readOnly) throws SQLException {
    var properties = new Properties();
    if (address.user() != null) {
      properties.put("user", address.user());
    }
    if (!password.isEmpty()) {
      properties.put("password", password);
    }
    Connection session = driver.get().connect(address.database(), properties);
    try {
      session.setReadOnly(readOnly);
    } catch (SQLException unsupported) {
      // The read is still judged, and rolled back.
    }
    session.setAutoCommit(false);
    return session;
  }

  @Override
  public boolean recycle(Session session) {
    return session.isReadOnly();
  }

  @Override
  public List<Suspect> suspects(Session session, Mentions mentions, boolean hiding) {
    return mentions.called().stream()
        .filter(name -> !HARMLESS.contains(name))
        .sorted()
        .map(name -> new Suspect(name, null))
        .toList();
  }

  @Override
  public List<Column> columns(Session session, ResultSet rows) throws SQLException {
    return JdbcValues.columns(rows.getMetaData());
  }

  @Override
  public CellReader literals(Session session, Column column) {
    return (row, i) -> {
      JsonNode value = column.reader().read(row, i);
      return value.isNull()
          ? Values.NULL_LITERAL
          : TextNode.valueOf(
              value.isNumber() || value.isBoolean()
                  ? value.asText()
                  : column.type().matches(".*(binary|blob|raw).*")
                      ? Values.hexLiteral(row.getBytes(i))
                      : Values.quoted(requireNonNull(row.getString(i))));
    };
  }

  @Override
  public Queries queries() {
    return new Queries(Map.of());
  }

  @Override
  public List<Catalog.Entry> catalog(Session session, TableFilter names) {
    return JdbcCatalog.query(session, names);
  }

  @Override
  public List<String> tableNames(Session session) {
    return JdbcCatalog.tableNames(session);
  }

  /** Many drivers send nothing to the server until they are asked about the result. */
  @Override
  public void prepare(Session session, String sql) throws SQLException {
    try (PreparedStatement statement = session.jdbc().prepareStatement(sql)) {
      var _ = statement.getMetaData();
    }
  }
}
