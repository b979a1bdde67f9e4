package dev.sluice.store;

import dev.sluice.core.Digests;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.ExpiringFolder;
import dev.sluice.core.files.Home;
import dev.sluice.core.files.ScratchFolder;
import dev.sluice.core.files.StagedFile;
import dev.sluice.core.saved.ItemGroup;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** A home's change records, each in a synced file. Opening H2 would take longer than the write. */
final class ChangeRecordFiles extends ChangeRecords {
  private static final String FOLDER = "undo";
  private static final Duration LONGEST_KEPT = Duration.ofDays(7);

  /** A file's content, which is what a row of the entry table holds. */
  record Kept(String workspace, String kind, String id, long expiresAt, String body) {}

  private final Home home;

  ChangeRecordFiles(Home home) {
    this.home = home;
  }

  @Override
  void write(ItemGroup group, String id, String body, Duration keep, Instant now) {
    var kept = new Kept(group.workspace(), group.kind(), id, now.plus(keep).toEpochMilli(), body);
    StagedFile.write(
        home.folder(FOLDER).resolve(name(group, id)),
        Json.bytes(kept),
        "keep the undo, so nothing was written");
  }

  @Override
  <T> Optional<T> find(String workspaceId, Class<T> type, String id, long now) {
    return Optional.of(folder().resolve(name(ItemGroup.of(type, workspaceId), id)))
        // Every write looks for a record that is rarely there, and an exception is slow.
        .filter(Files::exists)
        .flatMap(ChangeRecordFiles::read)
        .filter(kept -> kept.expiresAt() > now)
        .map(kept -> Json.read(kept.body(), type));
  }

  @Override
  <T> Optional<T> findOutsideTable(String workspaceId, Class<T> type, String id, long now) {
    return find(workspaceId, type, id, now);
  }

  /** Every record, oldest first, read one at a time. */
  Stream<Kept> all() {
    return files()
        .filter(file -> !StagedFile.isUnfinished(file.getName()))
        .sorted(Comparator.comparingLong(File::lastModified))
        .flatMap(file -> read(file.toPath()).stream());
  }

  @Override
  void sweep(Instant now, int maxRecords, long maxBytes) {
    new ExpiringFolder(folder(), LONGEST_KEPT, maxRecords, maxBytes).sweep(now);
  }

  @Override
  void forget(String workspaceId) {
    files()
        .filter(file -> file.getName().startsWith(workspaceId + "-"))
        .map(File::toPath)
        .forEach(ScratchFolder::delete);
  }

  void forgetAll() {
    ScratchFolder.delete(folder());
  }

  private Stream<File> files() {
    return ExpiringFolder.filesIn(folder());
  }

  private Path folder() {
    return home.path().resolve(FOLDER);
  }

  /** An id is a caller's text, so only its hash goes into the name. */
  private static String name(ItemGroup group, String id) {
    return group.workspace() + "-" + Digests.sha256Hex(group.kind() + "\n" + id);
  }

  private static Optional<Kept> read(Path file) {
    try {
      return Optional.of(Json.read(Files.readString(file), Kept.class));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    } catch (IOException e) {
      throw SluiceException.io("read " + file, e);
    }
  }
}
