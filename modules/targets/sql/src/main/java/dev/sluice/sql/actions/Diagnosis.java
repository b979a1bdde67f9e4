package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.sql.dialect.ErrorWording;
import dev.sluice.sql.model.Table;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Adds the nearest real name to a database's error, and takes out what it may say about hidden
 * data.
 */
final class Diagnosis {

  /** Broken constraints, and errors that triggers raise. */
  private static final String STATES_THAT_QUOTE_ROWS = "(23|45|P0|HY|90).*";

  /** Values that could not be converted, compared or stored. */
  private static final String STATES_THAT_QUOTE_VALUES = "(01|22|27|44|54|XX).*";

  private Diagnosis() {}

  static SluiceException of(SluiceException failure, Access access) {
    Hiding hiding = access.hiding();
    SluiceException shown = hiding.applies() ? discreet(failure, hiding.readsMarked()) : failure;
    Optional<String> table = ErrorWording.missingTable(failure.getMessage());
    Optional<String> column = ErrorWording.missingColumn(failure.getMessage());
    if (table.isEmpty() && column.isEmpty()) {
      return shown;
    }
    List<Table> tables;
    try {
      tables = access.catalog();
    } catch (SluiceException unreadable) {
      return shown;
    }
    Optional<String> nearest =
        table.isPresent()
            ? Names.nearest(table.get(), tables.stream().map(Table::qualifiedName).toList())
            : Names.nearest(
                column.orElseThrow().replaceFirst(".*\\.", ""),
                columns(tables, access.call().request().arguments().toString()));
    String own = shown.toJson().path("error").path("hint").asText();
    return shown.hint(
        nearest.map(name -> (own + " Did you mean '" + name + "'?").strip()).orElse(null));
  }

  /** The columns of the tables that the call names, or else of all. */
  private static List<String> columns(List<Table> tables, String arguments) {
    String text = arguments.toLowerCase(Locale.ROOT);
    List<Table> named =
        tables.stream()
            .filter(table -> text.contains(table.name().toLowerCase(Locale.ROOT)))
            .toList();
    return (named.isEmpty() ? tables : named)
        .stream()
            .flatMap(table -> table.columns().stream())
            .map(Table.Field::name)
            .distinct()
            .toList();
  }

  /** Servers quote whole rows in details and constraint errors, and offer hidden names in hints. */
  private static SluiceException discreet(SluiceException failure, boolean readsMarked) {
    JsonNode error = failure.toJson().path("error");
    String state = error.path("sqlState").asText();
    boolean quotesRow =
        state.matches(STATES_THAT_QUOTE_ROWS)
            || error.has("where")
            || (readsMarked && state.matches(STATES_THAT_QUOTE_VALUES));
    String message =
        quotesRow
            ? "The database refused it"
                + (state.startsWith("23") ? " by a constraint" : "")
                + ". Its message is withheld, because it may quote hidden or marked values."
            : failure.getMessage();
    return new SluiceException(failure.code(), message)
        .detail("sqlState", error.get("sqlState"))
        .detail("position", error.get("position"))
        .detail("statement", error.get("statement"));
  }
}
