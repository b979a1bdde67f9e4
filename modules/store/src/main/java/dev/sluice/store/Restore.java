package dev.sluice.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Ids;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.Home;
import dev.sluice.core.files.ScratchFolder;
import dev.sluice.core.files.StagedFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** A backup, unpacked and checked, that can be put into a home while other processes use it. */
public final class Restore implements AutoCloseable {
  private final Home home;
  private final Clock clock;
  private final Path file;
  private final ScratchFolder work;
  private final Path staging;
  private final BackupManifest manifest;
  private final List<BackedUpItem> items;

  private Restore(Home home, Clock clock, Path file, ScratchFolder work) throws IOException {
    this.home = home;
    this.clock = clock;
    this.file = file;
    this.work = work;
    staging = work.path().resolve("unpacked");
    unpack();
    manifest =
        Json.read(Files.readString(staging.resolve(BackupManifest.NAME)), BackupManifest.class);
    Migrations.refuseNewer(manifest.storeFormat());
    items = BackedUpItem.readAll(staging.resolve(Backup.ITEMS), manifest.home(), home.toString());
  }

  /** Changes nothing yet. */
  public static Restore prepare(Home home, Clock clock, Path file) {
    Backup.refuseSharedStore(home);
    ScratchFolder work = UnfinishedBackup.scratchIn(home);
    try {
      return new Restore(home, clock, file, work);
    } catch (IOException e) {
      work.close();
      throw e instanceof ZipException || e instanceof EOFException
          ? SluiceException.badParams(
              file + " is not a whole Sluice backup: " + e.getMessage() + ". Nothing was changed.")
          : SluiceException.io("read " + file, e);
    } catch (RuntimeException e) {
      work.close();
      throw e;
    }
  }

  public Instant madeAt() {
    return manifest.createdAt();
  }

  public boolean replacesState() {
    return Files.exists(home.path().resolve("store/format"));
  }

  /** The saved items of the backup. */
  public List<ItemJson> items() {
    return items.stream().map(BackedUpItem::json).toList();
  }

  /** The saved items that the home holds now, or nothing if its store is too damaged to tell. */
  public Optional<List<ItemJson>> presentItems() {
    if (!replacesState()) {
      return Optional.of(List.of());
    }
    try {
      String query = "select workspace, kind, name, body from item where body is not null";
      var database = new H2Database(home.folder("store"));
      return Optional.of(database.transact(statements -> statements.query(query, Restore::item)));
    } catch (SluiceException unusable) {
      unusable.rethrowUnless(ErrorCode.INTERNAL);
      return Optional.empty();
    }
  }

  /**
   * Returns what it did. What the home held is saved in its {@code backups} folder first.
   *
   * @param loosened the guards that the operator agreed to loosen, for the log
   */
  public ObjectNode apply(BackupKey offered, List<String> loosened) {
    ObjectNode done = Json.object().put("home", home.toString()).put("madeAt", madeAt().toString());
    byte[] newKey = chooseKey(offered, done);
    try {
      Path earlier =
          home.folder("backups")
              .resolve("before-restore-" + clock.instant().toString().replaceAll("[-:]", ""));
      if (replacesState()) {
        done.put("earlierState", saveEarlierState(earlier).toString());
        if (newKey != null) {
          done.put(
              "note", "The home has a new key. Restart the shells and MCP clients that use it.");
        }
      }
      // The store comes first, since a running process removes the files of a workspace that it
      // does not know.
      done.put("items", restoreStore(newKey));
      done.put("files", new HomeFiles(home).restore(staging.resolve(Backup.FILES)));
      done.put(
          "activity",
          new RestoredLog(home, staging.resolve(Backup.LOG)).apply(earlier)
              ? "the backup's"
              : "kept, since it goes on from the backup's");
    } catch (IOException e) {
      throw SluiceException.io("restore " + home, e).hint("Mend that, then restore again.");
    }
    Backup.log(home, clock, "restore", file, loosened);
    return done;
  }

  @Override
  public void close() {
    work.close();
  }

  private static ItemJson item(ResultSet row) throws SQLException {
    JsonNode body = Json.read(row.getString(4), JsonNode.class);
    return new ItemJson(row.getString(1), row.getString(2), row.getString(3), body);
  }

