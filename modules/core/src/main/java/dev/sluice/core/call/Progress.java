package dev.sluice.core.call;

/** Hears how far long work has come. */
@FunctionalInterface
public interface Progress {
  Progress NONE = (_, _, _) -> {};

  /** {@code done} only grows; {@code total} is 0 when it is not known. */
  void report(long done, long total, String message);
}
