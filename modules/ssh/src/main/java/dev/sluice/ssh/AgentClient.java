package dev.sluice.ssh;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.apache.sshd.agent.common.AbstractAgentProxy;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;

/** Talks to ssh-agent over the JDK's Unix sockets; SSHD's own client needs a native library. */
final class AgentClient extends AbstractAgentProxy {
  private static final int MAX_REPLY_BYTES = 256 << 10;
  private final SocketChannel socket;

  AgentClient(Path path) throws IOException {
    super(null);
    socket = SocketChannel.open(UnixDomainSocketAddress.of(path));
  }

  @Override
  protected synchronized Buffer request(Buffer message) throws IOException {
    Channels.newOutputStream(socket).write(message.array(), message.rpos(), message.available());
    var in = new DataInputStream(Channels.newInputStream(socket));
    return new ByteArrayBuffer(in.readNBytes(Math.clamp(in.readInt(), 0, MAX_REPLY_BYTES)));
  }

  @Override
  public boolean isOpen() {
    return socket.isOpen();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
