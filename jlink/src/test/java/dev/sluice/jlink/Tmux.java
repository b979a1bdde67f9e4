package dev.sluice.jlink;

import dev.sluice.core.Ids;
import dev.sluice.testkit.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The image in a real terminal, on a tmux server of its own. */
public final class Tmux implements AutoCloseable {
  private final Path tmux = Programs.require("tmux", "tmux");
  private final Path socket;

  public Tmux(Image image, String... words) {
    this(image, Stream.concat(Stream.of(Image.COMMAND.toString()), Stream.of(words)).toList());
  }

  /** Another program, in the image's environment. */
  public static Tmux running(Image image, List<String> program) {
    return new Tmux(image, program);
  }

  private Tmux(Image image, List<String> program) {
    socket = image.home().resolveSibling("tmux" + Ids.next().substring(0, 4));
    var command =
        new ArrayList<Object>(
            List.of(
                "new-session",
                "-d",
                "-x",
                "160",
                "-y",
                "100",
                "env",
                "-i",
                "TERM=screen-256color"));
    image.environment().forEach((name, value) -> command.add(name + "=" + value));
    // The pane outlives the command, so that its last words can be read.
    command.addAll(
        List.of("sh", "-c", "trap : INT; \"$@\"; echo \"[exit $?]\"; exec sleep 600", "sh"));
    command.addAll(program);
    run(command.toArray());
  }

  /** Types text and presses Enter. */
  public Tmux enter(String text) {
    return type(text).press("Enter");
  }

  public Tmux type(String text) {
    run(
        "send-keys",
        "-l",
        "--",
        text.endsWith(";") ? text.substring(0, text.length() - 1) + "\\;" : text);
    return this;
  }

  public Tmux press(String key) {
    run("send-keys", key);
    return this;
  }

  public Tmux await(String text) {
    Programs.await(() -> "'" + text + "' in:\n" + screen(), () -> screen().contains(text));
    return this;
  }

  /** Waits until the last line on the screen ends with this text. */
  public Tmux awaitPrompt(String prompt) {
    Programs.await(
        () -> "the prompt '" + prompt + "' in:\n" + screen(),
        () -> screen().strip().endsWith(prompt));
    return this;
  }

  public String screen() {
    return run("capture-pane", "-p", "-J", "-S", "-");
  }

  /** The visible screen with its escape sequences. */
  public String colouredScreen() {
    return run("capture-pane", "-p", "-e");
  }

  @Override
  public void close() {
    run("kill-server");
  }

  private String run(Object... words) {
    return Programs.run(
        Stream.concat(Stream.of(tmux, "-u", "-f", "/dev/null", "-S", socket), Stream.of(words))
            .toArray());
  }
}
