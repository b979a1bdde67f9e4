package dev.sluice.gateway.db;

import dev.sluice.core.SluiceException;
import dev.sluice.core.db.Sql;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.sql.Page;
import java.util.List;

/**
 * Statements that Sluice itself made from the catalog, to change one row by its key. Their reach is
 * known, so they need no forecast, and no rows are kept.
 */
record KeyedWrite(List<Sql> statements, Access access) {
  SqlOperation.Executed run() {
    List<Sql> bound =
        statements.stream()
            .map(sql -> access.bind(access.parse(sql.text()).getFirst(), sql.params()))
            .toList();
    return access.write(
        session -> {
          var returned = new Page(0, 1);
          List<Long> affected =
              bound.stream().map(sql -> session.run(sql, returned.draining())).toList();
          // A collation or a conversion may make one value equal to several keys.
          if (affected.getFirst() > 1) {
            throw SluiceException.conflict(
                "The key matches " + affected.getFirst() + " rows, so it was rolled back.");
          }
          return new SqlOperation.Executed(
              affected, returned.rows(List.of()), null, null, List.of());
        });
  }
}
