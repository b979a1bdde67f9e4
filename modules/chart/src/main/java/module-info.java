import org.jspecify.annotations.NullMarked;

/** Draws charts. */
@NullMarked
module dev.sluice.chart {
  requires transitive dev.sluice.core;
}
