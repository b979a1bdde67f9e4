package dev.sluice.ssh.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.Labelled;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.text.Shell;
import dev.sluice.ssh.model.RemoteCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Commands that outlive their call. All that is known about one is in a folder on its host: {@code
 * output}, the {@code session} that holds its processes and, once it has ended, {@code exit}.
 */
public final class Jobs {
  public static final Duration KEEP = Duration.ofDays(7);

  /** Records the exit code and keeps the first 256 MiB of output, in blocks of 512 bytes. */
  private static final String SUPERVISOR =
      """
      trap "" HUP
      { { rm -f "$1/stdin"; "${SHELL:-sh}" -c "$2" 2>&1; } <"$1/stdin"; echo $? >"$1/exit"; } |
      { trap "" XFSZ; ulimit -f 524288; cat >>"$1/output" || { : >"$1/full"; cat >/dev/null; }; }
      """;

  private static final String START =
      """
      job="$jobs/$id"
      (umask 077; mkdir -p "$job" && : >"$job/output" && cat >"$job/stdin") || exit
      [ $(wc -c <"$job/stdin") -eq "$bytes" ] || { echo "Its input was cut short." >&2; exit 1; }
      echo $$ >"$job/session"
      sh -c "$supervisor" sluice-job "$job" "$script" </dev/null >/dev/null 2>&1 &
      echo $! >"$job/pid"
      find "$jobs" -maxdepth 2 \\( -name exit -o -name cancelled \\) -mtime +%d 2>/dev/null |
        while IFS= read -r old; do rm -rf "${old%%/*}"; done
      """
          .formatted(KEEP.toDays());

  /** A process id alone proves nothing after a reboot, so the process must also name the job. */
  private static final String COMMON =
      """
      jobs="$HOME/.cache/sluice/jobs"
      alive() {
        read -r pid <"$jobs/$1/pid" || return
        if [ -d /proc/self ]; then grep -q "$1" "/proc/$pid/cmdline"; else ps -ww -o args= -p "$pid" | grep -q "$1"; fi
      } 2>/dev/null
      state() {
        if alive "$1"; then s=running; else s=lost; fi
        code=$(cat "$jobs/$1/exit" 2>/dev/null)
        if [ -e "$jobs/$1/cancelled" ]; then [ $s = running ] || s=cancelled; code=
        elif [ -n "$code" ]; then [ $s = lost ] || sleep 0.2; s=finished; fi
        [ -e "$jobs/$1/full" ] && full=1 || full=0
        printf 'sluice-job:%s:%s:%s:%s\\n' $s "$code" $full "$jobs/$1/output"
      }
      """;

  private static final String CANCEL =
      """
      if [ ! -e "$jobs/$id/exit" ] && alive "$id"; then
        : >"$jobs/$id/cancelled"; stop "$(cat "$jobs/$id/session")" 0.3
        while alive "$id"; do sleep 0.1; done
      fi
      state "$id"
      """;

  public enum Status implements Labelled {
    RUNNING,
    FINISHED,
    CANCELLED,
    /** It ended without leaving an exit code, as after a reboot, or its folder is gone. */
    LOST
  }

  /** {@code outputFull} says that later output was dropped. */
  public record State(
      Status status, @Nullable Integer exitCode, boolean outputFull, String outputPath) {}

  private final Commands commands;

  Jobs(Commands commands) {
    this.commands = commands;
  }

  public void start(Route route, String id, RemoteCommand command, Cancellation cancellation) {
    String script =
        COMMON
            + assign("id", id)
            + assign("supervisor", SUPERVISOR)
            + assign("script", command.script())
            + assign(
                "bytes",
                String.valueOf(requireNonNullElse(command.stdin(), "").getBytes(UTF_8).length))
            + START;
    commands.output(route, new Commands.Script(script, command.stdin(), true), cancellation);
  }

  public List<State> states(Route route, List<String> ids, Cancellation cancellation) {
    String script =
        COMMON + ids.stream().map(id -> "state " + Shell.quote(id)).collect(joining("\n"));
    return parse(
        commands.output(route, new Commands.Script(script, null, false), cancellation), ids.size());
  }

  public State cancel(Route route, String id, Cancellation cancellation) {
    String script = COMMON + Commands.STOP + assign("id", id) + CANCEL;
    return parse(commands.output(route, new Commands.Script(script, null, true), cancellation), 1)
        .getFirst();
  }

  private static String assign(String name, String value) {
    return name + "=" + Shell.quote(value) + "\n";
  }

  private static List<State> parse(String output, int expected) {
    var states = new ArrayList<State>();
    Matcher line = Pattern.compile("sluice-job:([a-z]+):(\\d*):([01]):(.*)").matcher(output);
    while (line.find()) {
      Status status = Status.valueOf(line.group(1).toUpperCase(Locale.ROOT));
      Integer exitCode = line.group(2).isEmpty() ? null : Integer.valueOf(line.group(2));
      states.add(new State(status, exitCode, line.group(3).equals("1"), line.group(4)));
    }
    if (states.size() != expected) {
      throw SluiceException.queryError(
          "The host runs no POSIX shell for this login, which jobs need.");
    }
    return states;
  }
}
