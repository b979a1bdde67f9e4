package dev.sluice.http.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.SluiceException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A response, with its content coding undone.
 *
 * @param headers by lower-case name
 * @param interruption why the body is not whole: it stalled, broke off or grew too large
 */
public record WireResponse(
    int status,
    Map<String, List<String>> headers,
    byte[] body,
    @Nullable SluiceException interruption) {
  private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset=\"?([a-z0-9][\\w.:-]*)");

  public Optional<String> header(String lowerCaseName) {
    return headers.getOrDefault(lowerCaseName, List.of()).stream().findFirst();
  }

  /** Whether its content coding is one that Sluice cannot undo. */
  public boolean isStillPacked() {
    return !List.of("", "identity").contains(coding()) && !ContentCoding.KNOWN.contains(coding());
  }

  String coding() {
    return header("content-encoding").orElse("").strip().toLowerCase(Locale.ROOT);
  }

  /** The content type without its parameters, or nothing at all. */
  public String mediaType() {
    return header("content-type").orElse("").split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
  }

  /** The charset that the server declares, or else UTF-8. */
  public Charset charset() {
    Matcher declared = CHARSET.matcher(header("content-type").orElse(""));
    return declared.find() ? Charset.forName(declared.group(1), UTF_8) : UTF_8;
  }

  public String text() {
    String text = new String(body, charset());
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /** This response, if all of its body arrived. */
  public WireResponse whole() {
    if (interruption != null) {
      throw interruption;
    }
    return this;
  }
}
