package dev.sluice.evidence.local;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.files.LocalLayout;
import dev.sluice.core.files.ProcessLock;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.evidence.model.HistoryQuestion;
import dev.sluice.sql.dialect.duckdb.ColumnType;
import dev.sluice.sql.dialect.duckdb.ParquetTable;
import dev.sluice.sql.dialect.duckdb.ParquetTable.Part;
import dev.sluice.sql.dialect.duckdb.StagedRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/**
 * One workspace's local tables, open for one call. It is the only writer that they have. Rows are
 * first staged, which locks nothing, and then any number of tables change together in {@link
 * #writing}.
 */
public final class LocalDatabase implements AutoCloseable {
  private static final int MAX_TABLES = 500;

  private final Path folder;
  private final long quota;
  private final Cancellation cancellation;
  private final PartFiles files;
  private Manifest manifest;

  /** The whole of a table, written and ready to take its place. */
  public record Snapshot(StagedRows rows, List<Part> parts) {}

  private LocalDatabase(Path folder, long quota, Cancellation cancellation) {
    this.folder = folder;
    this.quota = quota;
    this.cancellation = cancellation;
    files = new PartFiles(folder, cancellation);
    manifest = Manifest.read(folder);
  }

  /** The folder must exist. Its tables will not grow past {@code quota} bytes. */
  public static LocalDatabase open(Path folder, long quota, Cancellation cancellation) {
    upgrade(folder, cancellation);
    return new LocalDatabase(folder, quota, cancellation);
  }

  /** Whether anything was ever stored in the folder. */
  public static boolean isIn(Path folder) {
    return folder.resolve(LocalLayout.MANIFEST).toFile().exists() || ReleasedTables.areIn(folder);
  }

  /** Converts the tables that release 0.1.0 left in the folder, if it holds any. */
  public static void upgrade(Path folder, Cancellation cancellation) {
    if (ReleasedTables.areIn(folder)) {
      try (var local = new LocalDatabase(folder, Long.MAX_VALUE, cancellation);
          var _ = local.lock()) {
        if (ReleasedTables.areIn(folder)) {
          local.commit(() -> new ReleasedTables(folder, local.files, local.manifest).convert());
          ReleasedTables.delete(folder);
        }
      }
    }
  }

  public List<LocalTable> tables() {
    return List.copyOf(manifest.origins());
  }

  public Optional<LocalTable> find(String name) {
    return tables().stream().filter(table -> table.name().equalsIgnoreCase(name)).findFirst();
  }

  public List<Rows.Column> columns(String table) {
    return rowsOf(table).columns().stream()
        .map(column -> new Rows.Column(column.name(), column.type().kind().label()))
        .toList();
  }

  public long count(String table) {
    return rowsOf(table).rows();
  }

  public long bytes() {
    return manifest.bytes();
  }

  /**
   * Stages the rows that {@code reader} gives, for {@link #replace}. In the columns that {@code
   * keepsText} accepts, text is never taken for a time.
   */
  public Snapshot stageTable(
      Predicate<Rows.Column> keepsText, LongConsumer progress, Consumer<RowSink> reader) {
    try (StagedRows rows = stage(Set.of(), keepsText, progress, reader)) {
      if (rows.columns().isEmpty() || rows.count() == 0) {
        return new Snapshot(rows, List.of());
      }
      Path file = rows.write(PartFiles.newName(), ParquetTable::slot);
      return new Snapshot(rows, List.of(PartFiles.describe(file, rows.count(), 0, 0)));
    }
  }

  /** The same, for {@link #append}. */
  public StagedRows stage(
      Set<String> reservedNames,
      Predicate<Rows.Column> keepsText,
      LongConsumer progress,
      Consumer<RowSink> reader) {
    var rows =
        new StagedRows(
            files.bench(),
            reservedNames,
            keepsText,
            (count, bytes) -> {
              if (bytes > quota) {
                throw full();
              }
              if (count > 0) {
                progress.accept(count);
              }
            });
    reader.accept(rows);
    rows.finish();
    return rows;
  }

  /**
   * Makes changes, all or none, while no other process can. Queries see them all at once. A failure
   * leaves this object fit only to close.
   */
  public void writing(Runnable changes) {
    try (var _ = lock()) {
      commit(changes);
    }
  }

