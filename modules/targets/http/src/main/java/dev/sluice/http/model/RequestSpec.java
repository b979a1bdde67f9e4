package dev.sluice.http.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request before its variables are filled in.
 *
 * @param headers a repeated one is numbered, as {@code Accept} and {@code Accept (2)}
 * @param auth null to take it from the folders above
 * @param paging null to go by what the responses show
 * @param layout for a curl command, its header lines. Its URL is then sent as it was typed too.
 */
public record RequestSpec(
    String method,
    Template url,
    Map<String, Template> headers,
    Body body,
    @Nullable Auth auth,
    @Nullable Paging paging,
    @Nullable List<HeaderLine> layout) {
  private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]{1,200}");
  private static final Pattern NUMBER = Pattern.compile(" \\(\\d+\\)$");
  private static final Pattern ABOUT_THE_CONNECTION =
      Pattern.compile(
          "(?i)connection|content-length|expect|keep-alive|te|transfer-encoding|upgrade");
  private static final Pattern USER_INFO =
      Pattern.compile("([^/?#]*://)([^/?#:]*)(?::([^/?#]*))?@");
  private static final Pattern JSON_START =
      Pattern.compile("\\s*(\\{\\s*[\"}]|\\[\\s*([\"{\\[\\]\\d-]|true|false|null))");

  public enum Place {
    URL,
    HEADER,
    BODY,
    PART,
    AUTH
  }

  /** {@code name} is that of the header, the part or the auth setting. */
  public interface Change {
    Template apply(Place place, String name, Template template);
  }

  public RequestSpec {
    method = method.strip().toUpperCase(Locale.ROOT);
    if (!isToken(method) || method.equals("CONNECT")) {
      throw SluiceException.badParams(
          "'" + Names.abbreviate(method) + "' is not a method that can be sent.");
    }
    for (String name : headers.keySet()) {
      if (!isToken(headerName(name))) {
        throw SluiceException.badParams("'" + Names.abbreviate(name) + "' cannot name a header.");
      }
    }
  }

  public RequestSpec(
      String method, Template url, Map<String, Template> headers, Body body, @Nullable Auth auth) {
    this(method, url, headers, body, auth, null, null);
  }

  public static boolean isToken(String text) {
    return TOKEN.matcher(text).matches();
  }

  /** A key of {@link #headers} without its number. */
  public static String headerName(String key) {
    return NUMBER.matcher(key).replaceFirst("");
  }

  /** Such a header is sent only as the layout has it, and never with a value of the request's. */
  public static boolean isAboutTheConnection(String header) {
    return ABOUT_THE_CONNECTION.matcher(header).matches();
  }

  /** Whether a line says where the body ends. */
  public static boolean framesABody(List<HeaderLine> layout) {
    return layout.stream()
        .anyMatch(line -> line.is("Content-Length") || line.is("Transfer-Encoding"));
  }

  /**
   * This request with a {@code user:password@} of its URL as Basic auth, which is what it means.
   */
  public RequestSpec withoutUserInfo() {
    Matcher user = USER_INFO.matcher(url.text());
    if (!user.lookingAt()) {
      return this;
    }
    Auth basic =
        Auth.of(
            Auth.Type.BASIC,
            "username",
            Urls.decode(user.group(2)),
            "password",
            Urls.decode(requireNonNullElse(user.group(3), "")));
    return new RequestSpec(
        method,
        new Template(user.group(1) + url.text().substring(user.end()), url.secrets()),
        headers,
        body,
        basic,
        paging,
        layout);
  }

  public RequestSpec withAuth(@Nullable Auth newAuth) {
    return new RequestSpec(method, url, headers, body, newAuth, paging, layout);
  }

  public Optional<Template> header(String name) {
    return headers.entrySet().stream()
        .filter(header -> header.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** The type of a body of text for which no header gives one. */
  public static String impliedType(String body) {
    return JSON_START.matcher(body).lookingAt() ? "application/json" : "text/plain; charset=utf-8";
  }

  public RequestSpec map(Change change) {
    var newHeaders = new LinkedHashMap<String, Template>();
    headers.forEach(
        (name, value) -> newHeaders.put(name, change.apply(Place.HEADER, headerName(name), value)));
    Template text = body.text();
    var newBody =
        new Body(
            text == null ? null : change.apply(Place.BODY, "", text),
            body.parts().stream()
                .map(part -> part.withValue(change.apply(Place.PART, part.name(), part.value())))
                .toList(),
            body.file());
    return new RequestSpec(
        method,
        change.apply(Place.URL, "", url),
        newHeaders,
        newBody,
        auth == null ? null : auth.map((name, value) -> change.apply(Place.AUTH, name, value)),
        paging,
        layout);
  }

  public RequestSpec mapSecrets(UnaryOperator<BoundSecret> change) {
    return map((_, _, template) -> template.mapSecrets(change));
  }

  public Stream<Template> templates() {
    return Stream.of(
            Stream.of(url),
            headers.values().stream(),
            Stream.ofNullable(body.text()),
            body.parts().stream().map(Body.Part::value),
            Stream.ofNullable(auth).flatMap(own -> own.settings().values().stream()))
        .flatMap(Function.identity());
  }

  /** The arguments that would save this request again. */
  public ObjectNode describe() {
    ObjectNode shown = Json.object().put("method", method).put("url", url.text());
    ObjectNode shownHeaders = shown.putObject("headers");
    headers.forEach((name, value) -> shownHeaders.put(name, value.text()));
    body.describe().ifPresent(own -> shown.set("body", own));
    if (body.file() != null) {
      shown.put("bodyFile", body.file());
    }
    if (paging != null) {
      shown.set("paging", paging.describe());
    }
    return auth == null ? shown : shown.set("auth", auth.describe());
  }
}
