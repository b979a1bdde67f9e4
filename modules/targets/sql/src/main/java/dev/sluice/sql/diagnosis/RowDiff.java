package dev.sluice.sql.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Digests;
import dev.sluice.core.Json;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.engine.Values;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.SqlWriter;
import dev.sluice.sql.model.Table;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Compares two tables' rows in bounded memory. It needs no order, so collations do not matter.
 *
 * <p>One pass over each side sums the rows' hashes in buckets, by key. Only the buckets whose sums
 * differ are then compared key by key, as many of them as fit.
 */
public final class RowDiff {
  private static final int BUCKETS = 1 << 18;
  private static final int MAX_KEYS = 250_000;
  private static final int MAX_SAMPLES = 10;

  /** One table, of which each row has the compared columns, the key's first. */
  public interface Side {
    void stream(RowSink sink);
  }

  private record Hashed(long key, long all, ArrayNode values) {
    int bucket() {
      return (int) (key & (BUCKETS - 1));
    }
  }

  /**
   * The rows of this side under one key that the other has not matched. Only a table without a key
   * has several.
   */
  private record Unmatched(long hash, int count) {}

  private final List<String> columns;
  private final int keySize;
  private final Side here;
  private final Side other;
  private final MessageDigest digest = Digests.sha256();
  private final Map<Long, Unmatched> unmatched = new HashMap<>();
  private final Map<Long, ArrayNode> changedThere = new HashMap<>();
  private final ArrayNode samples = Json.array();
  private long rowsHere;
  private long rowsThere;
  private long onlyThere;
  private long changed;

  public RowDiff(List<String> columns, int keySize, Side here, Side other) {
    this.columns = columns;
    this.keySize = keySize;
    this.here = here;
    this.other = other;
  }

  /** The query that a side streams. */
  public static Sql select(Table table, List<String> columns, SqlWriter writer) {
    return Sql.of(
        "select "
            + columns.stream().map(writer::quote).collect(joining(", "))
            + " from "
            + Candidate.quoted(table, writer),
        null);
  }

  /** Empty if the rows are the same. */
  public Optional<ObjectNode> compare() {
    var sums = new long[BUCKETS];
    var sizes = new int[BUCKETS];
    read(
        here,
        row -> {
          sums[row.bucket()] += row.all();
          sizes[row.bucket()]++;
          rowsHere++;
        });
    read(
        other,
        row -> {
          sums[row.bucket()] -= row.all();
          rowsThere++;
        });
    var chosen = new BitSet(BUCKETS);
    long keys = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      if (sums[bucket] != 0) {
        chosen.set(bucket, keys <= MAX_KEYS);
        keys += sizes[bucket];
      }
    }
    if (chosen.isEmpty()) {
      return Optional.empty();
    }
    compareKeys(chosen);
    ObjectNode result =
        Json.object()
            .put("rowsHere", rowsHere)
            .put("rowsOther", rowsThere)
            .put("onlyHere", unmatched.values().stream().mapToLong(Unmatched::count).sum())
            .put("onlyOther", onlyThere)
            .put("changed", changed);
    if (IntStream.range(0, BUCKETS).anyMatch(bucket -> sums[bucket] != 0 && !chosen.get(bucket))) {
      result.put("atLeast", true);
    }
    return Optional.of(result.set("sample", samples));
  }

  private void compareKeys(BitSet chosen) {
    read(
        here,
        row -> {
          if (chosen.get(row.bucket())) {
            unmatched.merge(
                row.key(),
                new Unmatched(row.all(), 1),
                (known, _) -> new Unmatched(known.hash(), known.count() + 1));
          }
        });
    read(
        other,
        row -> {
          if (chosen.get(row.bucket())) {
            match(row);
          }
        });
    if (unmatched.isEmpty() && changedThere.isEmpty()) {
      return;
    }
    Set<Long> missing =
        unmatched.keySet().stream()
            .limit(MAX_SAMPLES)
            .collect(Collectors.toCollection(HashSet::new));
    read(
        here,
        row -> {
          ArrayNode theirs = changedThere.remove(row.key());
          if (theirs != null) {
            int[] differing =
                IntStream.range(keySize, columns.size())
                    .filter(i -> !text(row.values().get(i)).equals(text(theirs.get(i))))
                    .toArray();
            ObjectNode sample = sample("changed", row);
            sample.set("here", shown(row.values(), IntStream.of(differing)));
            sample.set("other", shown(theirs, IntStream.of(differing)));
          } else if (missing.remove(row.key())) {
            var _ = sample("onlyHere", row);
          }
        });
  }

  private void match(Hashed row) {
    Unmatched ours = unmatched.remove(row.key());
    if (ours == null) {
      if (onlyThere++ < MAX_SAMPLES) {
        var _ = sample("onlyOther", row);
      }
    } else if (ours.count() > 1) {
      unmatched.put(row.key(), new Unmatched(ours.hash(), ours.count() - 1));
    } else if (ours.hash() != row.all() && changed++ < MAX_SAMPLES) {
      changedThere.put(row.key(), row.values());
    }
  }

  private ObjectNode sample(String how, Hashed row) {
    return samples
        .addObject()
        .put("row", how)
        .set("primaryKey", shown(row.values(), IntStream.range(0, keySize)));
  }

  private ObjectNode shown(ArrayNode values, IntStream places) {
    ObjectNode object = Json.object();
    places.forEach(i -> object.set(columns.get(i), values.get(i)));
    return object;
  }

  private void read(Side side, Consumer<Hashed> each) {
    side.stream(
        new RowSink() {
          private List<Boolean> decimal = List.of();

          @Override
          public void columns(List<Rows.Column> names) {
            decimal =
                names.stream()
                    .map(column -> column.type().matches("(?i)(numeric|decimal).*"))
                    .toList();
          }

          @Override
          public boolean row(ArrayNode values) {
            for (int i = 0; i < values.size(); i++) {
              if (decimal.get(i)
                  && values.get(i).isTextual()
                  && values.get(i).asText().contains(".")) {
                values.set(i, Values.trimmed(values.get(i).asText()));
              }
            }
            each.accept(new Hashed(hash(values, keySize), hash(values, values.size()), values));
            return true;
          }
        });
  }

  private long hash(ArrayNode values, int count) {
    for (int i = 0; i < count; i++) {
      String text = text(values.get(i));
      digest.update((text.length() + ":" + text).getBytes(UTF_8));
    }
    return ByteBuffer.wrap(digest.digest()).getLong();
  }

  /** One text for the same value from any engine. Only null's is empty. */
  private static String text(JsonNode value) {
    if (value.isNull()) {
      return "";
    }
    return "="
        + (value.isBoolean()
            ? String.valueOf(value.asInt())
            : value.isFloatingPointNumber()
                ? value.decimalValue().stripTrailingZeros().toPlainString()
                : Values.text(value));
  }
}
