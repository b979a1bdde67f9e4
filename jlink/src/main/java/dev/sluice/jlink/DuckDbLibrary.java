package dev.sluice.jlink;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * DuckDB's native library for one platform. The driver looks on the library path when it finds none
 * among its resources, and so need not unpack one at each start.
 */
record DuckDbLibrary(Platform platform) {
  static final String MODULE = "duckdb.jdbc";

  /** How the names of the libraries start among the driver's resources. */
  static final String PREFIX = "libduckdb_java.so_";

  /** The libraries that the driver brings. */
  static final List<DuckDbLibrary> ALL =
      List.of(
          new DuckDbLibrary(new Platform("linux", "x86_64")),
          new DuckDbLibrary(new Platform("linux", "aarch64")),
          new DuckDbLibrary(new Platform("macos", "aarch64")),
          new DuckDbLibrary(new Platform("windows", "x86_64")));

  String resource() {
    return PREFIX
        + platform.system()
        + "_"
        + platform.processor().replace("x86_64", "amd64").replace("aarch64", "arm64");
  }

  String fileName() {
    return platform.libraryFile("duckdb_java");
  }

  void unpackInto(Path image) throws IOException {
    platform.unpack("/" + resource(), image, fileName());
  }
}
