package dev.sluice.store;

import dev.sluice.core.files.Home;
import dev.sluice.core.files.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/**
 * A backup's zip file until it is whole. That may be outside the home, so a note in the backup's
 * scratch folder tells the next process where a killed one left it.
 */
record UnfinishedBackup(ScratchFolder scratch) implements AutoCloseable {
  private static final String DESTINATION = "destination";

  static ScratchFolder scratchIn(Home home) {
    removeAbandoned(home);
    return ScratchFolder.in(home.folder(""));
  }

  /** Also removes the scratch folders of killed restores. */
  static void removeAbandoned(Home home) {
    ScratchFolder.closeAbandoned(home.path(), left -> new UnfinishedBackup(left).close());
  }

  /** Where to write {@code file} until it is whole. */
  Path beside(Path file) throws IOException {
    Path folder = file.toAbsolutePath().resolveSibling("");
    Files.writeString(scratch.path().resolve(DESTINATION), folder.toString());
    return zipIn(folder);
  }

  @Override
  public void close() {
    try (scratch) {
      Files.deleteIfExists(zipIn(Path.of(Files.readString(scratch.path().resolve(DESTINATION)))));
    } catch (IOException | InvalidPathException noZip) {
      // A restore has no destination, and a backup's may be out of reach by now.
    }
  }

  private Path zipIn(Path folder) {
    return folder.resolve(scratch.path().getFileName() + ".zip");
  }
}
