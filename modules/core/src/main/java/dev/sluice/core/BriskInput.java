package dev.sluice.core;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Input that polls for a moment before it sleeps, while the other side has been answering within
 * that moment. Falling asleep and being woken takes a fifth of such an exchange. After a slow
 * answer it sleeps at once, so waiting for a person, a model or a far server costs nothing.
 */
public final class BriskInput extends FilterInputStream {
  private static final long MOMENT_NANOS = 250_000;

  private boolean brisk;

  public BriskInput(InputStream in) {
    super(in);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    long start = System.nanoTime();
    while (brisk && in.available() == 0 && System.nanoTime() - start < MOMENT_NANOS) {
      letOthersRun();
    }
    int count = in.read(buffer, offset, length);
    brisk = System.nanoTime() - start < MOMENT_NANOS;
    return count;
  }

  @SuppressWarnings("ThreadPriorityCheck") // The other side may be waiting for this very core.
  private static void letOthersRun() {
    Thread.yield();
  }
}
