package dev.sluice.core.files;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.SluiceException;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;

/**
 * A file that is written under a temporary name beside its target and then renamed, so that nobody
 * sees half of it. Only its owner can read it. Closing removes it if it was not renamed.
 */
public record StagedFile(Path path, Path target) implements AutoCloseable {

  public static StagedFile beside(Path target) throws IOException {
    return in(target.toAbsolutePath().resolveSibling(""), target);
  }

  /** {@code folder} must be on the target's file system. */
  public static StagedFile in(Path folder, Path target) throws IOException {
    return new StagedFile(Files.createTempFile(folder, ".staged", ""), target);
  }

  /** Whether this names a staged file, a {@link ScratchFolder} or its lock. */
  public static boolean isUnfinished(String name) {
    return name.startsWith(".staged") && name.matches("\\.staged\\p{XDigit}+(\\.\\w+)?");
  }

  /** Removes the staged files that killed processes left in a folder. */
  public static void removeOlderThan(Instant time, Path folder) {
    for (File file : requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      if (isUnfinished(file.getName()) && file.lastModified() < time.toEpochMilli()) {
        var _ = file.delete();
      }
    }
  }

  /** Replaces a file all at once and durably. */
  public static void write(Path target, byte[] content) throws IOException {
    try (StagedFile staged = beside(target)) {
      Files.write(staged.path, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      staged.replaceTarget();
    }
    syncFolder(target.toAbsolutePath().resolveSibling(""));
  }

  /** The same, for a caller who only reports a failure. {@code triedTo} completes "Could not …". */
  public static void write(Path target, byte[] content, String triedTo) {
    try {
      write(target, content);
    } catch (IOException e) {
      throw SluiceException.io(triedTo, e);
    }
  }

  /** The new name is part of the folder, and would otherwise be lost in a power cut. */
  private static void syncFolder(Path folder) {
    try (FileChannel channel = FileChannel.open(folder)) {
      channel.force(true);
    } catch (IOException unsupported) {
      // Windows and some network file systems cannot do this for a folder.
    }
  }

  public void replaceTarget() throws IOException {
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Throws {@link java.nio.file.FileAlreadyExistsException} if the target exists. */
  public void createTarget() throws IOException {
    Files.move(path, target);
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }
}
