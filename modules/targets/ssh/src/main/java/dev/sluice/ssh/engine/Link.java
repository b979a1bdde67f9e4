package dev.sluice.ssh.engine;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.ssh.model.SshHost;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.sshd.client.channel.ClientChannel;
import org.apache.sshd.client.future.OpenFuture;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.channel.exception.SshChannelOpenException;
import org.apache.sshd.common.session.ConnectionService;
import org.apache.sshd.common.session.helpers.AbstractConnectionService;
import org.apache.sshd.common.util.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/** One logged-in connection, which calls share. */
final class Link {
  /** OpenSSH allows ten sessions. One is left for idle SFTP, and one for stopping a command. */
  private static final int MAX_SESSIONS = 8;

  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration PAUSE = Duration.ofMillis(20);
  private static final int TRIES_WHEN_ALONE = 25;

  /** The link ended before anything was asked of the host, so a new one can take over. */
  static final class Lost extends RuntimeException {
    Lost() {
      super(null, null, false, false);
    }
  }

  /** Opens a session channel, or throws what the host answered. */
  interface Opener<T> {
    T open() throws IOException;
  }

  final ClientSession session;
  final SshHost host;
  private final Semaphore freeSessions = new Semaphore(MAX_SESSIONS);
  private final AtomicInteger open = new AtomicInteger();
  private final AtomicReference<@Nullable Sftp> idleSftp = new AtomicReference<>();
  private volatile long lastUsed = System.nanoTime();
  private volatile CompletableFuture<Boolean> answering = CompletableFuture.completedFuture(true);

  Link(ClientSession session, SshHost host) {
    this.session = session;
    this.host = host;
  }

  /** Waits for the outcome of a probe that is under way. */
  boolean isUsable(Cancellation cancellation) {
    lastUsed = System.nanoTime();
    return Waits.until(answering, cancellation) && session.isOpen();
  }

  boolean isIdleFor(Duration time) {
    return System.nanoTime() - lastUsed > time.toNanos()
        && session.getService(AbstractConnectionService.class).getChannels().size()
            <= (idleSftp.get() == null ? 0 : 1);
  }

  /** After a time-out, which may mean a slow command or a stalled link: closes a stalled one. */
  synchronized void probe() {
    if (answering.isDone()) {
      answering = Waits.inBackground(this::answers);
    }
  }

  private boolean answers() {
    long asked = System.nanoTime();
    var replied = new CompletableFuture<Boolean>();
    Buffer ping = session.createBuffer(SshConstants.SSH_MSG_GLOBAL_REQUEST);
    ping.putString("keepalive@openssh.com");
    ping.putBoolean(true);
    try {
      session.request(ping, "keepalive@openssh.com", null).addListener(_ -> replied.complete(true));
      replied.completeOnTimeout(false, PROBE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (IOException closed) {
      // Nothing will be heard.
    }
    boolean alive = Client.heardSince(session, asked);
    if (!alive) {
      session.close(true);
    }
    return alive;
  }

  /** Waits for a turn at one of the host's few sessions. */
  Cancellation.Registration reserveSession(Cancellation cancellation) {
    try {
      while (!freeSessions.tryAcquire(PAUSE.toMillis(), TimeUnit.MILLISECONDS)) {
        cancellation.check();
      }
    } catch (InterruptedException e) {
      throw SluiceException.interrupted(e);
    }
    return freeSessions::release;
  }

  /** Where the host allows fewer sessions than usual, waits until another has ended. */
  <T> T openSession(
      Opener<T> opener, Function<T, ClientChannel> channel, Cancellation cancellation) {
    int refusedAlone = 0;
    while (true) {
      try {
        T opened = opener.open();
        open.incrementAndGet();
        channel.apply(opened).addCloseFutureListener(_ -> open.decrementAndGet());
        return opened;
      } catch (IOException | IllegalStateException e) {
        if (!session.isOpen()) {
          throw new Lost();
        }
        refusedAlone = open.get() == 0 ? refusedAlone + 1 : 0;
        if (!isRefusal(e) || refusedAlone > TRIES_WHEN_ALONE) {
          throw new SluiceException(
              ErrorCode.CONNECTION_FAILED,
              host.address() + " opened no session: " + e.getMessage() + ".",
              e);
        }
        takeIdleSftp().ifPresent(Sftp::close);
        cancellation.sleep(PAUSE);
      }
    }
  }

  <C extends ClientChannel> C open(C channel, Cancellation cancellation) throws IOException {
    session.getService(ConnectionService.class).registerChannel(channel);
    OpenFuture opening = channel.open();

    try {
      Waits.until(Waits.done(opening), session, cancellation).verify();
      return channel;
    } catch (SluiceException cancelled) {
      channel.close(false);
      throw cancelled;
    }
  }

  Optional<Sftp> takeIdleSftp() {
    return Optional.ofNullable(idleSftp.getAndSet(null)).filter(Sftp::isOpen);
  }

  void keepIdle(Sftp sftp) {
    Optional.ofNullable(idleSftp.getAndSet(sftp)).ifPresent(Sftp::close);
  }

  private static boolean isRefusal(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof SshChannelOpenException || isRefusal(failure.getCause()));
  }
}
