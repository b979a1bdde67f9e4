package dev.sluice.core;

/** How much a workspace permits. After {@link #AUTO}, each is stricter than the one before. */
public enum Policy implements Labelled {
  AUTO,
  FULL_ACCESS,
  GUARDED,
  SUPERVISED,
  READ_ONLY,
  DISABLED
}
