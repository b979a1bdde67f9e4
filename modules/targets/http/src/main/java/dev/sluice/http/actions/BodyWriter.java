package dev.sluice.http.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.Digests;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Escaping;
import dev.sluice.core.text.Escaping.JsonPosition;
import dev.sluice.http.model.Body;
import dev.sluice.http.model.RequestSpec;
import dev.sluice.http.model.Template;
import dev.sluice.http.model.VariableValues;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes a body, with each variable encoded as its content type needs. */
final class BodyWriter {
  private static final int MAX_BYTES = 64 << 20;
  private static final String PLACE = "the body";

  /** {@code fileHashes} ties a confirmation to the local files that are sent. */
  record Written(byte[] bytes, @Nullable String contentType, List<String> fileHashes) {}

  private final Expander expander;
  private final List<String> fileHashes = new ArrayList<>();

  private BodyWriter(Expander expander) {
    this.expander = expander;
  }

  static Written write(Body body, @Nullable String declaredType, Expander expander) {
    var writer = new BodyWriter(expander);
    if (body.file() != null) {
      return writer.written(
          writer.read(body.file()), requireNonNullElse(declaredType, "application/octet-stream"));
    }
    if (!body.parts().isEmpty()) {
      // As long as curl's, so that Content-Length is the same too.
      String boundary = "----" + UUID.randomUUID();
      return writer.written(
          writer.multipart(body.parts(), boundary),
          (declaredType != null && declaredType.startsWith("multipart/")
                  ? declaredType.split(";")[0]
                  : "multipart/form-data")
              + "; boundary="
              + boundary);
    }
    Template text = body.text();
    if (text == null || text.text().isEmpty()) {
      return new Written(new byte[0], declaredType, List.of());
    }
    String type = requireNonNullElse(declaredType, RequestSpec.impliedType(text.text()));
    return writer.written(writer.text(text, type).getBytes(UTF_8), type);
  }

  private Written written(byte[] bytes, String type) {
    if (bytes.length > MAX_BYTES) {
      throw new SluiceException(ErrorCode.TOO_LARGE, "The request's body is larger than 64 MiB.");
    }
    return new Written(bytes, type, fileHashes);
  }

  private String text(Template template, String contentType) {
    String type = contentType.split(";", 2)[0].toLowerCase(Locale.ROOT);
    List<Expander.Chunk> chunks = expander.chunks(template, PLACE, false);
    if (type.contains("json")) {
      String json = json(chunks, true);
      // A file's value that would break its string, as a quote or a line end does, was meant as
      // text.
      return chunks.stream().anyMatch(chunk -> chunk.verbatim() && chunk.variable() != null)
              && ResponseBody.json(json).isEmpty()
              && ResponseBody.json(json(chunks, false)).isPresent()
          ? json(chunks, false)
          : json;
    }
    if (type.contains("x-www-form-urlencoded")) {
      return form(chunks);
    }
    UnaryOperator<String> encoding =
        type.contains("xml") && chunks.size() > 1 ? Escaping::xml : UnaryOperator.identity();
    return chunks.stream()
        .map(chunk -> chunk.verbatim() ? chunk.text() : expander.encoded(chunk, encoding))
        .collect(joining());
  }

  /**
   * A file's variable may stand for whole fields. As a field's value it is encoded like any other,
   * unless the import has done that.
   */
  private String form(List<Expander.Chunk> chunks) {
    var form = new StringBuilder();
    for (Expander.Chunk chunk : chunks) {
      boolean asWritten =
          chunk.variable() == null
              || (chunk.verbatim()
                  && (VariableValues.isEncoded(chunk.variable())
                      || form.indexOf("=", form.lastIndexOf("&")) < 0));
      form.append(asWritten ? chunk.text() : expander.encoded(chunk, Escaping::url));
    }
    return form.toString();
  }

  /**
   * Inside a string a value is text. Outside, it is exactly one JSON value: itself if it is one, or
   * else a string.
   */
  private String json(List<Expander.Chunk> chunks, boolean withFragments) {
    var json = new StringBuilder();
    JsonPosition position = JsonPosition.OUTSIDE_STRING;
    for (Expander.Chunk chunk : chunks) {
      if (chunk.variable() != null && !(withFragments && chunk.verbatim())) {
        if (position == JsonPosition.AFTER_BACKSLASH) {
          throw UrlWriter.breakout(
              chunk.variable(), "its JSON string, since a backslash precedes it");
        }
        json.append(
            expander.encoded(
                chunk,
                position == JsonPosition.IN_STRING
                    ? Json::insideString
                    : text -> ResponseBody.json(text).isPresent() ? text : Json.write(text)));
        continue;
      }
      json.append(chunk.text());
      if (chunks.size() > 1) {
        position = position.after(chunk.text());
      }
    }
    return json.toString();
  }

  private byte[] multipart(List<Body.Part> parts, String boundary) {
    var out = new ByteArrayOutputStream();
    for (Body.Part part : parts) {
      String file = part.file();
      String filename =
          part.filename() == null && file != null
              ? String.valueOf(Path.of(file).getFileName())
              : part.filename();
      String type =
          part.contentType() == null && filename != null
              ? requireNonNullElse(
                  URLConnection.guessContentTypeFromName(filename), "application/octet-stream")
              : part.contentType();
      String head =
          "--"
              + boundary
              + "\r\nContent-Disposition: form-data; name="
              + quoted(part.name())
              + (filename == null ? "" : "; filename=" + quoted(filename))
              + (type == null ? "" : "\r\nContent-Type: " + type.replaceAll("[\r\n]", " "))
              + "\r\n\r\n";
      out.writeBytes(head.getBytes(UTF_8));
      out.writeBytes(
          file != null
              ? read(file)
              : text(part.value(), requireNonNullElse(type, "")).getBytes(UTF_8));
      out.writeBytes("\r\n".getBytes(UTF_8));
    }
    out.writeBytes(("--" + boundary + "--\r\n").getBytes(UTF_8));
    return out.toByteArray();
  }

  /** As browsers write it. */
  private static String quoted(String name) {
    return '"' + name.replace("\"", "%22").replace("\r", "%0D").replace("\n", "%0A") + '"';
  }

  private byte[] read(String file) {
    expander.requireOperatorWritten("send a local file");
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      byte[] content = in.readNBytes(MAX_BYTES + 1);
      fileHashes.add(Digests.sha256Hex(content));
      return content;
    } catch (IOException e) {
      throw SluiceException.io("read " + file, e);
    }
  }
}
