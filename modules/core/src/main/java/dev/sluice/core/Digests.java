package dev.sluice.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** SHA-256, plain and keyed, without the checked exceptions that no JDK throws for them. */
public final class Digests {
  // Finding the algorithm takes longer than hashing a log record.
  private static final ThreadLocal<MessageDigest> REUSED = ThreadLocal.withInitial(Digests::sha256);

  private Digests() {}

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  public static String sha256Hex(byte[] content) {
    return HexFormat.of().formatHex(REUSED.get().digest(content));
  }

  public static String sha256Hex(String text) {
    return sha256Hex(text.getBytes(UTF_8));
  }

  public static byte[] hmac(byte[] key, String message) {
    return hmac(key).doFinal(message.getBytes(UTF_8));
  }

  /** For many messages under one key, on one thread at a time. */
  public static Mac hmac(byte[] key) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
