package dev.sluice.jlink.bench;

import java.util.ArrayList;
import java.util.List;

/** The measurements of one contender. */
final class Samples {
  private final List<Double> values = new ArrayList<>();

  void add(double value) {
    values.add(value);
  }

  static double millisSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e6;
  }

  double median() {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}
