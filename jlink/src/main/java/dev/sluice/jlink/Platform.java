package dev.sluice.jlink;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/**
 * A system and its processor.
 *
 * @param system {@code linux}, {@code macos} or {@code windows}
 * @param processor as a JDK's {@code release} file names it: {@code x86_64} or {@code aarch64}
 */
record Platform(String system, String processor) {
  static Platform current() {
    String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    return new Platform(
        name.startsWith("mac") ? "macos" : name.replaceFirst(" .*", ""),
        System.getProperty("os.arch").replace("amd64", "x86_64"));
  }

  /** Its name in the names of packages. */
  String label() {
    return system + "-" + processor.replace("x86_64", "x64");
  }

  /** Node's name for the system, which MCP bundles use too. */
  String nodeSystem() {
    return system.replace("macos", "darwin").replace("windows", "win32");
  }

  String nodeProcessor() {
    return processor.replace("x86_64", "x64").replace("aarch64", "arm64");
  }

  boolean isWindows() {
    return system.equals("windows");
  }

  String libraryFile(String name) {
    return isWindows() ? name + ".dll" : "lib" + name + (system.equals("macos") ? ".dylib" : ".so");
  }

  /** Puts a native library from the class path beside the JDK's own. */
  void unpack(String resource, Path image, String fileName) throws IOException {
    try (InputStream library = Platform.class.getResourceAsStream(resource)) {
      if (library == null) {
        throw new IllegalStateException("There is no " + fileName + " for " + label());
      }
      Files.copy(library, image.resolve(isWindows() ? "bin" : "lib").resolve(fileName));
    }
  }
}
