package dev.sluice.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.SluiceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the text files that users bring. */
public final class TextFiles {
  public static final int MAX_BYTES = 64 << 20;

  private TextFiles() {}

  /** The file's UTF-8 text, without a byte-order mark. */
  public static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    } catch (IOException e) {
      throw SluiceException.io("read " + file, e);
    }
  }

  public static String read(InputStream in, String name) {
    try {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw SluiceException.tooLarge(name + " is larger than 64 MiB.");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (IOException e) {
      throw SluiceException.io("read " + name, e);
    }
  }
}
