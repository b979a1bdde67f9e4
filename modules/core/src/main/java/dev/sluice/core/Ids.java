package dev.sluice.core;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Identifiers that cannot be guessed. */
public final class Ids {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Ids() {}

  public static String next() {
    return HexFormat.of().formatHex(randomBytes(8));
  }

  public static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
