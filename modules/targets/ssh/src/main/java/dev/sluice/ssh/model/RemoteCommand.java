package dev.sluice.ssh.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.core.text.Shell;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A shell command, with a folder, variables and input that stay text whatever they hold. */
public record RemoteCommand(
    String text, @Nullable String cwd, SortedMap<String, String> env, @Nullable String stdin) {
  /** Linux passes no argument of 128 KiB or more, and the shell gets the command as one. */
  public static final int MAX_BYTES = 100_000;

  public static final int MAX_STDIN_CHARS = 16 << 20;

  public RemoteCommand {
    if (text.isBlank() || text.indexOf('\0') >= 0) {
      throw SluiceException.badParams("The command is empty or holds a NUL character.");
    }
    for (String name : env.keySet()) {
      if (!name.matches("[A-Za-z_]\\w*")) {
        throw SluiceException.badParams(
            "'" + Names.abbreviate(name) + "' cannot name an environment variable.");
      }
    }
    if (script(text, cwd, env).getBytes(UTF_8).length > MAX_BYTES) {
      throw SluiceException.tooLarge("A command, with its cwd and env, is at most 100,000 bytes.")
          .hint("Pass data as stdin, or write it with ssh_write_file.");
    }
    if (stdin != null && stdin.length() > MAX_STDIN_CHARS) {
      throw SluiceException.tooLarge("stdin is at most 16 MiB.").hint("Use ssh_upload.");
    }
  }

  public static RemoteCommand of(String text) {
    return of(text, null, null, null);
  }

  public static RemoteCommand of(
      String text,
      @Nullable String cwd,
      @Nullable Map<String, String> env,
      @Nullable String stdin) {
    return new RemoteCommand(text, cwd, env == null ? new TreeMap<>() : new TreeMap<>(env), stdin);
  }

  /** What the remote shell is given. */
  public String script() {
    return script(text, cwd, env);
  }

  private static String script(String text, @Nullable String cwd, Map<String, String> env) {
    var script = new StringBuilder(cwd == null ? "" : "cd " + Shell.path(cwd) + " || exit; ");
    env.forEach((name, value) -> script.append("export " + name + "=" + Shell.quote(value) + "; "));
    return script.append(text).toString();
  }
}
