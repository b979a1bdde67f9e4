package dev.sluice.policy.mask;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.Digests;
import dev.sluice.core.text.Pseudonym;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;

/**
 * Makes pseudonyms under one key, on one thread at a time.
 *
 * <p>It hashes the key and then the value, which is one block of SHA-256 where HMAC takes four.
 * HMAC guards against extending a hash, and that needs the whole hash, which is never shown.
 */
public final class PseudonymHash {
  private static final String ALPHABET = "abcdefghijklmnopqrstuvwxyz234567";
  private static final int KEY_BYTES = 16;
  private static final int VALUE_CHARACTERS = 8;
  private static final int SPELLING_CHARACTERS = 4;

  private final MessageDigest sha256 = Digests.sha256();
  private final byte[] key;

  public PseudonymHash(byte[] key) {
    this.key = Arrays.copyOf(key, KEY_BYTES);
  }

  /**
   * The handle starts the same for every spelling of a value, such as a phone number with and
   * without spaces. Its end tells them apart, so that the spelling put back is the one that was
   * read.
   */
  public String pseudonymOf(PersonalValue value) {
    sha256.update(key);
    ByteBuffer hash = ByteBuffer.wrap(sha256.digest(value.canonical().getBytes(UTF_8)));
    long ofValue = hash.getLong();
    // Keyed by the rest of the same hash, since a second one would double the time.
    long ofSpelling = hash.getLong() * value.value().hashCode() + hash.getLong();
    var handle = new byte[VALUE_CHARACTERS + SPELLING_CHARACTERS];
    for (int i = 0; i < handle.length; i++) {
      long bits =
          i < VALUE_CHARACTERS ? ofValue << (5 * i) : ofSpelling << (5 * (i - VALUE_CHARACTERS));
      handle[i] = (byte) ALPHABET.charAt((int) (bits >>> 59));
    }
    return new Pseudonym(value.kind(), new String(handle, ISO_8859_1)).toString();
  }
}
