import org.jspecify.annotations.NullMarked;

/** Reads text as data: imported files, logs and the manual. */
@NullMarked
open module dev.sluice.data {
  requires transitive dev.sluice.core;
  requires de.siegmar.fastcsv;

  exports dev.sluice.data.file;
  exports dev.sluice.data.log;
  exports dev.sluice.data.manual;
}
