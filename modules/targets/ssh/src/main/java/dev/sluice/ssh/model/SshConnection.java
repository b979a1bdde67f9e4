package dev.sluice.ssh.model;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.TunnelHost;
import dev.sluice.core.saved.Visibility;
import java.util.List;
import java.util.stream.Stream;

/**
 * A saved way to an SSH host.
 *
 * @param jumps the hosts on the way, nearest first
 */
@Stored(id = "ssh_connection", label = "SSH connection", visibility = Visibility.WORKSPACE)
public record SshConnection(SshHost host, List<SshHost> jumps, boolean readOnly)
    implements TunnelHost {
  /** The jump hosts, then the host itself. */
  public List<SshHost> route() {
    return Stream.concat(jumps.stream(), Stream.of(host)).toList();
  }

  /** Who logs in where, and by which way. */
  public String address() {
    return route().stream().map(SshHost::address).collect(joining(" > "));
  }

  public SshConnection replacingJump(SshHost old, SshHost changed) {
    return new SshConnection(
        host, jumps.stream().map(hop -> hop.equals(old) ? changed : hop).toList(), readOnly);
  }

  public boolean borrowsFromOperator() {
    return !jumps.isEmpty() || host.login().borrowsFromOperator();
  }

  @Override
  public String area() {
    return "ssh";
  }

  @Override
  public ObjectNode describe() {
    return Json.sparse(
        Json.object()
            .put("host", host.name())
            .put("port", host.port())
            .put("username", host.username())
            .<ObjectNode>set("jumps", Json.strings(jumps.stream().map(SshHost::address).toList()))
            .put("readOnly", readOnly));
  }

  @Override
  public List<Endpoint> endpoints() {
    return List.of(new Endpoint(host.name(), host.port(), ""));
  }

  @Override
  public boolean restricted() {
    return readOnly;
  }
}
