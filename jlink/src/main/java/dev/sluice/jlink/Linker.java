package dev.sluice.jlink;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Links the image into {@code target/sluice}, and records its AOT caches anew. */
public final class Linker {
  /** The launcher, and the modules that are found only as services. */
  static final String ROOTS =
      "dev.sluice.launcher,org.slf4j.nop,jdk.unsupported,jdk.charsets,jdk.jfr,jdk.net";

  private final Path source;
  private final Path work;
  private final Path image;

  private Linker(Path module) {
    source = module.resolve("src/main");
    work = module.resolve("target/link");
    image = module.resolve("target/sluice");
  }

  /** The arguments are this Maven module's folder and its runtime class path. */
  public static void main(String[] args)
      throws IOException, InterruptedException, GeneralSecurityException {
    var linker = new Linker(Path.of(args[0]));
    linker.link(
        Stream.of(args[1].split(File.pathSeparator))
            .filter(entry -> entry.endsWith(".jar"))
            .map(Path::of)
            .toList());
    linker.addLaunchers();
    linker.preferCiphers();
    SqliteLibrary.unpackInto(linker.image.resolve("lib"));
    new DuckDbLibrary(Platform.current()).unpackInto(linker.image);
    new ZstdLibrary(Platform.current()).unpackInto(linker.image);
    new StartupCaches(
            List.of(linker.image.resolve("bin/java").toString()),
            linker.source.resolve("training.options"),
            linker.work)
        .recordInto(linker.image.resolve("lib"));
  }

  private void link(List<Path> jars) throws IOException {
    delete(image);
    delete(work);
    var descriptors = new Descriptors(source.resolve("modules"), Files.createDirectories(work));
    var modulePath = new StringJoiner(File.pathSeparator);
    for (Path jar : jars) {
      modulePath.add(descriptors.asModule(jar).toString());
    }
    String options =
        Files.readAllLines(source.resolve("jvm.options")).stream()
            .filter(line -> line.startsWith("-"))
            .collect(joining(" "));
    int status =
        ToolProvider.findFirst("jlink")
            .orElseThrow()
            .run(
                System.out,
                System.err,
                "--module-path",
                modulePath.toString(),
                "--add-modules",
                ROOTS,
                "--output",
                image.toString(),
                "--add-options=" + options,
                "--exclude-resources=/%s/%s*,%s"
                    .formatted(DuckDbLibrary.MODULE, DuckDbLibrary.PREFIX, ZstdLibrary.RESOURCES),
                "--no-header-files",
                "--no-man-pages",
                "--ignore-signing-information");
    if (status != 0) {
      throw new IllegalStateException("jlink failed");
    }
  }

  private void addLaunchers() throws IOException {
    Path extras = source.resolve("image");
    try (Stream<Path> files = Files.walk(extras)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = image.resolve(extras.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }

  /** Providers load in order until one has the algorithm, and every start needs SunJCE's. */
  private void preferCiphers() throws IOException {
    Path file = image.resolve("conf/security/java.security");
    Matcher entries =
        Pattern.compile("(?m)^(security\\.provider\\.\\d+=)(\\w+)").matcher(Files.readString(file));
    List<String> names = entries.results().map(entry -> entry.group(2)).toList();
    Iterator<String> reordered =
        Stream.concat(Stream.of("SUN", "SunJCE"), names.stream()).distinct().iterator();
    Files.writeString(file, entries.replaceAll(entry -> "$1" + reordered.next()));
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
