package dev.sluice.jlink;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;

/**
 * The archive for any system with a JDK: the image's modules as jars, launchers that find the JDK,
 * and what {@link StartupCaches} needs to run on first use.
 *
 * @param jars the jars that the image was linked from, by the names of their modules
 */
record PortableArchive(Path module, Map<String, Path> jars) {
  private static final List<String> FOLDERS_OF_THE_IMAGE =
      List.of("docs", "legal/libraries", "plugins", "share");
  private static final List<String> FILES_OF_THE_IMAGE =
      List.of(
          "LICENSE",
          "README.md",
          "THIRD-PARTY-LICENSES.txt",
          "lib/server.options",
          "lib/batch.options");

  void write(String prefix, Path archive) throws IOException {
    Path folder = module.resolve("target/portable");
    FileUtils.deleteDirectory(folder.toFile());
    addLaunchers(folder);
    Path image = module.resolve("target/sluice");
    for (String name : FOLDERS_OF_THE_IMAGE) {
      FileUtils.copyDirectory(image.resolve(name).toFile(), folder.resolve(name).toFile());
    }
    for (String name : FILES_OF_THE_IMAGE) {
      Files.copy(image.resolve(name), folder.resolve(name));
    }
    Path modules = Files.createDirectory(folder.resolve("lib/modules"));
    var descriptors = new Descriptors(module.resolve("src/main/modules"), modules);
    for (Path jar : jars.values()) {
      if (descriptors.asModule(jar).equals(jar)) {
        Files.copy(jar, modules.resolve(jar.getFileName()));
      }
    }
    try (ZipArchiveOutputStream zip = Archives.newZip(archive)) {
      Path duckDb = requireNonNull(jars.get(DuckDbLibrary.MODULE));
      moveLibraries(modules.resolve(duckDb.getFileName()), zip, prefix + "lib/native/");
      Archives.addFolder(zip, folder, prefix);
    }
  }

  private void addLaunchers(Path folder) throws IOException {
    Path source = module.resolve("src/main");
    PathUtils.copyDirectory(source.resolve("portable"), folder, COPY_ATTRIBUTES);
    Path lib = Files.createDirectory(folder.resolve("lib"));
    // The launchers keep each build's caches apart by this.
    Files.writeString(lib.resolve("build"), UUID.randomUUID() + "\n");
    // The JVM's notes about a cache that is missing or does not fit are left to doctor.
    Files.writeString(
        lib.resolve("portable.options"),
        Files.readString(source.resolve("jvm.options"))
            + "\n-Xlog:aot*=off,cds*=off:stderr\n--add-modules="
            + Linker.ROOTS
            + "\n");
    Files.copy(source.resolve("training.options"), lib.resolve("training.options"));
    PathUtils.copyDirectory(module.resolve("target/classes"), lib.resolve("training"));
  }

  /** Moves DuckDB's libraries from its jar into the archive, without compressing them again. */
  private static void moveLibraries(Path jar, ZipArchiveOutputStream zip, String prefix)
      throws IOException {
    Path classes = jar.resolveSibling("classes.tmp");
    try (ZipFile whole = ZipFile.builder().setPath(jar).get();
        ZipArchiveOutputStream rest = Archives.newZip(classes)) {
      whole.copyRawEntries(rest, entry -> !entry.getName().startsWith(DuckDbLibrary.PREFIX));
      for (DuckDbLibrary library : DuckDbLibrary.ALL) {
        ZipArchiveEntry packed = requireNonNull(whole.getEntry(library.resource()));
        var moved =
            new ZipArchiveEntry(prefix + library.platform().processor() + "/" + library.fileName());
        moved.setMethod(packed.getMethod());
        moved.setSize(packed.getSize());
        moved.setCompressedSize(packed.getCompressedSize());
        moved.setCrc(packed.getCrc());
        moved.setUnixMode(UnixStat.FILE_FLAG | 0755);
        zip.addRawArchiveEntry(moved, whole.getRawInputStream(packed));
      }
    }
    Files.move(classes, jar, REPLACE_EXISTING);
  }
}
