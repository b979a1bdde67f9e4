import org.jspecify.annotations.NullMarked;

/** The HTTP engine. */
@NullMarked
module dev.sluice.http {
  requires transitive dev.sluice.core;
}
