package dev.sluice.http.imports;

import dev.sluice.core.SluiceException;
import dev.sluice.http.model.Auth;
import dev.sluice.http.model.Body;
import dev.sluice.http.model.HeaderLine;
import dev.sluice.http.model.RequestSpec;
import dev.sluice.http.model.Template;
import dev.sluice.http.model.Urls;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds a request from the parts that an importer reads. */
final class RequestBuilder {
  /** The engine sets these to what it can itself send and unpack. */
  private static final Pattern MANAGED =
      Pattern.compile("(?i)content-length|accept-encoding|connection|transfer-encoding|te");

  String method = "GET";
  String url = "";
  String body = "";
  @Nullable Auth auth;
  @Nullable List<HeaderLine> layout;
  final List<Body.Part> parts = new ArrayList<>();
  private final Map<String, String> headers = new LinkedHashMap<>();

  /** Cookies are joined, since a request may have only one line of them. */
  void header(String name, String value) {
    if (name.strip().equalsIgnoreCase("Cookie") && header("cookie").isPresent()) {
      headers.merge(
          key("cookie").orElseThrow(), value.strip(), (first, next) -> first + "; " + next);
    } else if (!MANAGED.matcher(name.strip()).matches()) {
      headerLine(name.strip(), value);
    }
  }

  /** A header that keeps a line of its own even if there is one of its name already. */
  void headerLine(String name, String value) {
    long earlier =
        headers.keySet().stream()
            .map(RequestSpec::headerName)
            .filter(name::equalsIgnoreCase)
            .count();
    headers.put(earlier == 0 ? name : name + " (" + (earlier + 1) + ")", value.strip());
  }

  private Optional<String> key(String name) {
    return headers.keySet().stream().filter(name::equalsIgnoreCase).findFirst();
  }

  Optional<String> header(String name) {
    return key(name).map(headers::get);
  }

  boolean isJson() {
    return header("content-type")
        .orElseGet(() -> RequestSpec.impliedType(body))
        .toLowerCase(Locale.ROOT)
        .contains("json");
  }

  void removeHeader(String name) {
    headers.keySet().removeIf(key -> RequestSpec.headerName(key).equalsIgnoreCase(name));
  }

  void headerUnlessSet(String name, String value) {
    if (header(name).isEmpty()) {
      header(name, value);
    }
  }

  void part(String name, String value, @Nullable String contentType) {
    headerUnlessSet("Content-Type", "multipart/form-data");
    parts.add(new Body.Part(name, Template.of(value), null, contentType, null));
  }

  void form(List<Map.Entry<String, String>> fields) {
    headerUnlessSet("Content-Type", "application/x-www-form-urlencoded");
    body = Body.form(fields);
  }

  /** What people call a request that has no name: its method and path. */
  String defaultName() {
    String path = url.substring(Urls.start(url).length()).split("[?#]", 2)[0];
    return method.toUpperCase(Locale.ROOT) + " " + (path.isEmpty() ? "/" : path);
  }

  RequestSpec build() {
    var templates = new LinkedHashMap<String, Template>();
    headers.forEach((name, value) -> templates.put(name, Template.of(value)));
    String full = url.strip().startsWith("{{") ? url.strip() : Urls.withScheme(url.strip());
    if (!full.matches("(?is)(\\{\\{|https?://).+")) {
      throw SluiceException.badParams("Only http and https URLs can be sent.");
    }
    return new RequestSpec(
            method,
            Template.of(full),
            templates,
            new Body(body.isEmpty() ? null : Template.of(body), parts, null),
            auth,
            null,
            layout)
        .withoutUserInfo();
  }
}
