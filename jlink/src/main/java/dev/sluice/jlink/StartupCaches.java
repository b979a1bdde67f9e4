package dev.sluice.jlink;

import dev.sluice.core.files.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * Records the AOT caches: at each link for the image, and on first use for the portable archive. A
 * cache of another build could run that build's code, so none is ever reused.
 *
 * @param java the start of a command that runs a JVM with Sluice's modules
 * @param work a folder on the same file system as the caches
 */
public record StartupCaches(List<String> java, Path trainingOptions, Path work) {
  /** Records the caches of the portable archive that is running. */
  public static void main(String[] args)
      throws IOException, InterruptedException, GeneralSecurityException {
    Path caches = Installation.caches();
    Path work = Files.createTempDirectory(caches, "work");
    try {
      new StartupCaches(
              Installation.java(), Installation.folder().resolve("lib/training.options"), work)
          .recordInto(caches);
    } finally {
      FileUtils.deleteDirectory(work.toFile());
    }
  }

  /**
   * A JVM loads every class of its cache as it starts, so each kind of process has its own. That of
   * commands comes last, and shows that all are there.
   */
  void recordInto(Path folder) throws IOException, InterruptedException, GeneralSecurityException {
    record(
        folder.resolve("engine.aot"),
        List.of(
            "-m",
            "dev.sluice.sql/dev.sluice.sql.isolation.EngineTraining",
            work.toString(),
            "SQLITE",
            "DUCKDB"));
    try (var postgres = new PostgresStandIn();
        var ssh = new SshStandIn(work)) {
      // A method is compiled early only once all that it met in training has been initialised. So
      // the server's home is set up by another process.
      run(training("home", postgres.url()));
      train(folder, "server", postgres.url());
      train(folder, "ssh", String.valueOf(ssh.port()));
      train(folder, "command", postgres.url());
    }
  }

  private void train(Path folder, String kind, String target)
      throws IOException, InterruptedException {
    record(folder.resolve(kind + ".aot"), training(kind, target));
  }

  private List<String> training(String kind, String target) {
    return List.of(
        "-m", "dev.sluice.launcher/dev.sluice.launcher.Training", kind, work.toString(), target);
  }

  /** The cache is moved into place whole, since another process may start at any time. */
  private void record(Path cache, List<String> arguments) throws IOException, InterruptedException {
    Path recorded = work.resolve("recorded.aot");
    var recording =
        new ArrayList<>(List.of("@" + trainingOptions, "-XX:AOTCacheOutput=" + recorded));
    recording.addAll(arguments);
    String printed = run(recording);
    if (Files.notExists(recorded)) {
      throw new IllegalStateException("The training run left no cache:\n" + printed);
    }
    Files.move(recorded, cache, StandardCopyOption.ATOMIC_MOVE);
  }

  private String run(List<String> arguments) throws IOException, InterruptedException {
    Path log = work.resolve("training.log");
    var command = new ArrayList<>(java);
    command.addAll(arguments);
    Process training =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    if (training.waitFor() != 0) {
      throw new IllegalStateException("The training run failed:\n" + Files.readString(log));
    }
    return Files.readString(log);
  }
}
