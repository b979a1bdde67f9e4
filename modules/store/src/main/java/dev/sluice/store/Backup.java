package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Ids;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.Home;
import dev.sluice.core.files.StagedFile;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Writes a whole home to one zip file, while other processes go on using it. */
public final class Backup {
  static final String ITEMS = "store/items.jsonl";
  static final String ENTRIES = "store/entries.jsonl";
  static final String LOG = "activity";
  static final String FILES = "files";

  private final Home home;
  private final ZipOutputStream zip;
  private final Path staging;
  private int files;

  private Backup(Home home, ZipOutputStream zip, Path staging) {
    this.home = home;
    this.zip = zip;
    this.staging = staging;
  }

  /**
   * Returns what it wrote. The file alone opens no secret: it holds the key only under a
   * passphrase.
   */
  public static ObjectNode write(Home home, Clock clock, Path file, @Nullable String passphrase) {
    refuseSharedStore(home);
    if (Files.notExists(home.path().resolve("store/format"))) {
      throw SluiceException.notFound("The home " + home + " holds nothing yet.");
    }
    if (Files.exists(file)) {
      throw SluiceException.conflict(file + " exists, and a backup replaces nothing.");
    }
    Path folder = file.toAbsolutePath().resolveSibling("");
    if (!Files.isDirectory(folder)) {
      throw SluiceException.notFound("There is no folder " + folder + ".");
    }
    BackupManifest manifest = BackupManifest.of(home, clock, passphrase);
    log(home, clock, "backup", file, List.of());
    try (var work = new UnfinishedBackup(UnfinishedBackup.scratchIn(home))) {
      Path partial = work.beside(file);
      StagedFile.write(partial, new byte[0]);
      ObjectNode written = Json.object().put("path", file.toAbsolutePath().toString());
      try (var out = new FileOutputStream(partial.toFile());
          var zip = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16))) {
        new Backup(home, zip, work.scratch().path()).addAll(manifest, written);
        zip.finish();
        zip.flush();
        out.getFD().sync();
      }
      Files.move(partial, file);
      return written.put("bytes", Files.size(file)).put("key", manifest.whereTheKeyIs());
    } catch (IOException e) {
      throw SluiceException.io("write " + file, e);
    }
  }

  static void refuseSharedStore(Home home) {
    if (StoreServer.isConfigured(home)) {
      throw SluiceException.badParams(
              "SLUICE_STORE is set, so the state is in PostgreSQL and not in this home.")
          .hint("Use pg_dump --schema sluice and pg_restore, and keep SLUICE_STORE_KEY.");
    }
  }

  static void log(Home home, Clock clock, String what, Path file, List<String> loosened) {
    ObjectNode event =
        Json.object()
            .put("time", clock.instant().truncatedTo(ChronoUnit.MILLIS).toString())
            .put("caller", "cli")
            .put("tool", what)
            .put("effect", "write");
    event.putObject("arguments").put("path", file.toAbsolutePath().toString());
    if (!loosened.isEmpty()) {
      event.withObjectProperty("arguments").set("loosened", Json.strings(loosened));
    }
    ActivityLog.in(home).append(event.put("status", "started"), true);
  }

  private void addAll(BackupManifest manifest, ObjectNode written) throws IOException {
    zip.setLevel(Deflater.BEST_SPEED);
    zip.putNextEntry(new ZipEntry(BackupManifest.NAME));
    zip.write(Json.bytes(manifest));
    // The store comes first: a file that one of its records names is then already there.
    String items = "select * from item where body is not null";
    var _ =
        new H2Database(home.folder("store"))
            .transact(
                statements ->
                    written
                        .put("items", addRows(ITEMS, statements, items))
                        .put("entries", addRows(ENTRIES, statements, "select * from entry")));
    addFiles(home.path());
    written.put("files", files);
    addLog();
  }

  private long addRows(String name, Statements statements, String query) throws SQLException {
    try (Statement select = statements.connection().createStatement();
        ResultSet rows = select.executeQuery(query)) {
      zip.putNextEntry(new ZipEntry(name));
      ResultSetMetaData columns = rows.getMetaData();
      long count = 0;
      for (; rows.next(); count++) {
        var row = new LinkedHashMap<String, Object>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          row.put(columns.getColumnName(i).toLowerCase(Locale.ROOT), rows.getObject(i));
        }
        zip.write((Json.write(row) + "\n").getBytes(UTF_8));
      }
      return count;
    } catch (IOException e) {
      throw SluiceException.io("write the backup", e);
    }
  }

  private void addFiles(Path folder) throws IOException {
    try (var _ = new LocalFolders(home).lock(folder);
        DirectoryStream<Path> paths =
            Files.newDirectoryStream(folder, new HomeFiles(home)::isBackedUp)) {
      for (Path path : paths) {
        try {
          if (Files.isDirectory(path)) {
            addFiles(path);
          } else if (Files.isRegularFile(path)) {
            addFile(path);
          }
        } catch (NoSuchFileException removedMeanwhile) {
          // Another process has just dropped it.
        }
      }
    }
  }

  private void addFile(Path file) throws IOException {
    Path content = file;
    if (SqliteFiles.isDatabase(file)) {
      content = staging.resolve(Ids.next());
      SqliteFiles.copy(file, content);
    }
    try (InputStream in = Files.newInputStream(content)) {
      String name = home.path().relativize(file).toString().replace(File.separatorChar, '/');
      zip.putNextEntry(new ZipEntry(FILES + "/" + name));
      in.transferTo(zip);
      files++;
    }
  }

  /**
   * The log is only appended to, so it is locked just long enough to see where its whole records
   * end.
   */
  private void addLog() throws IOException {
    Path folder = home.folder(LOG);
    var sizes = new TreeMap<Path, Long>();
    var _ =
        SharedLock.at(folder.resolve("lock"))
            .holding(
                () -> {
                  for (Path segment : segments(folder)) {
                    sizes.put(segment, Files.size(segment));
                  }
                  return true;
                });
    for (var segment : sizes.entrySet()) {
      zip.putNextEntry(new ZipEntry(LOG + "/" + segment.getKey().getFileName()));
      try (InputStream in = Files.newInputStream(segment.getKey())) {
        IOUtils.copyLarge(in, zip, 0, segment.getValue());
      }
    }
  }

  static List<Path> segments(Path folder) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.filter(path -> path.toString().endsWith(".jsonl")).sorted().toList();
    }
  }
}
