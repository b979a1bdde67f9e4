package dev.sluice.jlink;

import com.github.luben.zstd.util.ZstdVersion;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Zstandard's native library for one platform. Its jar has those of many, and would unpack one into
 * the temporary folder if it found none on the library path.
 */
record ZstdLibrary(Platform platform) {
  /** All of the libraries among the image's resources. */
  static final String RESOURCES = "/com.github.luben.zstd_jni/**/libzstd-jni-*";

  void unpackInto(Path image) throws IOException {
    String file = platform.libraryFile("zstd-jni-" + ZstdVersion.VERSION);
    String folder =
        switch (platform.system()) {
          case "macos" -> "/darwin/" + platform.processor();
          case "windows" -> "/win/" + platform.processor().replace("x86_64", "amd64");
          default -> "/linux/" + platform.processor().replace("x86_64", "amd64");
        };
    platform.unpack(folder + (platform.isWindows() ? "/lib" : "/") + file, image, file);
  }
}
