package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.files.UserHome;
import dev.sluice.core.saved.SecretCommand;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs a secret's command, with no shell and no input, and takes what it prints. */
final class SecretProgram {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(20);
  private static final int MAX_BYTES = 64 << 10;

  private SecretProgram() {}

  static String run(String command, Map<String, String> environment, Cancellation cancellation) {
    List<String> words =
        SecretCommand.words(command).stream()
            .map(
                word ->
                    word.startsWith("~/") ? UserHome.expand(word, environment).toString() : word)
            .toList();
    String name = words.getFirst();
    Process process = start(words, environment);
    var outcome = new CompletableFuture<String>();
    try (var _ = cancellation.onCancel(() -> outcome.cancel(false))) {
      Thread.ofPlatform()
          .daemon()
          .name("sluice-secret")
          .start(
              () -> {
                try {
                  outcome.complete(printedBy(process, name));
                } catch (IOException | RuntimeException e) {
                  outcome.completeExceptionally(e);
                }
              });
      return outcome.orTimeout(TIME_LIMIT.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (CompletionException | CancellationException stopped) {
      cancellation.check();
      throw switch (stopped.getCause()) {
        case SluiceException failure -> failure;
        case TimeoutException _ ->
            failed(name, "did not end within " + TIME_LIMIT.toSeconds() + " s");
        case null, default -> failed(name, "could not be read");
      };
    } finally {
      if (process.isAlive()) {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  /** Its error output is dropped, since it may hold the secret or the means to get it. */
  private static Process start(List<String> words, Map<String, String> environment) {
    var builder = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.DISCARD);
    Path home = UserHome.of(environment);
    builder.directory((Files.isDirectory(home) ? home : home.getRoot()).toFile());
    builder.environment().putAll(environment);
    builder.environment().keySet().removeIf(variable -> variable.startsWith("SLUICE_"));
    try {
      return builder.start();
    } catch (IOException e) {
      throw failed(words.getFirst(), "is not a program that this process can start")
          .hint("Give its full path. An MCP server's PATH is often shorter than a terminal's.");
    }
  }

  private static String printedBy(Process process, String name) throws IOException {
    process.getOutputStream().close();
    byte[] bytes;
    try (InputStream out = process.getInputStream()) {
      bytes = out.readNBytes(MAX_BYTES + 1);
    }
    if (bytes.length > MAX_BYTES) {
      throw failed(name, "printed more than 64 KiB");
    }
    int status = process.onExit().join().exitValue();
    String text = new String(bytes, UTF_8).replaceFirst("(?<![\\r\\n])[\\r\\n]++\\z", "");
    if (status != 0 || text.isEmpty()) {
      throw failed(name, status != 0 ? "ended with status " + status : "printed nothing");
    }
    return text;
  }

  private static SluiceException failed(String program, String how) {
    return SluiceException.connectionFailed(
            "The command that gives a secret, " + program + ", " + how + ".")
        .hint("The operator can run it in a terminal to see why. Its own login may have expired.");
  }
}
