import org.jspecify.annotations.NullMarked;

/** The SSH engine: one link for each host, with commands, files and tunnels over it. */
@NullMarked
module dev.sluice.ssh {
  requires transitive dev.sluice.core;
  requires io.github.javadiffutils;
  requires org.apache.sshd.osgi;
  requires org.apache.sshd.sftp;

  exports dev.sluice.ssh;
}
