package dev.sluice.http.engine;

import static java.util.Objects.requireNonNullElse;

import com.github.luben.zstd.ZstdInputStream;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.brotli.dec.BrotliInputStream;

/** Unpacks each coding that curl and browsers ask for, up to a size. */
final class ContentCoding {
  static final List<String> KNOWN = List.of("gzip", "x-gzip", "deflate", "br", "zstd");

  private ContentCoding() {}

  static WireResponse undo(WireResponse response, int maxBytes) {
    String coding = response.coding();
    if (response.body().length == 0 || !KNOWN.contains(coding)) {
      return response;
    }
    byte[] body = {};
    SluiceException interruption = response.interruption();
    var packed = new ByteArrayInputStream(response.body());
    try (InputStream in =
        switch (coding) {
          case "deflate" -> new InflaterInputStream(packed);
          case "br" -> new BrotliInputStream(packed);
          case "zstd" -> new ZstdInputStream(packed);
          default -> new GZIPInputStream(packed, 1 << 16);
        }) {
      byte[] unpacked = in.readNBytes(maxBytes);
      if (in.read() < 0) {
        body = unpacked;
      } else {
        interruption = tooLarge("expands to", maxBytes);
      }
    } catch (IOException e) {
      interruption =
          requireNonNullElse(
              interruption,
              new SluiceException(
                  ErrorCode.CONNECTION_FAILED,
                  "The response is not valid "
                      + coding
                      + ": "
                      + requireNonNullElse(e.getMessage(), "it ends early")
                      + ".",
                  e));
    }
    return new WireResponse(response.status(), response.headers(), body, interruption);
  }

  static SluiceException tooLarge(String verb, int maxBytes) {
    return new SluiceException(
            ErrorCode.TOO_LARGE,
            "The response " + verb + " more than " + (maxBytes >> 20) + " MiB.")
        .hint("Ask the API for less: a page, a filter or a Range.");
  }
}
