package dev.sluice.console;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Progress;
import dev.sluice.core.call.Request;
import dev.sluice.core.people.TeamRole;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.text.Escaping;
import dev.sluice.core.text.Names;
import dev.sluice.transport.http.HttpCall;
import dev.sluice.transport.http.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request of a signed-in person: what a page reads it, calls the gateway and answers with. */
final class Visit {
  private final Gateway gateway;
  private final HttpCall http;
  private final Visitor visitor;
  private final String root;
  private final List<Page> pages;
  private final String section;
  private final String version;
  private Workspace workspace;

  Visit(
      Gateway gateway,
      HttpCall http,
      Visitor visitor,
      String root,
      List<Page> pages,
      String section) {
    this.gateway = gateway;
    this.http = http;
    this.visitor = visitor;
    this.root = root;
    this.pages = pages;
    this.section = section;
    // Taken before any call, so that a change during this request shows as a newer version.
    version = gateway.people().approvalsVersion(visitor.roles().keySet());
    workspace = visitor.usualWorkspace();
    String named = value("workspace");
    if (named != null) {
      enter(named);
    }
  }

  Visitor visitor() {
    return visitor;
  }

  Workspace workspace() {
    return workspace;
  }

  /** From here on, calls and links are in this workspace, and the frame shows it. */
  void enter(String name) {
    String missing = "You have no workspace '" + Names.abbreviate(name) + "'.";
    workspace = visitor.workspace(name).orElseThrow(() -> SluiceException.notFound(missing));
  }

  /** A value of the form or, for a GET, of the URL's query. It is null if it is blank. */
  @Nullable String value(String name) {
    String value = http.method().equals("POST") ? http.field(name) : http.parameter(name);
    return value == null || value.isBlank() ? null : value.strip();
  }

  /** Those of these values that were given, as a tool's arguments. */
  ObjectNode values(String... names) {
    ObjectNode given = Json.object();
    Stream.of(names).forEach(name -> given.put(name, value(name)));
    return given.removeNulls();
  }

  /** Every value of the URL's query, blank ones too. */
  ObjectNode query() {
    ObjectNode given = Json.object();
    http.parameterNames().forEach(name -> given.put(name, http.parameter(name)));
    return given;
  }

  /** Makes a call as the visitor, however it ends. */
  Outcome attempt(Request request) {
    return attempt(request, http.cancellation());
  }

  /** The same for a call that may outlast this request. */
  Outcome attempt(Request request, Cancellation stop) {
    return gateway.call(
        visitor.callerIn().apply(workspace), request.watchedBy(stop, Progress.NONE));
  }

  /** Makes a call whose failure is shown in place of the page. */
  Outcome.Done call(Request request) {
    return succeeded(attempt(request));
  }

  ObjectNode call(String tool, ObjectNode arguments) {
    return call(Request.of(tool, arguments)).json();
  }

  /** The items of the list in one field of a call's result. */
  Stream<JsonNode> list(String tool, ObjectNode arguments, String field) {
    return call(tool, arguments).path(field).valueStream();
  }

  static Outcome.Done succeeded(Outcome outcome) {
    if (outcome instanceof Outcome.Done done) {
      return done;
    }
    JsonNode error = outcome.json().path("error");
    throw new SluiceException(
        ErrorCode.valueOf(error.path("code").asText()), error.path("message").asText());
  }

  boolean hasTool(String name) {
    return gateway.tools().find(name).isPresent();
  }

  /** The address of a page in this workspace. */
  String link(String path) {
    return link(path, Json.object());
  }

  String link(String path, ObjectNode query) {
    return linkIn(workspace, path)
        + query
            .propertyStream()
            .map(part -> "&" + part.getKey() + "=" + Escaping.url(part.getValue().asText()))
            .collect(joining());
  }

  private String linkIn(Workspace other, String path) {
    return root + "/" + path + "?workspace=" + Escaping.url(other.name());
  }

  /** The template, filled from the model, inside the frame. */
  Reply page(String title, String template, Record model) {
    return Templates.page(200, template, frame(title, true), model);
  }

  /** The same for a page that is not about one workspace. */
  Reply pageOfAllWorkspaces(String title, String template, Record model) {
    return Templates.page(200, template, frame(title, false), model);
  }

  /** A page that is a heading, a sentence and blocks. */
  Reply page(String title, String about, List<Block> blocks) {
    record Plain(String about, List<Block> blocks) {}
    return page(title, "plain", new Plain(about, blocks));
  }

  Reply failure(SluiceException failure) {
    Notice notice = Notice.of(failure, link(isPage(section) ? section : "approvals"));
    return Templates.page(
        Reply.statusOf(failure.code()), "failure", frame(notice.title(), true), notice);
  }

  private boolean isPage(String path) {
    return pages.stream().anyMatch(page -> page.path().equals(path));
  }

  private Frame.MenuItem menuItem(Page page) {
    return new Frame.MenuItem(page.title(), link(page.path()), page.path().equals(section));
  }

  private Frame frame(String title, boolean inWorkspace) {
    TeamRole role = requireNonNull(visitor.roles().get(workspace));
    List<Frame.MenuItem> menu =
        pages.stream().filter(page -> role.includes(page.offeredTo())).map(this::menuItem).toList();
    String switchTo = isPage(section) && !section.equals("approvals") ? section : "activity";
    return new Frame(
        title,
        root,
        visitor.name(),
        visitor.formKey(),
        version,
        menu,
        inWorkspace ? Frame.Place.of(workspace, link(switchTo)) : null,
        visitor.roles().keySet().stream()
            .sorted(comparing(Workspace::name))
            .map(each -> Frame.Place.of(each, linkIn(each, switchTo)))
            .toList());
  }
}
