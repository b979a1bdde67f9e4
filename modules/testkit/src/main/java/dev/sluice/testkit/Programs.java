package dev.sluice.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.text.TextFiles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Finds and runs the installed programs that tests start their servers from. */
public final class Programs {
  public static final boolean ROOT = System.getProperty("user.name").equals("root");

  /** The zone of the machine, as MySQL and MariaDB see it: far from UTC, and with summer time. */
  static final String SERVER_ZONE = "Pacific/Auckland";

  /** Where .ci/run installs what comes from conda-forge, each package in a folder of its own. */
  private static final Path CONDA_FORGE = Path.of("/opt/sluice-test");

  private Programs() {}

  /** The program's path. Where it is missing the test is skipped, or fails if CI is true. */
  public static Path require(String name, String debianPackage, Path... alsoIn) {
    var folders = new ArrayList<>(List.of(alsoIn));
    Stream.of((System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator))
        .map(Path::of)
        .forEach(folders::add);
    Optional<Path> found =
        folders.stream()
            .map(folder -> folder.resolve(name))
            .filter(Files::isExecutable)
            .findFirst();
    return found.orElseGet(
        () -> missing(name + " is not installed (Debian package " + debianPackage + ")"));
  }

  /** As {@link #require}, for a program in one of the installations from conda-forge. */
  public static Path fromCondaForge(String installation, String name) {
    Path program = CONDA_FORGE.resolve(installation, "bin", name);
    return Files.isExecutable(program)
        ? program
        : missing(program + " is not installed (.ci/run takes it from conda-forge)");
  }

  private static Path missing(String notice) {
    if ("true".equals(System.getenv("CI"))) {
      throw new AssertionError(notice);
    }
    System.err.println("NOTICE: skipping a test: " + notice);
    return Assumptions.abort(notice);
  }

  /** Starts a server in {@link #SERVER_ZONE}, with all its output in a file. */
  static Process start(List<String> command, Path log) {
    var server = new ProcessBuilder(command);
    server.environment().put("TZ", SERVER_ZONE);
    try {
      return server.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until a server's log holds the text. */
  static void awaitLine(Path log, String text) {
    await(() -> log + ": " + TextFiles.read(log), () -> TextFiles.read(log).contains(text));
  }

  static Path write(Path file, String text, OpenOption... options) {
    try {
      return Files.writeString(file, text, options);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static int freePort() {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command to its end and returns what it printed. A failure fails the test. */
  public static String run(Object... command) {
    try {
      Process process =
          new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
              .directory(new File(System.getProperty("java.io.tmpdir")))
              .redirectErrorStream(true)
              .start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new AssertionError(List.of(command) + " failed:\n" + output);
      }
      return output;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A new folder that is removed when the tests end, after {@code beforeRemoval} has run. */
  public static Path scratchFolder(String prefix, Runnable beforeRemoval) {
    try {
      Path folder = Files.createTempDirectory("sluice-" + prefix);
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    beforeRemoval.run();
                    run("rm", "-rf", folder);
                  }));
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A number from Linux's status of a process, such as {@code VmRSS} (in KiB) or {@code Threads}.
   */
  public static long status(Process process, String field) {
    return TextFiles.read(Path.of("/proc/" + process.pid() + "/status"))
        .lines()
        .filter(line -> line.startsWith(field + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .findFirst()
        .orElseThrow();
  }

  /** Waits until the condition holds, and fails the test if it never does. */
  public static void await(Supplier<String> what, BooleanSupplier condition) {
    Instant limit = Instant.now().plusSeconds(60);
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(limit)) {
        throw new AssertionError("Waited in vain for " + what.get());
      }
      LockSupport.parkNanos(20_000_000);
    }
  }
}
