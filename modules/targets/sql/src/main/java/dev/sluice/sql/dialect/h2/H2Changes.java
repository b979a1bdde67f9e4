package dev.sluice.sql.dialect.h2;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.sql.change.ChangeSupport;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * H2 counts no changed rows, but its catalog shows every trigger and foreign key. Without a
 * trigger, reading finds all.
 */
final class H2Changes implements ChangeSupport {
  @Override
  public Supplier<List<ArrayNode>> shape(Session session, TableName table) {
    List<String> name = table.parts();
    return () ->
        Stream.of("table", "columns", "indexes", "triggers")
            .flatMap(part -> session.ask("shape " + part, name).stream())
            .toList();
  }

  @Override
  public Optional<Fragment> returning(Fragment insert, String columns) {
    return Optional.of(insert.between("select " + columns + " from final table (", ")"));
  }
}
