package dev.sluice.sql.dialect.duckdb;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.Ids;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.dialect.duckdb.ColumnType.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way into a Parquet file. They wait as text, so that each column gets its type from
 * all of its values. {@link #columns(List)} may be called again with more columns.
 */
public final class StagedRows implements RowSink, AutoCloseable {
  private static final int MAX_COLUMNS = 1000;
  private static final int CELL_BYTES = 4;
  private static final int BATCH_BYTES = 1 << 18;

  private final Workbench bench;
  private final Predicate<Rows.Column> keepsText;
  private final Progress progress;
  private final String table = "staged_" + Ids.next();
  private final Set<String> takenNames = new HashSet<>();
  private final List<String> names = new ArrayList<>();
  private final List<TypeFinder> finders = new ArrayList<>();
  private final List<@Nullable String[]> batch = new ArrayList<>();
  private long count;
  private long bytes;
  private long flushedBytes;
  private long widest;

  /** Told of each batch. It throws to stop rows that have grown too large. */
  public interface Progress {
    void reached(long rows, long bytes);
  }

  /** In the columns that {@code keepsText} accepts, text is never taken for a time. */
  public StagedRows(
      Workbench bench, Set<String> reserved, Predicate<Rows.Column> keepsText, Progress progress) {
    this.bench = bench;
    this.keepsText = keepsText;
    this.progress = progress;
    takenNames.addAll(reserved);
    bench.run("create table " + table + "(unused boolean)");
  }

  @Override
  public void columns(List<Rows.Column> all) {
    if (all.size() > MAX_COLUMNS) {
      throw SluiceException.tooLarge("A table has at most " + MAX_COLUMNS + " columns.");
    }
    flush();
    for (Rows.Column added : all.subList(names.size(), all.size())) {
      bench.run("alter table " + table + " add " + ParquetTable.slot(names.size()) + " varchar");
      names.add(freeName(added.name()));
      finders.add(new TypeFinder(added.type(), keepsText.test(added)));
    }
  }

  @Override
  public boolean row(ArrayNode values) {
    long size = CELL_BYTES;
    @Nullable String[] cells = new String[finders.size()];
    for (int i = 0; i < cells.length; i++) {
      String text = finders.get(i).add(values.path(i));
      size += CELL_BYTES + (text == null ? 0 : text.length());
      cells[i] = text;
    }
    batch.add(cells);
    count++;
    bytes += size;
    widest = Math.max(widest, size);
    if (bytes - flushedBytes > BATCH_BYTES) {
      flush();
    }
    return true;
  }

  /** Settles the types. The engine has the last word on times, such as the 30th of February. */
  public void finish() {
    flush();
    bench.awaitAppended();
    for (int i = 0; i < finders.size(); i++) {
      Kind kind = finders.get(i).type().kind();
      if (kind.isMoment() || kind == Kind.TIME || kind == Kind.INTERVAL) {
        String unread =
            "select 1 from %s where %s is not null and try_cast(%2$s as %s) is null limit 1"
                .formatted(table, ParquetTable.slot(i), kind.label());
        if (!bench.list(unread).isEmpty()) {
          finders.get(i).fallBackToText();
        }
      }
    }
  }

  public List<ParquetTable.Column> columns() {
    return IntStream.range(0, names.size())
        .mapToObj(i -> new ParquetTable.Column(names.get(i), finders.get(i).type()))
        .toList();
  }

  /** Whether a column has more than nulls. If not, its type is just what the source declares. */
  public boolean hasValues(int column) {
    return finders.get(column).hasValues();
  }

  /** The columns that had to become text, so that no value was altered. */
  public List<String> keptAsText() {
    return IntStream.range(0, names.size())
        .filter(i -> finders.get(i).fellBackToText())
        .mapToObj(names::get)
        .toList();
  }

  /** The SQL of a column's values as a file keeps {@code type}, for {@link #write}. */
  public String value(int column, ColumnType type) {
    String slot = table + "." + ParquetTable.slot(column);
    return type.kind() == Kind.BLOB ? "unhex(substr(" + slot + ", 3))" : type.stored(slot);
  }

  /** Writes every column in its own type, under the name that {@code naming} gives its index. */
  public Path write(String file, IntFunction<String> naming) {
    return write(
        file,
        IntStream.range(0, names.size())
            .mapToObj(
                i -> value(i, finders.get(i).type()) + " as " + Workbench.quoted(naming.apply(i)))
            .toList());
  }

  /** Writes a new file in the workbench's folder. */
  public Path write(String file, List<String> selected) {
    return bench.write(
        selected.stream().collect(joining(", ", "select ", " from " + table)), file, widest);
  }

  public long count() {
    return count;
  }

  /** Frees the memory that the rows took. What was found out about them can still be asked. */
  @Override
  public void close() {
    bench.run("drop table " + table);
  }

  private void flush() {
    progress.reached(count, bytes);
    flushedBytes = bytes;
    if (!batch.isEmpty()) {
      bench.append(table, List.copyOf(batch));
      batch.clear();
    }
  }

  /** Joins give columns the same name, which a table cannot have. */
  private String freeName(String given) {
    String wanted = given.isBlank() ? "column_" + (names.size() + 1) : given.replace('\0', ' ');
    String name = wanted;
    for (int n = 2; !takenNames.add(name.toLowerCase(Locale.ROOT)); n++) {
      name = wanted + "_" + n;
    }
    return name;
  }
}
