package dev.sluice.sql.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.engine.Values;
import dev.sluice.sql.model.Fragment;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Kept rows hold each value as the SQL text that would store it, which loses nothing in any type.
 */
final class Literals {
  static final String NULL = Values.NULL_LITERAL.textValue();
  private static final int BATCH_ROWS = 500;
  private static final int BATCH_VALUES = 10_000;
  private static final int BATCH_CHARACTERS = 500_000;
  private static final String TEXT_IN_HEX = "_utf8mb4 ";
  private static final String BYTES_AS_TEXT = "cast(";

  private Literals() {}

  /** The value as a parameter if it is text or bytes, since a statement's own length is limited. */
  static Fragment bound(String literal) {
    if (literal.startsWith("'")) {
      return mark(TextNode.valueOf(text(literal)));
    }
    if (literal.startsWith("X'")) {
      return mark(BinaryNode.valueOf(bytes(literal)));
    }
    if (literal.startsWith(TEXT_IN_HEX)) {
      return mark(TextNode.valueOf(text(literal)));
    }
    return literal.startsWith(BYTES_AS_TEXT + "X'")
        ? mark(BinaryNode.valueOf(bytes(literal))).between(BYTES_AS_TEXT, " as text)")
        : Fragment.of(literal);
  }

  /** The value without its quotes, by which two spellings of it can be compared. */
  static String text(String literal) {
    return literal.startsWith("'")
        ? literal.substring(1, literal.length() - 1).replace("''", "'")
        : literal.startsWith(TEXT_IN_HEX) ? new String(bytes(literal), UTF_8) : literal;
  }

  static List<String> texts(List<String> literals) {
    return literals.stream().map(Literals::text).toList();
  }

  /** The value as a preview shows it. */
  static JsonNode shown(String literal) {
    if (literal.equals(NULL)) {
      return NullNode.instance;
    }
    if (literal.matches("-?\\d{1,18}")) {
      return Values.integer(literal);
    }
    return literal.startsWith("X'")
        ? Values.binary(bytes(literal))
        : TextNode.valueOf(text(literal));
  }

  static long weight(List<String> row) {
    return row.stream().mapToLong(literal -> literal.length() + 16).sum();
  }

  /** A condition that holds where the columns have one of these lists of values. */
  static Fragment among(List<String> columns, List<List<Fragment>> tuples) {
    String open = columns.size() == 1 ? "" : "(";
    String close = columns.size() == 1 ? "" : ")";
    return Fragment.join(
            ", ",
            tuples.stream().map(tuple -> Fragment.join(", ", tuple).between(open, close)).toList())
        .between(open + String.join(", ", columns) + close + " in (", ")");
  }

  /** Cuts items into lists that each fit one statement. */
  static <T> List<List<T>> batches(List<T> items, Function<T, List<String>> values) {
    var batches = new ArrayList<List<T>>();
    int start = 0;
    long count = 0;
    long weight = 0;
    for (int i = 0; i < items.size(); i++) {
      List<String> row = values.apply(items.get(i));
      count += row.size();
      weight += weight(row);
      if (i > start
          && (i - start == BATCH_ROWS || count > BATCH_VALUES || weight > BATCH_CHARACTERS)) {
        batches.add(items.subList(start, i));
        start = i;
        count = row.size();
        weight = weight(row);
      }
    }
    if (start < items.size()) {
      batches.add(items.subList(start, items.size()));
    }
    return batches;
  }

  /** A sink that hands each row to {@code more}, until that returns false. */
  static RowSink each(Predicate<List<String>> more) {
    return new RowSink() {
      @Override
      public void columns(List<Rows.Column> columns) {}

      @Override
      public boolean row(ArrayNode values) {
        return more.test(of(values));
      }
    };
  }

  static void read(Session session, Fragment query, Predicate<List<String>> more) {
    var _ = session.run(query.sql(), each(more), true);
  }

  /** Every row of a query that is known to have few. */
  static List<List<String>> all(Session session, Fragment query) {
    return session.literals(query.sql()).stream().map(Literals::of).toList();
  }

  static List<String> of(ArrayNode values) {
    return values.valueStream().map(JsonNode::asText).toList();
  }

  private static Fragment mark(JsonNode value) {
    return new Fragment("?", "?", List.of(value));
  }

  private static byte[] bytes(String literal) {
    return HexFormat.of().parseHex(literal, literal.indexOf('\'') + 1, literal.lastIndexOf('\''));
  }
}
