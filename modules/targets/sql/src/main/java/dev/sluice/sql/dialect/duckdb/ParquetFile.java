package dev.sluice.sql.dialect.duckdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A Parquet file that a person brings or takes away. */
public record ParquetFile(Path path, Cancellation cancellation) {
  private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

  /** What {@link #write} did. */
  public record Written(long rows, List<String> keptAsText) {}

  /** Whether the file says that it is Parquet, by its name or by its first bytes. */
  public static boolean recognises(Path path) {
    if (path.toString().endsWith(".parquet")) {
      return true;
    }
    if (!Files.isRegularFile(path)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(path)) {
      byte[] start = in.readNBytes(MAGIC.length + 1);
      // Text may start with the same letters, but does not go on with a page header.
      return Arrays.mismatch(start, MAGIC) == MAGIC.length && start[MAGIC.length] == 0x15;
    } catch (IOException e) {
      throw SluiceException.io("read " + path, e);
    }
  }

  /** The engine reads a copy in {@code work}, since it may reach no other folder. */
  public void read(Path work, RowSink sink) {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw SluiceException.badParams(path + " is not a regular file.");
    }
    try (var bench = new Workbench(work, cancellation, true)) {
      Path copy = Files.copy(path, bench.folder().resolve("import.parquet"));
      try {
        var whole = new ParquetTable.Part("import.parquet", 0, 0, 0, 0);
        bench.run("select * from " + ParquetTable.scan(List.of(whole), bench.folder()), sink);
      } catch (SluiceException failure) {
        throw failure.code() == ErrorCode.QUERY_ERROR
            ? SluiceException.badParams(
                path
                    + " is not a whole Parquet file: "
                    + failure.getMessage().replace(copy.toString(), path.toString()))
            : failure;
      }
    } catch (IOException e) {
      throw SluiceException.io("read " + path, e);
    }
  }

  /** Replaces the file with the rows that {@code source} gives. */
  public Written write(boolean keepsText, StagedRows.Progress progress, Consumer<RowSink> source)
      throws IOException {
    try (var bench = new Workbench(path.resolveSibling(""), cancellation);
        var rows = new StagedRows(bench, Set.of(), (Rows.Column _) -> keepsText, progress)) {
      source.accept(rows);
      rows.finish();
      var selected = new ArrayList<String>();
      for (ParquetTable.Column column : rows.columns()) {
        ColumnType type = column.type();
        String value = rows.value(selected.size(), type);
        selected.add(type.exported(value) + " as " + Workbench.quoted(column.name()));
      }
      Files.move(rows.write("export.parquet", selected), path, StandardCopyOption.REPLACE_EXISTING);
      return new Written(rows.count(), rows.keptAsText());
    }
  }
}
