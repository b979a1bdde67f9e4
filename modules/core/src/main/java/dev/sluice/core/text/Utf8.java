package dev.sluice.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A view of some UTF-8 bytes. It can be moved to other bytes, so that millions of values are looked
 * at without an object for each.
 */
public final class Utf8 {
  private byte[] bytes = {};
  private int start;
  private int end;

  public static Utf8 of(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return new Utf8().view(bytes, 0, bytes.length);
  }

  public Utf8 view(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    return this;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  public int length() {
    return end - start;
  }

  @Override
  public String toString() {
    return new String(bytes, start, end - start, UTF_8);
  }
}
