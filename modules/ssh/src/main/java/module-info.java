import org.jspecify.annotations.NullMarked;

/** The SSH engine. */
@NullMarked
module dev.sluice.ssh {
  requires transitive dev.sluice.core;
}
