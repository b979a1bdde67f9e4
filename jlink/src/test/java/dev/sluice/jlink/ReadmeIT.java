package dev.sluice.jlink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the commands that the README shows, in order, and holds its transcripts to what they print.
 */
@Timeout(300)
class ReadmeIT {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(sh|console)\n(.*?)^```");
  private static final String ANYTHING = "…";

  @TempDir Path folder;

  @Test
  void everyCommandWorksAsShown() throws IOException, InterruptedException {
    // The image has just been built, which is all that the checkout's launcher adds.
    Files.createSymbolicLink(
        Files.createDirectory(folder.resolve("launcher")).resolve("sluice"), Image.COMMAND);
    int transcribed = 0;
    for (MatchResult block :
        BLOCK.matcher(Files.readString(Path.of("../README.md"))).results().toList()) {
      if (block.group(1).equals("sh")) {
        // Maven is running this test, and nobody is here to type a password.
        String script =
            block
                .group(2)
                .replaceAll("(?m)^mvn .*", "")
                .replace("--password ", "--password as-typed-1 ");
        Image.Run run = shell(script);
        assertThat(run.status()).as(script + run.out()).isZero();
      } else {
        for (String exchange : block.group(2).substring(2).split("(?m)^\\$ ")) {
          String[] parts = exchange.split("(?<!\\\\)\n", 2);
          assertThat(shell(parts[0]).out().strip()).as(parts[0]).matches(pattern(parts[1].strip()));
          transcribed++;
        }
      }
    }
    assertThat(transcribed).isPositive();
  }

  private static String pattern(String shown) {
    return Stream.of(shown.split(ANYTHING, -1))
        .map(Pattern::quote)
        .collect(joining(".*?", "(?s)", ""));
  }

  private Image.Run shell(String script) throws IOException, InterruptedException {
    var image = new Image(folder);
    image.environment().put("PATH", folder.resolve("launcher") + ":/usr/bin:/bin");
    Process process =
        image
            .process()
            .command("sh", "-ec", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Image.Run(process.waitFor(), output, "");
  }
}
