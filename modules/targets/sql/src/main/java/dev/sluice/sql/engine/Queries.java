package dev.sluice.sql.engine;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.text.TextFiles;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.TableFilter;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The SQL in a dialect's {@code queries.sql}, each query under a line {@code -- name}. */
public record Queries(Map<String, String> byName) {
  private static final String IN_LIST = "in ({})";

  public static Queries load(Class<?> owner) {
    return load(owner, "queries.sql");
  }

  public static Queries load(Class<?> owner, String file) {
    var byName = new LinkedHashMap<String, String>();
    for (String section :
        TextFiles.read(requireNonNull(owner.getResourceAsStream(file)), file).split("(?m)^-- ")) {
      String[] parts = section.split("\n", 2);
      if (parts.length == 2) {
        byName.put(parts[0], parts[1].strip());
      }
    }
    return new Queries(byName);
  }

  /**
   * A query's rows, or none if the dialect has no such query. {@code values} fill each {@code in
   * ({})} and each {@code ?}. Nothing is in an empty list.
   */
  public List<ArrayNode> ask(Session session, String name, Collection<String> values) {
    String text = byName.get(name);
    if (text == null) {
      return List.of();
    }
    List<JsonNode> given = values.stream().<JsonNode>map(TextNode::valueOf).toList();
    String[] around = text.split(Pattern.quote(IN_LIST), -1);
    if (around.length == 1) {
      return session.list(new Sql(text, given));
    }
    String marks =
        given.isEmpty() ? "null" : String.join(",", Collections.nCopies(given.size(), "?"));
    return session.list(
        new Sql(
            String.join("in (" + marks + ")", around),
            Collections.nCopies(around.length - 1, given).stream().flatMap(List::stream).toList()));
  }

  /** The rows of a query in which any {@code in ({})} tests the name of a table. */
  public List<ArrayNode> ask(Session session, String name, TableFilter tables) {
    String text = byName.get(name);
    if (text == null) {
      return List.of();
    }
    return tables.names() != null && text.contains(IN_LIST)
        ? ask(session, name, tables.names())
        : session.list(new Sql(text.replace(IN_LIST, "is not null"), List.of()));
  }
}
