package dev.sluice.http.actions;

import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Escaping;
import dev.sluice.core.text.Origins;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.http.model.Template;
import dev.sluice.http.model.Urls;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a URL so that no value reaches beyond the host, the path segment or the query value that
 * it stands in, unless an imported file set it.
 */
final class UrlWriter {
  private static final Pattern HOST_TEXT = Pattern.compile("[\\p{L}\\p{N}._:\\[\\]-]*");
  private static final Pattern NOT_URL_TEXT =
      Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%\\[\\]-]+|[\\[\\]]|%(?!\\p{XDigit}{2})");
  private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}+");
  private static final Pattern SPACE_OR_CONTROL = Pattern.compile("[ \\p{Cc}]+");
  private static final Pattern DOT_SEGMENT = Pattern.compile("(?i)(\\.|%2e){1,2}(;.*)?");

  private final Expander expander;
  private final StringBuilder url = new StringBuilder();
  private final Map<Integer, String> inPath = new HashMap<>();

  private UrlWriter(Expander expander) {
    this.expander = expander;
  }

  /** The URL as it was typed, with its values in it. */
  static String write(Template template, Expander expander) {
    var writer = new UrlWriter(expander);
    List<Expander.Chunk> chunks = expander.chunks(template, "the URL", false);
    chunks.forEach(writer::append);
    writer.refuseDotSegments();
    String text = writer.url.toString();
    return chunks.getFirst().variable() == null ? text : Urls.withScheme(text);
  }

  private void append(Expander.Chunk chunk) {
    String variable = chunk.variable();
    if (variable != null
        && Pseudonym.isIn(variable)
        && Urls.start(url.toString()).length() == url.length()) {
      throw Pseudonym.misplaced("The URL's host");
    }
    if (variable == null || url.isEmpty()) {
      url.append(variable == null ? chunk.text() : expander.encoded(chunk, String::strip));
      return;
    }
    if (chunk.verbatim()) {
      url.append(expander.encoded(chunk, UnaryOperator.identity()));
      return;
    }
    boolean inHost = Urls.start(url.toString()).length() == url.length();
    if (inHost && !chunk.text().startsWith("/")) {
      if (!HOST_TEXT.matcher(chunk.text()).matches()) {
        throw breakout(variable, "the host");
      }
      url.append(chunk.text());
      return;
    }
    int start = url.length();
    url.append(
        expander.encoded(
            chunk, text -> inHost ? Escaping.url(text).replace("%2F", "/") : Escaping.url(text)));
    if (url.indexOf("?") < 0) {
      IntStream.range(start, url.length())
          .filter(i -> url.charAt(i) == '.')
          .forEach(i -> inPath.put(i, variable));
    }
  }

  /** Servers read {@code ..} as the parent folder however it is encoded, so it is refused. */
  private void refuseDotSegments() {
    Pattern.compile("[^/?#]+")
        .matcher(url)
        .results()
        .filter(segment -> DOT_SEGMENT.matcher(segment.group()).matches())
        .flatMap(segment -> IntStream.range(segment.start(), segment.end()).boxed())
        .flatMap(at -> Stream.ofNullable(inPath.get(at)))
        .findFirst()
        .ifPresent(
            variable -> {
              throw breakout(variable, "its path segment");
            });
  }

  static SluiceException breakout(String variable, String place) {
    return SluiceException.badParams(
        "The value of {{" + variable + "}} would break out of " + place + ".");
  }

  /**
   * Takes a URL as people write it: what a URL cannot hold is encoded, and what is encoded stays
   * so.
   */
  static URI parse(String url) {
    String start = Urls.start(url);
    if (start.contains("@")) {
      throw SluiceException.badParams("This URL cannot carry a user name.")
          .hint("Give it as basic 'auth'.");
    }
    return URI.create(Origins.normalized(start) + escape(pathAndQuery(url)));
  }

  /**
   * The path and query as curl sends them. It encodes only what is not ASCII in the path, in lower
   * case. What would break the request line, which curl refuses, is encoded here.
   */
  static String curlTarget(String url) {
    String[] parts = pathAndQuery(url).split("(?=\\?)", 2);
    parts[0] =
        NOT_ASCII
            .matcher(parts[0])
            .replaceAll(found -> Escaping.url(found.group()).toLowerCase(Locale.ROOT));
    return SPACE_OR_CONTROL
        .matcher(String.join("", parts))
        .replaceAll(found -> Escaping.url(found.group()));
  }

  private static String pathAndQuery(String url) {
    String rest = url.substring(Urls.start(url).length()).split("#", 2)[0];
    return rest.startsWith("/") ? rest : "/" + rest;
  }

  /** Brackets stay in a query, as other clients leave them. */
  static String escape(String pathAndQuery) {
    int query = pathAndQuery.indexOf('?');
    return NOT_URL_TEXT
        .matcher(pathAndQuery)
        .replaceAll(
            found ->
                query >= 0 && found.start() > query && "[]".contains(found.group())
                    ? found.group()
                    : Escaping.url(found.group()));
  }
}