  /** Makes the staged rows the whole of a table, whose text may sort as in a dictionary. */
  public void replace(LocalTable table, Snapshot staged, boolean alphabetical) {
    List<ParquetTable.Column> columns =
        staged.rows().columns().stream()
            .map(
                column ->
                    new ParquetTable.Column(
                        column.name(),
                        column.type(),
                        alphabetical && column.type().equals(ColumnType.TEXT)))
            .toList();
    if (columns.isEmpty()) {
      throw SluiceException.badParams(
          "The source gave no columns, so there is no table to make. Nothing was changed.");
    }
    drop(table.name());
    put(table, new ParquetTable(table.name(), columns, staged.parts()));
  }

  /** Makes a table the same as its namesake in another folder. The two share their files. */
  public void copy(LocalTable table, LocalDatabase from) {
    ParquetTable rows = from.rowsOf(table.name());
    try {
      ParquetTable.link(rows.parts(), from.folder, files.bench().folder());
    } catch (IOException e) {
      throw SluiceException.io("copy the table '" + table.name() + "'", e);
    }
    drop(table.name());
    put(table, rows);
  }

  /** Adds the staged rows to a feed's table, with a time stamp. */
  public void append(LocalTable table, StagedRows rows, long stampMillis) {
    ParquetTable before =
        find(table.name()).isPresent() ? rowsOf(table.name()) : FeedTable.empty(table.name());
    put(table, new FeedTable(files, before).append(rows, stampMillis));
    // Before the commit would, since a new feed is saved in between.
    if (rows.count() > 0 && bytes() > quota) {
      throw full();
    }
  }

  /** Forgets the rows that were appended, and the gaps that ended, before a time. */
  public void expire(String name, long beforeMillis) {
    find(name)
        .ifPresent(
            table ->
                put(table, new FeedTable(files, rowsOf(name)).withoutRowsBefore(beforeMillis)));
    feeds().forgetGapsBefore(name, beforeMillis);
  }

  public void drop(String table) {
    manifest.remove(table);
    feeds().forgetGaps(table);
  }

  public FeedRecords feeds() {
    return new FeedRecords(manifest);
  }

  /** {@code ownTime} is the column of times if the question names none and the table has it. */
  public ObjectNode history(String name, HistoryQuestion question, String ownTime) {
    Predicate<ParquetTable> named = table -> table.name().equalsIgnoreCase(name);
    ParquetTable table =
        ParquetTable.snapshot(folder, named, files.bench().folder()).stream()
            .filter(named)
            .findFirst()
            .orElseThrow(() -> gone(name));
    return new History(files.bench(), table, question, ownTime).answer(feeds());
  }

  @Override
  public void close() {
    files.close();
  }

  private ProcessLock lock() {
    return ProcessLock.take(folder.resolve(LocalLayout.LOCK), cancellation);
  }

  private void commit(Runnable changes) {
    manifest = Manifest.read(folder);
    long before = manifest.bytes();
    changes.run();
    if (manifest.bytes() > Math.max(quota, before)) {
      throw full();
    }
    try {
      files.publish(manifest.parts());
      manifest.write(folder);
    } catch (IOException e) {
      throw SluiceException.io("write the local tables in " + folder, e);
    }
    files.keepOnly(manifest.parts());
  }

  private void put(LocalTable table, ParquetTable rows) {
    manifest.put(table, rows);
    if (manifest.tables().size() > MAX_TABLES) {
      throw new SluiceException(
              ErrorCode.TOO_LARGE, "A workspace has at most " + MAX_TABLES + " local tables.")
          .hint("Free one with data_drop.");
    }
  }

  private ParquetTable rowsOf(String name) {
    return manifest.tables().stream()
        .filter(table -> table.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> gone(name));
  }

  private static SluiceException gone(String name) {
    return new SluiceException(ErrorCode.NOT_FOUND, "The table '" + name + "' has been dropped.");
  }

  private SluiceException full() {
    return new SluiceException(
            ErrorCode.TOO_LARGE,
            "The rows do not fit: this workspace's local tables may take "
                + (quota >> 20)
                + " MiB. Nothing was changed.")
        .hint("Select fewer rows or columns, or free room with data_drop.");
  }
}
