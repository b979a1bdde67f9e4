package dev.sluice.core;

/** What a workspace's targets are, which sets its policy under {@link Policy#AUTO}. */
public enum EnvironmentType implements Labelled {
  DEV(Policy.FULL_ACCESS),
  TEST(Policy.GUARDED),
  PROD(Policy.READ_ONLY);

  private final Policy automatic;

  EnvironmentType(Policy automatic) {
    this.automatic = automatic;
  }

  public Policy automaticPolicy() {
    return automatic;
  }
}
