package dev.sluice.ssh.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs shell scripts on hosts, and stops those whose call has ended. */
public final class Commands {
  /**
   * A shell function that ends the session which sshd made for a command, with a signal that can be
   * caught before one that cannot. Some programs, such as timeout, leave its process group but not
   * the session.
   */
  static final String STOP =
      """
      signal() { kill -s "$2" -- "-$1"; pkill "-$2" -s "$1"; }
      stop() {
        signal "$1" TERM
        for _ in 1 2 3 4 5 6; do kill -s 0 -- "-$1" || break; sleep "$2"; done
        signal "$1" KILL
      } 2>/dev/null
      """;

  private static final Duration ANSWER_WAIT = Duration.ofMillis(700);
  private static final Duration STOP_WAIT = Duration.ofSeconds(4);
  private static final Duration PID_WAIT = Duration.ofSeconds(10);

  /**
   * A script and its input. If it {@code writes}, losing touch with it leaves its outcome unknown.
   */
  public record Script(String text, @Nullable String stdin, boolean writes) {}

  private final Links links;
  private final Set<Route> fishLogins = ConcurrentHashMap.newKeySet();

  Commands(Links links) {
    this.links = links;
  }

  /** Passes output on as it comes, on this thread. */
  public Exit run(
      Route route,
      Script script,
      OutputStream stdout,
      OutputStream stderr,
      Cancellation cancellation) {
    return links.use(
        route,
        cancellation,
        link -> {
          try (var _ = link.reserveSession(cancellation)) {
            return runOn(link, route, script, stdout, stderr, cancellation);
          }
        });
  }

  private Exit runOn(
      Link link,
      Route route,
      Script script,
      OutputStream stdout,
      OutputStream stderr,
      Cancellation cancellation) {
    boolean fish = fishLogins.contains(route);
    String text = forLoginShell(fish, PidFilter.ANNOUNCE + script.text());
    CommandChannel channel =
        link.openSession(() -> start(link, text, cancellation), opened -> opened, cancellation);
    var output = new PidFilter(stdout);
    var errors = new HeldErrors(stderr, output);
    try {
      feed(channel, script.stdin());
      drain(channel, output, errors, cancellation);
    } catch (RuntimeException ended) {
      RuntimeException failure = stopped(route, channel, output.pid(), script, ended);
      errors.release();
      throw failure;
    }
    if (!fish && channel.getExitStatus() != null && errors.fishRejectedTheCommand()) {
      fishLogins.add(route);
      return runOn(link, route, script, stdout, stderr, cancellation);
    }
    errors.release();
    if (output.pid() == 0) {
      fishLogins.remove(route);
    }
    return exitOf(link, channel, output.pid() != 0, script);
  }

  private static Exit exitOf(Link link, CommandChannel channel, boolean announced, Script script) {
    Integer status = channel.getExitStatus();
    if (status != null && status == 0 && !announced) {
      throw SluiceException.queryError(
              "The login "
                  + link.host.address()
                  + " reported success, but did not run the command as a shell would.")
          .hint(
              "Commands need sh, bash, zsh, ksh or fish as the login shell, and no forced command.");
    }
    if (status != null) {
      return new Exit(status, null);
    }
    if (channel.getExitSignal() != null) {
      return Exit.signalled(channel.getExitSignal());
    }
    String lost = "The link to " + link.host.address() + " was lost while the command ran";
    throw script.writes()
        ? unknown(lost)
        : SluiceException.connectionFailed(lost + ".").hint("The next call reconnects.");
  }

  /** Commands are judged as POSIX, so fish hands them to bash or sh. It quotes by other rules. */
  private static String forLoginShell(boolean fish, String script) {
    return fish
        ? "set -x SHELL (command -s bash; or command -s sh); exec $SHELL -c '"
            + script.replace("\\", "\\\\").replace("'", "\\'")
            + "'"
        : script;
  }

  /** What a script that only reads prints; nothing if the login runs no commands. */
  String outputIfAny(Route route, String script, Cancellation cancellation) {
    var stdout = new ByteArrayOutputStream();
    try {
      run(
          route,
          new Script(script, null, false),
          stdout,
          OutputStream.nullOutputStream(),
          cancellation);
    } catch (SluiceException failure) {
      failure.rethrowUnless(ErrorCode.QUERY_ERROR);
    }
    return stdout.toString(UTF_8);
  }

  /** The output of one of Sluice's own short scripts, which must succeed. */
  String output(Route route, Script script, Cancellation cancellation) {
    var stdout = new ByteArrayOutputStream();
    var stderr = new ByteArrayOutputStream();
    if (run(route, script, stdout, stderr, cancellation).code() != 0) {
      throw SluiceException.queryError("The host answered: " + stderr.toString(UTF_8).strip());
    }
    return stdout.toString(UTF_8);
  }

