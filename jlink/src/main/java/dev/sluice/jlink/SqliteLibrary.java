package dev.sluice.jlink;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Puts this platform's SQLite library into the image, so that the driver need not unpack it at each
 * start.
 */
final class SqliteLibrary {
  private SqliteLibrary() {}

  /**
   * The driver alone knows which of its libraries fits. Where it has none, it goes on looking at
   * run time.
   */
  static void unpackInto(Path folder) throws IOException {
    String name = org.sqlite.util.LibraryLoaderUtil.getNativeLibName();
    try (InputStream library =
        org.sqlite.JDBC.class.getResourceAsStream(
            org.sqlite.util.LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name)) {
      if (library != null) {
        Files.copy(library, folder.resolve(name));
      }
    }
  }
}
