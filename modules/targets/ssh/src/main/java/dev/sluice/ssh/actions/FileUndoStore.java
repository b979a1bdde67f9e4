package dev.sluice.ssh.actions;

import dev.sluice.core.Ids;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.files.ExpiringFolder;
import dev.sluice.core.files.StagedFile;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.text.Names;
import dev.sluice.ssh.model.FileUndo;
import dev.sluice.ssh.model.SshConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps what remote files held before Sluice changed them, encrypted, in the home. */
record FileUndoStore(Call call) {
  private static final Duration KEEP = Duration.ofDays(7);
  private static final long MAX_TOTAL_BYTES = 1L << 30;

  String keep(
      Saved<SshConnection> connection,
      String path,
      Optional<byte[]> before,
      @Nullable String leftAs) {
    String id = Ids.next();
    if (before.isPresent()) {
      new ExpiringFolder(folder(), KEEP, Integer.MAX_VALUE, MAX_TOTAL_BYTES)
          .sweep(call.clock().instant());
      StagedFile.write(
          folder().resolve(id),
          call.encrypt(before.get()),
          "keep the previous content, so nothing was written");
    }
    String address = connection.value().address();
    String owner = call.caller().principal();
    var undo =
        new FileUndo(id, connection.name(), address, path, before.isPresent(), leftAs, owner);
    call.keepChangeRecord(id, undo, KEEP);
    return id;
  }

  FileUndo find(String id) {
    return call.entries(entries -> entries.find(FileUndo.class, id)).orElseThrow(() -> missing(id));
  }

  byte[] content(FileUndo undo) {
    try {
      return call.decrypt(Files.readAllBytes(folder().resolve(undo.id())));
    } catch (NoSuchFileException e) {
      throw missing(undo.id());
    } catch (IOException e) {
      throw SluiceException.io("read the previous content", e);
    }
  }

  private Path folder() {
    return call.home().folder("ssh-undo");
  }

  private static SluiceException missing(String id) {
    return SluiceException.notFound(
        "There is no undo '"
            + Names.abbreviate(id)
            + "' in this workspace. Previous contents are kept for 7 days and up to 1 GiB, in the home that made the change.");
  }
}
