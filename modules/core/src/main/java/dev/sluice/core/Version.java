package dev.sluice.core;

/** The release that is running. */
public final class Version {
  private Version() {}

  public static String current() {
    var descriptor = Version.class.getModule().getDescriptor();
    return descriptor == null ? "development" : descriptor.rawVersion().orElse("development");
  }
}
