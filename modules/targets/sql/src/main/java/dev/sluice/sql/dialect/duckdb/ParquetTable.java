package dev.sluice.sql.dialect.duckdb;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.LocalLayout;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A local table's rows: Parquet files that never change. They name their columns by position, and
 * all have the same ones.
 */
public record ParquetTable(String name, List<Column> columns, List<Part> parts) {
  private static final int MAX_ATTEMPTS = 20;

  /** With {@code alphabetical}, its text sorts as in a dictionary, and not by its bytes. */
  public record Column(String name, ColumnType type, boolean alphabetical) {
    public Column(String name, ColumnType type) {
      this(name, type, false);
    }
  }

  /** One file. A feed's has the times of its first and last poll, in milliseconds since 1970. */
  public record Part(String file, long rows, long bytes, long oldest, long newest) {}

  /** The tables in a workspace's folder, which its manifest lists under {@code tables}. */
  static List<ParquetTable> in(Path folder) {
    Path manifest = folder.resolve(LocalLayout.MANIFEST);
    try {
      return List.of(
          Json.MAPPER
              .readerFor(ParquetTable[].class)
              .at("/tables")
              .<ParquetTable[]>readValue(Files.readAllBytes(manifest)));
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw SluiceException.io("read " + manifest, e);
    }
  }

  /**
   * All tables as of one moment, with the files of the wanted ones linked into {@code scratch}. So
   * a reader keeps its rows whatever is replaced meanwhile, and neither it nor a writer waits.
   */
  public static List<ParquetTable> snapshot(
      Path folder, Predicate<ParquetTable> wanted, Path scratch) {
    for (int attempt = 1; ; attempt++) {
      List<ParquetTable> tables = in(folder);
      try {
        for (ParquetTable table : tables) {
          if (wanted.test(table)) {
            link(table.parts, folder, scratch);
          }
        }
        return tables;
      } catch (IOException e) {
        if (!(e instanceof NoSuchFileException) || attempt == MAX_ATTEMPTS) {
          throw SluiceException.io("read the local tables in " + folder, e);
        }
      }
    }
  }

  /** Gives the files a name in {@code scratch} too, unless they have one. */
  public static void link(List<Part> parts, Path folder, Path scratch) throws IOException {
    for (Part part : parts) {
      Path link = scratch.resolve(part.file);
      try {
        if (Files.notExists(link)) {
          Files.createLink(link, folder.resolve(part.file));
        }
      } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
        Files.copy(folder.resolve(part.file), link);
      }
    }
  }

  /** A column's name in the files. */
  public static String slot(int index) {
    return "c" + index;
  }

  /** What follows FROM to read these files. A folder named like {@code a=b} adds no column. */
  public static String scan(List<Part> parts, Path scratch) {

    return parts.stream()
        .map(part -> DuckDbSetup.literal(scratch.resolve(part.file)))
        .collect(joining(", ", "read_parquet([", "], hive_partitioning = false)"));
  }

  /** The query of all its rows, whose files must be in {@code scratch}. */
  public String select(Path scratch) {
    return IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    columns.get(i).type.queried(parts.isEmpty() ? "null" : slot(i))
                        + (columns.get(i).alphabetical ? " collate en_us as " : " as ")
                        + Workbench.quoted(columns.get(i).name))
            .collect(joining(", ", "select ", ""))
        + (parts.isEmpty() ? " where false" : " from " + scan(parts, scratch));
  }

  public ParquetTable with(List<Part> others) {
    return new ParquetTable(name, columns, others);
  }

  public long rows() {
    return parts.stream().mapToLong(Part::rows).sum();
  }

  public long bytes() {
    return parts.stream().mapToLong(Part::bytes).sum();
  }
}
