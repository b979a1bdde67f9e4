package dev.sluice.shell.repl;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import dev.sluice.shell.render.TerminalText;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;

/**
 * Completes the names of tables, and of the columns of those that the statement mentions. The
 * schema is read at the first Tab.
 */
final class SqlCompletion implements Completer {
  private static final Set<String> BEFORE_TABLE =
      Set.of("from", "join", "update", "into", "table", "d");
  private static final List<String> KEYWORDS =
      List.of(
          "select",
          "from",
          "where",
          "join",
          "group by",
          "order by",
          "having",
          "limit",
          "distinct",
          "insert into",
          "values",
          "update",
          "delete from",
          "returning",
          "explain");

  private final Supplier<JsonNode> schema;
  private @Nullable Map<String, List<String>> columnsByTable;

  /** {@code schema} gives the result of db_schema. */
  SqlCompletion(Supplier<JsonNode> schema) {
    this.schema = schema;
  }

  /** A write may have changed the schema. */
  void forget() {
    columnsByTable = null;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    List<String> words = line.words().stream().map(word -> word.toLowerCase(Locale.ROOT)).toList();
    Map<String, List<String>> tables = tables();
    var names = new TreeSet<String>();
    if (line.wordIndex() > 0 && BEFORE_TABLE.contains(words.get(line.wordIndex() - 1))) {
      names.addAll(tables.keySet());
    } else {
      List<String> mentioned =
          tables.keySet().stream()
              .filter(
                  table -> words.contains(table.replaceFirst(".*\\.", "").toLowerCase(Locale.ROOT)))
              .toList();
      (mentioned.isEmpty() ? tables.keySet() : mentioned)
          .forEach(table -> names.addAll(tables.getOrDefault(table, List.of())));
      names.addAll(tables.keySet());
      names.addAll(KEYWORDS);
    }
    names.forEach(name -> candidates.add(new Candidate(TerminalText.line(name))));
  }

  private Map<String, List<String>> tables() {
    if (columnsByTable != null) {
      return columnsByTable;
    }
    JsonNode described = schema.get();
    var tables = new HashMap<String, List<String>>();
    described.path("otherTables").forEach(name -> tables.put(name.asText(), List.of()));
    for (JsonNode table : described.path("tables")) {
      List<String> columns = Json.texts(table.path("columns"));
      tables.put(
          table.path("name").asText(),
          columns.stream().map(column -> column.split(" ", 2)[0]).toList());
    }
    columnsByTable = described.has("error") ? null : tables;
    return tables;
  }
}
