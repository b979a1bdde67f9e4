package dev.sluice.gateway.ssh;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.ssh.SshOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;
import java.net.InetSocketAddress;

/** Binds these operations to what runs them. */
public final class SshActions {
  public SshActions(Services services, Actions actions) {}

  public Action<?> bind(SshOperation<?> operation, Call call) {
    throw new IllegalArgumentException("No tool plans " + operation);
  }

  /**
   * A loopback address that leads to {@code host:port} through the saved SSH connection {@code
   * via}.
   */
  public InetSocketAddress forward(Call call, String via, String host, int port) {
    throw new SluiceException(ErrorCode.NOT_FOUND, "Unknown SSH connection '" + via + "'.");
  }

  public void close() {}
}
