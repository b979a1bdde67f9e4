import org.jspecify.annotations.NullMarked;

/** Pure functions that classify, decide, fingerprint and mask. */
@NullMarked
module dev.sluice.policy {
  requires transitive dev.sluice.core;

  exports dev.sluice.policy;
  exports dev.sluice.policy.command;
  exports dev.sluice.policy.http;
  exports dev.sluice.policy.mask;
  exports dev.sluice.policy.sql;
}
