package dev.sluice.http.classify;

import static java.util.Comparator.comparingInt;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.area.Masker;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.CredentialKeys;
import dev.sluice.core.text.LikelyCredentials;
import dev.sluice.core.text.Span;
import dev.sluice.http.model.Auth;
import dev.sluice.http.model.BoundSecret;
import dev.sluice.http.model.RequestSpec;
import dev.sluice.http.model.Template;
import dev.sluice.policy.mask.SecretMasker;
import java.net.URL;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the credentials that are written out in a request, and turns them into secrets. */
public record Credentials(Masker masker) {
  private static final Pattern HEADER =
      Pattern.compile(
          "(?i)(.*[-_])?(auth|authentication|signature|session([-_]?id)?|jwt|(?<!(idempotency|cache|partition|routing|websocket|surrogate|public|object|project)[-_])key)");
  private static final Pattern PARAMETER =
      Pattern.compile(
          "(?i)[?&](?:(?:key|appid)(?==[^&#]{16})|auth|sig|app_key|jwt|session_?id|(?:[\\w-]*[-_])?signature|subscription-key)=([^&#]{8,})");
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][\\w-]{0,19} +(?=\\S)");

  /**
   * A shorter match that is neither quoted nor assigned is more likely code, such as GraphQL's
   * {@code $token: String!}.
   */
  private static final int CERTAIN_LENGTH = 16;

  public static boolean isHeader(String key) {
    String name = RequestSpec.headerName(key);
    return CredentialKeys.matches(name) || HEADER.matcher(name).matches();
  }

  public RequestSpec seal(RequestSpec spec) {
    return spec.map(
        (place, name, template) ->
            switch (place) {
              case URL -> seal(template, inUrl(template.text()));
              case HEADER ->
                  isHeader(name)
                      ? sealFrom(
                          template,
                          name.toLowerCase(Locale.ROOT).endsWith("authorization")
                              ? afterScheme(template.text())
                              : 0)
                      : sealNamed(name, template);
              case BODY -> sealFound(template);
              case PART -> sealNamed(name, template);
              case AUTH -> sealSetting(name, template);
            });
  }

  public Auth seal(Auth auth) {
    return auth.map(this::sealSetting);
  }

  /** The value of a field or a variable. */
  public Template sealNamed(String name, Template value) {
    return CredentialKeys.matches(name) || LikelyCredentials.isField(name, value.text())
        ? sealFrom(value, 0)
        : sealFound(value);
  }

  private Template sealSetting(String name, Template value) {
    return Auth.CREDENTIALS.contains(name) ? sealFrom(value, 0) : sealFound(value);
  }

  /**
   * All of a value from {@code start} on. In a list of cookies each is taken alone, as some may be
   * variables.
   */
  public static Template sealFrom(Template value, int start) {
    String text = value.text();
    return seal(
        value,
        Template.PLACEHOLDER.matcher(text).find()
            ? Pattern.compile("=([^;]+)")
                .matcher(text)
                .results()
                .map(pair -> new Span(pair.start(1), pair.end(1)))
                .toList()
            : List.of(new Span(start, text.length())));
  }

  public static int afterScheme(String value) {
    Matcher scheme = SCHEME.matcher(value);
    return scheme.lookingAt() ? scheme.end() : 0;
  }

  /** A URL as it may be shown. */
  public String redact(String url) {
    return seal(new Template(url, List.of()), inUrl(url)).text();
  }

  /**
   * A call's {@code url} and {@code headers} as the log may show them, even if the call never
   * binds.
   */
  public static ObjectNode redactArguments(ObjectNode arguments) {
    ObjectNode redacted = Json.object().setAll(arguments);
    if (arguments.get("url") instanceof TextNode url) {
      redacted.put("url", new Credentials(SecretMasker.PATTERNS_ONLY).redact(url.textValue()));
    }
    if (arguments.get("headers") instanceof ObjectNode headers) {
      ObjectNode shown = redacted.putObject("headers");
      headers.forEachEntry(
          (name, value) ->
              shown.set(
                  name,
                  isHeader(name) && !value.asText().matches("(\\w+ )?\\{\\{[^{}]*}}")
                      ? TextNode.valueOf(Secret.MASK)
                      : value));
    } else if (arguments.hasNonNull("headers")) {
      redacted.put("headers", Secret.MASK);
    }
    return redacted;
  }

  private List<Span> inUrl(String url) {
    return withLikely(
        url,
        Stream.concat(
            masker.spans(url).stream(),
            PARAMETER.matcher(url).results().map(found -> new Span(found.start(1), found.end(1)))));
  }

  private Template sealFound(Template template) {
    String text = template.text();
    return seal(
        template,
        withLikely(
            text,
            masker.spans(text).stream()
                .filter(
                    span ->
                        span.start() == 0
                            || span.end() - span.start() >= CERTAIN_LENGTH
                            || "\"'=>".indexOf(text.charAt(span.start() - 1)) >= 0)));
  }

  private static List<Span> withLikely(String text, Stream<Span> found) {
    return Stream.concat(found, LikelyCredentials.in(text).stream())
        .sorted(comparingInt(Span::start).thenComparingInt(span -> -span.end()))
        .toList();
  }

  /**
   * Spans are in order. One that touches a variable or a mask, or overlaps the one before, is
   * passed over.
   */
  private static Template seal(Template template, List<Span> spans) {
    if (spans.isEmpty()) {
      return template;
    }
    String text = template.text();
    var placeholders = new BitSet();
    var secrets = new TreeMap<Integer, BoundSecret>();
    Iterator<BoundSecret> earlier = template.secrets().iterator();
    Template.PLACEHOLDER
        .matcher(text)
        .results()
        .forEach(
            placeholder -> {
              placeholders.set(placeholder.start(), placeholder.end());
              if (placeholder.group(1) == null && earlier.hasNext()) {
                secrets.put(placeholder.start(), earlier.next());
              }
            });
    var sealed = new StringBuilder();
    int from = 0;
    for (Span span : spans) {
      if (span.start() >= from
          && span.end() > span.start()
          && placeholders.get(span.start(), span.end()).isEmpty()) {
        secrets.put(
            span.start(),
            new BoundSecret(Secret.of(text.substring(span.start(), span.end())), List.of(), false));
        sealed.append(text, from, span.start()).append(Secret.MASK);
        from = span.end();
      }
    }
    return new Template(
        sealed.append(text, from, text.length()).toString(), List.copyOf(secrets.values()));
  }
}
