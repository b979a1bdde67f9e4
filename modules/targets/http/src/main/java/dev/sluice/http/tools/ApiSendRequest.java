package dev.sluice.http.tools;

import static dev.sluice.core.tool.Syntax.BODY_TEMPLATE;
import static dev.sluice.core.tool.Syntax.TEMPLATE;
import static dev.sluice.core.tool.Syntax.TEXT;
import static dev.sluice.core.tool.Syntax.URL_TEMPLATE;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Listing;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.http.model.AllowedOrigin;
import dev.sluice.http.model.ApiOperation;
import dev.sluice.http.model.Auth;
import dev.sluice.http.model.Folder;
import dev.sluice.http.model.JsonPath;
import dev.sluice.http.model.RequestSpec;
import dev.sluice.http.model.SavedRequest;
import dev.sluice.http.model.Template;
import dev.sluice.http.model.Urls;
import dev.sluice.http.model.VariableValues;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@Tool(
    about = "Send an HTTP request. {{name}} is a variable or secret.",
    example = "--request 'Shop/List orders' --select '$.items[*].id'",
    atMost = Effect.RISKY,
    audience = Audience.LISTED,
    listedIf = ApiSendRequest.MaySend.class,
    reachesTarget = true,
    yieldsRows = true,
    sameForAll = true)
record ApiSendRequest(
    @Arg(value = "Saved one.", syntax = TEXT) @Nullable String request,
    @Arg(value = "Default GET.", syntax = TEXT) @Nullable String method,
    @Arg(value = "Full URL.", takesMask = true, syntax = URL_TEMPLATE, takesPseudonyms = true)
        @Nullable String url,
    @Arg(value = "By name.", takesMask = true, syntax = TEMPLATE, takesPseudonyms = true)
        @Nullable Map<String, String> headers,
    @Arg(value = "JSON or text.", takesMask = true, syntax = BODY_TEMPLATE, takesPseudonyms = true)
        @Nullable JsonNode body,
    @Arg(value = "A local file to send as the body.", operatorOnly = true)
        @Nullable String bodyFile,
    @Arg(value = "As when saving.", sensitive = true, takesMask = true, syntax = TEMPLATE)
        @Nullable ObjectNode auth,
    @Arg(value = "Its {{names}}.", syntax = TEXT, takesPseudonyms = true)
        @Nullable ObjectNode variables,
    @Arg(value = "Variable set.", syntax = TEXT) @Nullable String environment,
    @Arg(value = "JSON path.", syntax = TEXT, takesPseudonyms = true) @Nullable String select,
    @Arg(value = "For captures.", syntax = TEXT) @Nullable ObjectNode paging)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    if (request == null && url == null) {
      throw SluiceException.badParams("Give 'request' or 'url'.")
          .hint("api_list_requests names the saved requests.");
    }
    if (select != null) {
      var _ = new JsonPath(select);
    }
    if (request == null) {
      return send(
          scope,
          null,
          new RequestDraft(method, url, headers, body, bodyFile, auth, paging).over(null, scope),
          VariableValues.Source.CALL,
          Map.of(),
          false);
    }
    var tree = new RequestTree(scope);
    Saved<SavedRequest> stored = tree.request(request);
    SavedRequest saved = stored.value();
    RequestSpec spec =
        new RequestDraft(method, url, headersOver(saved.spec()), body, bodyFile, auth, paging)
            .over(saved.spec(), scope);
    Optional<Saved<Folder>> holder =
        spec.auth() == null ? tree.authHolder(saved) : Optional.empty();
    // An agent that pairs a request with a folder's OAuth client has chosen where its token goes.
    boolean paired =
        holder
            .filter(
                folder ->
                    (stored.agentEdited() || folder.agentEdited())
                        && requireNonNull(folder.value().auth()).type() == Auth.Type.OAUTH2)
            .isPresent();
    VariableValues.Source author =
        paired || saved.author() == SavedRequest.Author.AGENT
            ? VariableValues.Source.AGENT
            : spec.equals(saved.spec())
                ? VariableValues.Source.OPERATOR
                : VariableValues.Source.CALL;
    return send(
        scope,
        tree.path(saved),
        holder.map(folder -> spec.withAuth(folder.value().auth())).orElse(spec),
        author,
        tree.defaults(saved),
        tree.isVouched(stored) && spec.equals(saved.spec()));
  }

  /** Headers that are given are added to the saved ones. */
  private @Nullable Map<String, String> headersOver(RequestSpec saved) {
    if (headers == null) {
      return null;
    }
    var merged = new LinkedHashMap<String, String>();
    saved.headers().forEach((name, value) -> merged.put(name, value.text()));
    for (String given : headers.keySet()) {
      merged.keySet().removeIf(key -> RequestSpec.headerName(key).equalsIgnoreCase(given));
    }
    merged.putAll(headers);
    return merged;
  }

  private Plan send(
      Scope scope,
      @Nullable String name,
      RequestSpec spec,
      VariableValues.Source author,
      Map<String, Template> defaults,
      boolean vouched) {
    var given = new HashMap<String, String>();
    if (variables != null) {
      variables.forEachEntry(
          (key, value) ->
              given.put(key, value.isTextual() ? value.textValue() : Json.write(value)));
    }
    var values = new VariableValues(scope, environment, given, defaults);
    RequestSpec sent =
        spec.header("Authorization").isPresent()
                && spec.auth() != null
                && spec.auth().type() != Auth.Type.API_KEY
            ? spec.withAuth(null)
            : spec;
    if (vouched) {
      requireDeclared(given.keySet(), sent);
    }
    var filled = values.of(sent.templates());
    String start = Urls.start(sent.url().text());
    String target =
        values.origins(start, true).stream().findFirst().orElse(Names.abbreviate(start));
    // Whoever sets the base URL chooses the endpoint, which is not the one that was vouched for.
    boolean asVouched =
        vouched
            && Template.of(start).variables().stream()
                .map(variable -> filled.get(variable))
                .allMatch(
                    value -> value != null && value.source() == VariableValues.Source.OPERATOR);
    return Plan.run(
        new ApiOperation.Send(target, name, sent, author, filled, environment, select, asVouched));
  }

  private static void requireDeclared(Set<String> given, RequestSpec spec) {
    List<String> declared =
        spec.templates()
            .flatMap(template -> template.variables().stream())
            .map(VariableValues::variableOf)
            .distinct()
            .toList();
    for (String variable : given) {
      if (!declared.contains(variable)) {
        throw SluiceException.unknown(ErrorCode.BAD_PARAMS, "variable", variable, declared);
      }
    }
  }

  /** A request to an origin that is not allowed is risky. */
  record MaySend() implements Listing {
    @Override
    public boolean holdsIn(Scope scope) {
      return scope.workspace().allowsChanges() || !scope.list(AllowedOrigin.class).isEmpty();
    }
  }
}
