package dev.sluice.http.tools;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Names;
import dev.sluice.http.model.Auth;
import dev.sluice.http.model.Body;
import dev.sluice.http.model.Paging;
import dev.sluice.http.model.RequestSpec;
import dev.sluice.http.model.Template;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request as a caller's arguments give it. What they leave out stays as it was saved. */
record RequestDraft(
    @Nullable String method,
    @Nullable String url,
    @Nullable Map<String, String> headers,
    @Nullable JsonNode body,
    @Nullable String bodyFile,
    @Nullable ObjectNode auth,
    @Nullable ObjectNode paging) {
  private static final Set<String> PART_FIELDS =
      Set.of("content", "filename", "contentType", "file");

  RequestSpec over(@Nullable RequestSpec saved, Scope scope) {
    if (saved == null && (url == null || url.isBlank())) {
      throw SluiceException.badParams("Missing argument 'url'.").detail("missing", "url");
    }
    RequestSpec before =
        saved != null ? saved : new RequestSpec("GET", Template.of(""), Map.of(), Body.NONE, null);
    Map<String, Template> newHeaders =
        headers == null ? before.headers() : headers(headers, before);
    var head =
        new RequestSpec(
            requireNonNullElse(method, before.method()),
            url == null ? before.url() : url(url.strip(), saved),
            newHeaders,
            before.body(),
            auth == null ? before.auth() : Auth.parse(auth, before.auth()));
    Body newBody =
        body(
            head.header("Content-Type").map(Template::text).orElse("").toLowerCase(Locale.ROOT),
            before.body());
    if (!before.body().files().containsAll(newBody.files())) {
      scope.requireOperator("send a local file");
    }
    if (saved == null && method == null && !newBody.equals(Body.NONE)) {
      throw SluiceException.badParams("A request with a body needs its 'method'.")
          .detail("missing", "method");
    }
    return new RequestSpec(
            head.method(),
            head.url(),
            newHeaders,
            newBody,
            head.auth(),
            paging == null ? before.paging() : Paging.parse(paging),
            before.layout())
        .withoutUserInfo();
  }

  private static Template url(String url, @Nullable RequestSpec saved) {
    if (!url.startsWith("{{") && !url.startsWith(Secret.MASK) && !url.matches("(?is)https?://.+")) {
      throw SluiceException.badParams(
          "The URL must start with http://, https:// or a {{variable}}.");
    }
    return Template.of(url, saved == null ? null : saved.url(), "The URL");
  }

  private static Map<String, Template> headers(Map<String, String> given, RequestSpec before) {
    var headers = new LinkedHashMap<String, Template>();
    given.forEach(
        (name, value) ->
            headers.put(
                name,
                Template.of(
                    value,
                    before.header(name).orElse(null),
                    "The header " + Names.abbreviate(name))));
    return headers;
  }

  /** An object is a form's fields if the content type says so. Clients send one as text too. */
  private Body body(String type, Body before) {
    if (bodyFile != null) {
      if (body != null) {
        throw SluiceException.badParams("Give 'body' or 'bodyFile', not both.");
      }
      return new Body(null, List.of(), absolute(bodyFile));
    }
    if (body == null) {
      return before;
    }
    String text = body.isTextual() ? body.textValue() : Json.write(body);
    boolean multipart = type.startsWith("multipart/") && !type.contains("boundary=");
    if ((multipart || type.startsWith("application/x-www-form-urlencoded"))
        && text.matches("(?s)\\s*\\{\\s*[\"}].*")) {
      List<Map.Entry<String, JsonNode>> fields =
          Json.parse(text, "'body'")
              .propertyStream()
              .flatMap(
                  field ->
                      (field.getValue().isArray()
                              ? field.getValue().valueStream()
                              : Stream.of(field.getValue()))
                          .map(value -> Map.entry(field.getKey(), value)))
              .toList();
      if (multipart) {
        return new Body(null, parts(fields, before), null);
      }
      text =
          Body.form(
              fields.stream()
                  .map(field -> Map.entry(field.getKey(), text(field.getValue())))
                  .toList());
    } else if (multipart && !text.isEmpty()) {
      throw SluiceException.badParams("A multipart body is an object of its parts.")
          .hint(
              "For example: {\"note\":\"hi\",\"upload\":{\"filename\":\"a.txt\",\"content\":\"…\"}}");
    }
    return text.isEmpty() ? Body.NONE : Body.of(Template.of(text, before.text(), "The body"));
  }

  private static List<Body.Part> parts(List<Map.Entry<String, JsonNode>> fields, Body before) {
    var earlier = new ArrayList<>(before.parts());
    var parts = new ArrayList<Body.Part>();
    for (var field : fields) {
      Optional<Body.Part> was =
          earlier.stream().filter(part -> part.name().equals(field.getKey())).findFirst();
      was.ifPresent(earlier::remove);
      JsonNode part =
          field.getValue().isObject()
              ? field.getValue()
              : Json.object().set("content", field.getValue());
      part.forEachEntry(
          (name, _) -> {
            if (!PART_FIELDS.contains(name)) {
              throw SluiceException.unknown(
                  ErrorCode.BAD_PARAMS, "field of a part", name, PART_FIELDS);
            }
          });
      parts.add(
          new Body.Part(
              field.getKey(),
              Template.of(
                  text(part.path("content")),
                  was.map(Body.Part::value).orElse(null),
                  "The part " + Names.abbreviate(field.getKey())),
              part.path("filename").textValue(),
              part.path("contentType").textValue(),
              part.hasNonNull("file") ? absolute(part.path("file").asText()) : null));
    }
    return parts;
  }

  private static String text(JsonNode value) {
    return value.isContainerNode() ? Json.write(value) : value.asText("");
  }

  static String absolute(String file) {
    return Path.of(file).toAbsolutePath().normalize().toString();
  }
}