  private void unpack() throws IOException {
    try (var zip = new ZipFile(file.toFile())) {
      if (Stream.of(BackupManifest.NAME, Backup.ITEMS, Backup.ENTRIES)
          .anyMatch(name -> zip.getEntry(name) == null)) {
        throw new ZipException("its store is missing");
      }
      for (ZipEntry entry : zip.stream().filter(entry -> !entry.isDirectory()).toList()) {
        Path target = staging.resolve(entry.getName()).normalize();
        if (!target.startsWith(staging)) {
          throw new ZipException("it names a file outside the home");
        }
        Files.createDirectories(target.getParent());
        StagedFile.write(target, new byte[0]);
        try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
            OutputStream out = Files.newOutputStream(target)) {
          in.transferTo(out);
          if (in.getChecksum().getValue() != entry.getCrc()) {
            throw new ZipException(entry.getName() + " is damaged");
          }
        }
      }
    }
  }

  /** The key that the home is to take, or null if it keeps its own. */
  private byte @Nullable [] chooseKey(BackupKey offered, ObjectNode done) {
    Optional<byte[]> own = ownKey();
    if (own.filter(manifest::wasMadeWith).isPresent()) {
      return null;
    }
    Optional<byte[]> found = offered.find(manifest, home);
    if (found.isPresent()) {
      return found.get();
    }
    ArrayNode lost = Json.array();
    items.forEach(item -> item.dropSecrets(lost));
    if (!offered.optional() && (!lost.isEmpty() || (own.isEmpty() && replacesState()))) {
      throw SluiceException.notFound(
              "The key to this backup's secrets is not in the backup, and this home does not have it. It stayed in "
                  + manifest.keyLocation()
                  + ". Nothing was changed.")
          .hint(
              "Give a copy of that home's key file with --key-file FILE, make the backup again with --passphrase, or restore all but the secrets with --without-secrets.");
    }
    done.put(
        "key",
        "not at hand, so earlier changes cannot be undone and earlier runs cannot be resumed");
    if (!lost.isEmpty()) {
      done.set("secretsToSupply", lost);
    }
    return own.isPresent() ? null : Ids.randomBytes(32);
  }

  private Optional<byte[]> ownKey() {
    try {
      return Files.exists(home.path().resolve("secrets/store"))
          ? Optional.of(new MasterKey(home).loadOrCreate())
          : Optional.empty();
    } catch (SluiceException | IllegalArgumentException lost) {
      return Optional.empty();
    }
  }

  /** A home that is too damaged to back up has its files copied as they are, all but its key. */
  private Path saveEarlierState(Path earlier) throws IOException {
    try {
      Path zip = earlier.resolveSibling(earlier.getFileName() + ".zip");
      var _ = Backup.write(home, clock, zip, null);
      return zip;
    } catch (SluiceException | IllegalArgumentException damaged) {
      try (DirectoryStream<Path> parts =
          Files.newDirectoryStream(
              home.path(),
              part ->
                  !part.getFileName().toString().matches("backups|results|secrets|\\.staged.*"))) {
        for (Path part : parts) {
          FileUtils.copyToDirectory(part.toFile(), Files.createDirectories(earlier).toFile());
        }
      }
      return earlier;
    }
  }

  private long restoreStore(byte @Nullable [] newKey) throws IOException {
    Path folder = home.folder("store");
    var database = new H2Database(folder);
    if (presentItems().isEmpty()) {
      var _ =
          SharedLock.at(folder.resolve("lock"))
              .holding(() -> Files.deleteIfExists(folder.resolve("sluice.mv.db")));
      Files.deleteIfExists(folder.resolve("format"));
    }
    return database.transact(
        statements -> {
          try {
            database.announceChange();
            var rows = new RestoredRows(statements, clock);
            long count = rows.replaceItems(items);
            if (newKey != null) {
              statements.update("delete from entry");
              new ChangeRecordFiles(home).forgetAll();
              new MasterKey(home).adopt(newKey);
            }
            rows.addEntries(staging.resolve(Backup.ENTRIES));
            return count;
          } catch (IOException e) {
            throw SluiceException.io("restore the store", e);
          }
        });
  }
}
