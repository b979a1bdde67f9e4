package dev.sluice.ssh.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.testkit.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Scanner;
import java.util.function.Consumer;

/** This machine as a host, with one awk or another and a zone of the test's choosing. */
record LocalHost(String awk, String zone) implements LogHost {
  static final LocalHost PLAIN = new LocalHost("mawk", "UTC");

  @Override
  public String name() {
    return "here";
  }

  @Override
  public String run(String script, Consumer<String> lines) {
    try {
      var shell = new ProcessBuilder("sh", "-s");
      shell.environment().put("TZ", zone);
      Process process = shell.start();
      try (OutputStream in = process.getOutputStream()) {
        in.write(
            script
                .replace("command -v mawk || command -v awk", "echo " + Programs.require(awk, awk))
                .getBytes(UTF_8));
      }
      new Scanner(process.getInputStream(), UTF_8).useDelimiter("\n").forEachRemaining(lines);
      return new String(process.getErrorStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void requireReadable(String path) {}
}
