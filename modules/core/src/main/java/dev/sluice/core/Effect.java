package dev.sluice.core;

/** What a planned call does, from the mildest to the gravest. */
public enum Effect implements Labelled {
  READ,
  ORGANIZE,
  WRITE,
  RISKY;

  public boolean exceeds(Effect other) {
    return compareTo(other) > 0;
  }

  public Effect orGraver(Effect other) {
    return exceeds(other) ? this : other;
  }
}
