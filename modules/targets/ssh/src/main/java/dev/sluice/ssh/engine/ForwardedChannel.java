package dev.sluice.ssh.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.net.Server;
import dev.sluice.core.net.StreamSocket;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.sshd.client.channel.ChannelDirectTcpip;
import org.apache.sshd.common.util.io.IoUtils;
import org.apache.sshd.common.util.net.SshdSocketAddress;

/** A channel that the SSH host has connected to a server on its own side. */
final class ForwardedChannel extends ChannelDirectTcpip {
  private ForwardedChannel(Server server) {
    super(
        new SshdSocketAddress(SshdSocketAddress.LOCALHOST_IPV4, 0),
        new SshdSocketAddress(server.host().replaceAll("[\\[\\]]", ""), server.port()));
  }

  static StreamSocket connect(Link link, Server server, Cancellation cancellation) {
    try {
      return link.open(new ForwardedChannel(server), cancellation).asSocket();
    } catch (IOException | IllegalStateException e) {
      if (!link.session.isOpen()) {
        throw new Link.Lost();
      }
      String why = requireNonNullElse(e.getCause(), e).getMessage();
      String message = link.host.address() + " could not reach " + server + ": " + why + ".";
      throw new SluiceException(ErrorCode.CONNECTION_FAILED, message, e)
          .hint(
              "Check the address as that host sees it, and that its sshd has AllowTcpForwarding.");
    }
  }

  /**
   * SSHD ends a channel's output only when it closes, and sshd waits for both sides to end first.
   */
  @Override
  public void handleEof() throws IOException {
    super.handleEof();
    IoUtils.closeQuietly(getOut());
  }

  private StreamSocket asSocket() {
    return new StreamSocket(getInvertedOut(), new Unbuffered(getInvertedIn()), this::hangUp);
  }

  /** Frees a reader at once. Telling the host may take as long as a stalled link lasts. */
  private void hangUp() {
    IoUtils.closeQuietly(getInvertedOut());
    if (isOpen()) {
      var _ = Waits.inBackground(() -> close(false));
    }
  }

  /** A socket sends what it is given, so its users need not flush. */
  private final class Unbuffered extends FilterOutputStream {
    Unbuffered(OutputStream channel) {
      super(channel);
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      out.flush();
    }

    @Override
    public void close() {
      hangUp();
    }
  }
}
