import org.jspecify.annotations.NullMarked;

/** The tool declarations, a package for each area. They plan, and can reach no engine. */
@NullMarked
open module dev.sluice.tools {
  requires transitive dev.sluice.core;

  exports dev.sluice.tools;
}
