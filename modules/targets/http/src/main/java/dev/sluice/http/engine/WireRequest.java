package dev.sluice.http.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.core.text.Origins;
import dev.sluice.http.model.HeaderLine;
import dev.sluice.http.model.RequestSpec;
import dev.sluice.http.model.Urls;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request as it is sent, secrets and all.
 *
 * @param target the path and query of {@code uri} as they are sent, perhaps with less encoded
 * @param layout the order of the headers, or null for the usual one
 */
public record WireRequest(
    String method,
    URI uri,
    String target,
    @Nullable List<HeaderLine> layout,
    List<Header> headers,
    byte[] body) {

  /** No value can end its line. */
  public record Header(String name, String value) {
    public Header {
      value = value.strip();
      if (!RequestSpec.isToken(name)) {
        throw SluiceException.badParams("'" + Names.abbreviate(name) + "' cannot name a header.");
      }
      if (value.chars().anyMatch(c -> c != '\t' && Character.isISOControl(c))) {
        throw SluiceException.badParams(
                "The header " + Names.abbreviate(name) + " can hold only one line of text.")
            .hint("Percent-encode line ends and control characters, if the API allows that.");
      }
    }

    public boolean is(String otherName) {
      return name.equalsIgnoreCase(otherName);
    }
  }

  public WireRequest(String method, URI uri, List<Header> headers, byte[] body) {
    this(method, uri, target(URI.create(uri.toASCIIString())), null, headers, body);
  }

  private static String target(URI uri) {
    return (uri.getRawPath().isEmpty() ? "/" : uri.getRawPath())
        + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
  }

  public static WireRequest postJson(URI uri, String bearerToken, String json) {
    return new WireRequest(
        "POST",
        uri,
        List.of(
            new Header("Authorization", "Bearer " + bearerToken),
            new Header("Content-Type", "application/json")),
        json.getBytes(UTF_8));
  }

  public String origin() {
    return Origins.normalized(uri.toString());
  }

  boolean isSecure() {
    return uri.getScheme().equalsIgnoreCase("https");
  }

  /** This request with one more header, unless it has one of that name. */
  public WireRequest withDefault(String name, String value) {
    return headers.stream().anyMatch(own -> own.is(name))
        ? this
        : new WireRequest(
            method,
            uri,
            target,
            layout,
            Stream.concat(headers.stream(), Stream.of(new Header(name, value))).toList(),
            body);
  }

  /** This request with more parameters, which are encoded already. */
  public WireRequest withQuery(String query) {
    return new WireRequest(
        method,
        URI.create(Urls.withQuery(uri.toString(), query)),
        Urls.withQuery(target, query),
        layout,
        headers,
        body);
  }

  /** The value of a header for Basic authentication. */
  public static String basic(String username, String password) {
    return "Basic "
        + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return method + " " + origin();
  }
}
