package dev.sluice.http.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Masker;
import dev.sluice.core.people.People;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Escaping;
import dev.sluice.http.classify.Credentials;
import dev.sluice.http.engine.WireRequest;
import dev.sluice.http.model.Auth;
import dev.sluice.http.model.HeaderLine;
import dev.sluice.http.model.RequestSpec;
import dev.sluice.http.model.Template;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request that is ready to send, with every secret in it checked against its origin.
 *
 * @param grant how to get the access token that it still lacks
 * @param credentialHeaders the lower-case names of the headers that must not be shown, or follow a
 *     redirect
 * @param privateBody whether the body holds a secret or a local file
 */
record PreparedRequest(
    WireRequest request,
    OAuthTokens.@Nullable Grant grant,
    Set<String> credentialHeaders,
    boolean privateBody,
    List<String> fileHashes) {
  static PreparedRequest from(RequestSpec spec, Expander expander) {
    String url = UrlWriter.write(spec.url(), expander);
    URI uri = UrlWriter.parse(url);
    var headers = new ArrayList<WireRequest.Header>();
    var credentials = new HashSet<>(Set.of("authorization"));
    spec.headers()
        .forEach(
            (key, value) -> {
              String name = RequestSpec.headerName(key);
              int before = expander.used();
              headers.add(header(name, value, expander));
              if (Credentials.isHeader(name) || expander.used() > before) {
                credentials.add(name.toLowerCase(Locale.ROOT));
              }
            });
    int beforeBody = expander.used();
    String declaredType =
        headers.stream()
            .filter(header -> header.is("Content-Type"))
            .map(WireRequest.Header::value)
            .findFirst()
            .orElse(null);
    BodyWriter.Written body = BodyWriter.write(spec.body(), declaredType, expander);
    boolean privateBody = expander.used() > beforeBody || !body.fileHashes().isEmpty();
    List<HeaderLine> layout = spec.layout();
    String type = body.contentType();
    if (type != null
        && !type.equals(declaredType)
        && (declaredType != null || !omitsType(layout))) {
      headers.removeIf(header -> header.is("Content-Type"));
      headers.add(new WireRequest.Header("Content-Type", type));
    }
    var request =
        layout == null
            ? new WireRequest(spec.method(), uri, headers, body.bytes())
            : new WireRequest(
                spec.method(), uri, UrlWriter.curlTarget(url), layout, headers, body.bytes());
    Auth auth = requireNonNullElse(spec.auth(), Auth.NONE);

    request = authorized(request, auth, expander, credentials);
    expander.requireBound(0, expander.used(), request.origin());
    return new PreparedRequest(
        request,
        auth.type() == Auth.Type.OAUTH2 ? grant(auth, request.origin(), expander) : null,
        credentials,
        privateBody,
        body.fileHashes());
  }

  /** Whether it is a curl command that sends a body without saying its type. */
  private static boolean omitsType(@Nullable List<HeaderLine> layout) {
    return layout != null
        && RequestSpec.framesABody(layout)
        && layout.stream().noneMatch(line -> line.is("Content-Type"));
  }

  private static WireRequest.Header header(String name, Template template, Expander expander) {
    if (name.equalsIgnoreCase("Host")) {
      expander.requireOperatorWritten("set the Host header");
    }
    List<Expander.Chunk> chunks =
        expander.chunks(template, "the header " + name, Credentials.isHeader(name));
    if (Credentials.isHeader(name)) {
      expander.hideVariables(chunks);
    }
    boolean cookies = name.equalsIgnoreCase("Cookie");
    for (Expander.Chunk chunk : chunks) {
      if (chunk.variable() != null
          && (chunk.text().strip().lines().count() > 1
              || (cookies
                  && !chunk.verbatim()
                  && chunks.size() > 1
                  && chunk.text().contains(";")))) {
        throw UrlWriter.breakout(chunk.variable(), "the header " + name);
      }
    }
    String value = chunks.stream().map(Expander.Chunk::text).collect(joining()).strip();
    if (cookies && value.contains(People.SESSION_COOKIE)) {
      throw SluiceException.denied(
          "Sluice never sends the console's cookie: only a person's browser approves.");
    }
    if (cookies) {
      Stream.of(value.split(";"))
          .forEach(cookie -> expander.hide(cookie.substring(cookie.indexOf('=') + 1)));
    }
    if (name.equalsIgnoreCase("Authorization")
        && value.matches(
            "(?i)basic +([a-z0-9+/]{4})*+[a-z0-9+/]{2,3}=*|basic +([a-z0-9+/]{4})++")) {
      String pair =
          new String(Base64.getMimeDecoder().decode(value.substring(6).replace("=", "")), UTF_8);
      expander.hide(pair.substring(pair.indexOf(':') + 1));
    }
    return new WireRequest.Header(name, value);
  }

  private static WireRequest authorized(
      WireRequest request, Auth auth, Expander expander, Set<String> credentials) {
    Function<String, String> setting = name -> setting(auth, name, expander);
    return switch (auth.type()) {
      case NONE, OAUTH2 -> request;
      case BEARER -> request.withDefault("Authorization", "Bearer " + setting.apply("token"));
      case BASIC -> {
        String username = setting.apply("username");
        if (username.contains(":")) {
          throw SluiceException.badParams("A user name for basic auth cannot hold a colon.");
        }
        String value = WireRequest.basic(username, setting.apply("password"));
        expander.hide(value.substring(Credentials.afterScheme(value)));
        yield request.withDefault("Authorization", value);
      }
      case API_KEY -> {
        String name = setting.apply("name");
        if (auth.says("in", "query")) {
          yield request.withQuery(Escaping.url(name) + "=" + Escaping.url(setting.apply("value")));
        }
        if (!RequestSpec.isToken(name) || name.equalsIgnoreCase("Host")) {
          throw SluiceException.badParams("'auth.name' cannot name a header for an API key.");
        }
        credentials.add(name.toLowerCase(Locale.ROOT));
        yield request.withDefault(name, setting.apply("value"));
      }
    };
  }

  private static String setting(Auth auth, String name, Expander expander) {
    boolean credential = Auth.CREDENTIALS.contains(name);
    List<Expander.Chunk> chunks =
        expander.chunks(
            auth.setting(name),
            "auth." + name,
            credential || name.equals("username") || name.equals("clientId"));
    if (credential) {
      expander.hideVariables(chunks);
    }
    return chunks.stream().map(Expander.Chunk::text).collect(joining());
  }

  /**
   * The token is as good as the client's secret, so only the operator can send it where that is not
   * bound.
   */
  private static OAuthTokens.Grant grant(Auth auth, String origin, Expander expander) {
    int first = expander.used();
    var grant =
        new OAuthTokens.Grant(
            UrlWriter.parse(UrlWriter.write(auth.setting("tokenUrl"), expander)),
            setting(auth, "clientId", expander),
            setting(auth, "clientSecret", expander),
            setting(auth, "scope", expander),
            setting(auth, "audience", expander),
            auth.says("clientAuth", "body"));
    expander.requireBound(first, expander.used(), grant.origin());
    if (expander.agentWritten() || auth.secrets().anyMatch(secret -> !secret.isNew())) {
      expander.requireBound(first, expander.used(), origin);
    }
    return grant;
  }

  /** The request as previews and the history show it. */
  ObjectNode describe(Masker masker) {
    ObjectNode shown =
        Json.object()
            .put("method", request.method())
            .put("url", new Credentials(masker).redact(request.uri().toString()));
    ObjectNode headers = shown.putObject("headers");
    for (WireRequest.Header header : request.headers()) {
      String name = header.name();
      headers.put(
          name,
          credentialHeaders.contains(name.toLowerCase(Locale.ROOT))
              ? Secret.MASK
              : (headers.has(name) ? headers.path(name).asText() + ", " : "") + header.value());
    }
    if (grant != null) {
      shown.put("tokenFrom", grant.origin());
    }
    if (request.body().length > 0) {
      shown.put(
          "body",
          fileHashes.isEmpty()
              ? new String(request.body(), UTF_8)
              : "(" + request.body().length + " bytes, with local files)");
    }
    return shown;
  }
}
