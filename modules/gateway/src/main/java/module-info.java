import org.jspecify.annotations.NullMarked;

/** The pipeline that every call passes, and the only holder of engines. */
@NullMarked
open module dev.sluice.gateway {
  requires transitive dev.sluice.core;
  requires transitive dev.sluice.store;
  requires dev.sluice.chart;
  requires dev.sluice.data;
  requires dev.sluice.http;
  requires dev.sluice.policy;
  requires dev.sluice.sql;
  requires dev.sluice.ssh;

  exports dev.sluice.gateway;
}