  /**
   * Once the command was sent, this returns even if the channel failed, so that nothing retries it.
   */
  private static CommandChannel start(Link link, String script, Cancellation cancellation)
      throws IOException {
    var channel = new CommandChannel(script);
    try {
      return link.open(channel, cancellation);
    } catch (IOException | RuntimeException e) {
      if (channel.wasSent()) {
        return channel;
      }
      throw e;
    }
  }

  /** Sends input from another thread, since a command may block on its output before it reads. */
  private static void feed(CommandChannel channel, @Nullable String stdin) {
    Supplier<Boolean> send =
        () -> {
          try (OutputStream in = channel.getInvertedIn()) {
            if (in != null && stdin != null) {
              in.write(stdin.getBytes(UTF_8));
            }
            return true;
          } catch (IOException | IllegalStateException notRead) {
            return false;
          }
        };
    var _ = stdin == null ? send.get() : Waits.inBackground(send);
  }

  private static void drain(
      CommandChannel channel, PidFilter stdout, OutputStream stderr, Cancellation cancellation) {
    try (var _ = cancellation.onCancel(channel::wake)) {
      for (var chunk = channel.take(); chunk.isPresent(); chunk = channel.take()) {
        if (chunk.get().isError()) {
          stderr.write(chunk.get().bytes());
        } else {
          stdout.write(chunk.get().bytes());
        }
      }
      stdout.release();
      if (channel.getExitStatus() == null || channel.isOpen()) {
        cancellation.check();
      }
    } catch (IOException e) {
      throw SluiceException.io("pass on the command's output", e);
    } catch (InterruptedException e) {
      throw SluiceException.interrupted(e);
    }
  }

  /**
   * Stops the command, waits to see it done if the host answers, and gives the failure to report.
   */
  private RuntimeException stopped(
      Route route, CommandChannel channel, long knownPid, Script script, RuntimeException why) {
    long since = System.nanoTime();
    links.probe(route);
    CompletableFuture<Boolean> stopping =
        links.cleanUp(
            limit -> stop(route, channel, knownPid != 0 ? knownPid : latePid(channel), limit));
    boolean stopped =
        within(ANSWER_WAIT, stopping)
            || (Client.heardSince(channel.getClientSession(), since)
                && within(STOP_WAIT, stopping));
    return stopped || !script.writes()
        ? why
        : unknown(why.getMessage() + " The host did not confirm that the command was stopped");
  }

  private static boolean within(Duration limit, CompletableFuture<Boolean> work) {
    return work.copy().completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  private void stop(Route route, CommandChannel channel, long pid, Cancellation limit) {
    try {
      if (pid <= 1) {
        throw new IllegalStateException("No shell announced itself");
      }
      kill(route, pid, limit);
    } finally {
      channel.close(false);
    }
  }

  /** Waits for the process id of a shell that had not yet printed it when its call ended. */
  private static long latePid(CommandChannel channel) {
    var filter = new PidFilter(OutputStream.nullOutputStream());
    CompletableFuture.delayedExecutor(PID_WAIT.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(channel::wake);
    long until = System.nanoTime() + PID_WAIT.toNanos();
    try {
      while (filter.pid() == 0 && channel.isOpen() && System.nanoTime() - until < 0) {
        filter.write(
            channel
                .take()
                .filter(chunk -> !chunk.isError())
                .map(CommandChannel.Chunk::bytes)
                .orElseGet(() -> new byte[0]));
      }
      return filter.pid();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void kill(Route route, long pid, Cancellation limit) {
    String script = forLoginShell(fishLogins.contains(route), STOP + "stop " + pid + " 0.05");
    try {
      kill(links.get(route, limit), script, limit);
    } catch (IOException noSessionToSpare) {
      Link own = links.dial(route);
      try {
        kill(own, script, limit);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        own.session.close(false);
      }
    }
  }

  private static void kill(Link link, String script, Cancellation limit) throws IOException {
    CommandChannel channel = link.open(new CommandChannel(script), limit);
    drain(
        channel,
        new PidFilter(OutputStream.nullOutputStream()),
        OutputStream.nullOutputStream(),
        limit);
    if (channel.getExitStatus() == null) {
      throw new IOException("The link was lost");
    }
  }

  private static SluiceException unknown(String what) {
    return new SluiceException(
            ErrorCode.OUTCOME_UNKNOWN, what + ", so it may have taken effect or still be running.")
        .hint("It is not repeated. Check the host before you run it again.");
  }
}
