package dev.sluice.core.files;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Ids;
import dev.sluice.core.SluiceException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * A folder for temporary files. Its process holds a lock beside it, so the next one that is made in
 * the same place can remove what a killed process left.
 */
public record ScratchFolder(Path path, ProcessLock lock) implements AutoCloseable {
  private static final Pattern NAME = Pattern.compile("\\.staged\\p{XDigit}{16}");

  /** {@code parent} must exist. */
  public static ScratchFolder in(Path parent) {
    removeAbandoned(parent);
    Path path = parent.resolve(".staged" + Ids.next());
    ProcessLock lock = ProcessLock.tryTake(lockOf(path)).orElseThrow();
    try {
      return new ScratchFolder(Files.createDirectory(path), lock);
    } catch (IOException e) {
      lock.closeAndDelete();
      throw SluiceException.io("make a folder in " + parent, e);
    }
  }

  public static void removeAbandoned(Path parent) {
    closeAbandoned(parent, ScratchFolder::close);
  }

  /** Hands each folder that a killed process left to {@code closer}, which must close it. */
  public static void closeAbandoned(Path parent, Consumer<ScratchFolder> closer) {
    for (String name : requireNonNullElse(parent.toFile().list(), new String[0])) {
      Path path = parent.resolve(name);
      if (NAME.matcher(name).matches() && Files.isDirectory(path)) {
        ProcessLock.tryTake(lockOf(path))
            .map(free -> new ScratchFolder(path, free))
            .ifPresent(closer);
      }
    }
  }

  /** Deletes as much as it can of a file, or of a folder and its content. It follows no link. */
  public static void delete(Path path) {
    if (!Files.isSymbolicLink(path)) {
      for (File child : requireNonNullElse(path.toFile().listFiles(), new File[0])) {
        delete(child.toPath());
      }
    }
    var _ = path.toFile().delete();
  }

  @Override
  public void close() {
    delete(path);
    lock.closeAndDelete();
  }

  private static Path lockOf(Path path) {
    return path.resolveSibling(path.getFileName() + ".lock");
  }
}
