package dev.sluice.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Gateway;
import dev.sluice.transport.http.Endpoint;
import dev.sluice.transport.http.HttpCall;
import dev.sluice.transport.http.Reply;
import java.security.MessageDigest;
import java.util.List;
import java.util.stream.Stream;

/** Finds who is asking, refuses forged requests, and hands each of the others to its page. */
public record Console(Gateway gateway, SignIn signIn) implements Endpoint {
  static final String PATH = "/console";

  /** Nothing loads from elsewhere, nothing inline runs, and no page can be framed. */
  private static final String CONTENT_POLICY =
      "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  /** In the order of the menu. */
  private static final List<Page> PAGES =
      List.of(
          new ApprovalsPage(),
          new DashboardsPage(),
          new ActivityPage(),
          new ChangesPage(),
          new RunsPage(),
          new WorkspacePage(),
          new PeoplePage());

  @Override
  public String path() {
    return PATH;
  }

  @Override
  public boolean hasSubpaths() {
    return true;
  }

  @Override
  public String method() {
    return "GET, POST";
  }

  @Override
  public boolean takes(String method) {
    return method.equals("GET") || method.equals("POST");
  }

  /** The server checks no token here, and none counts: only the session's cookie does. */
  @Override
  public Access access() {
    return Access.OPEN;
  }

  @Override
  public int maxBodyBytes() {
    return 16 << 10;
  }

  @Override
  public Reply serve(HttpCall http) {
    return secured(
        Assets.at(http.path()).or(() -> signIn.serve(http)).orElseGet(() -> servePage(http)));
  }

  @Override
  public Reply refusal(int status, SluiceException failure) {
    return secured(Notice.of(failure, signIn.home()).reply(status));
  }

  private Reply servePage(HttpCall http) {
    boolean posted = http.method().equals("POST");
    List<String> path = pathBelowRoot(http);
    String first = path.isEmpty() ? "approvals" : path.getFirst();
    Visitor visitor = signIn.visitor(http).orElse(null);
    if (visitor == null) {
      if (posted || first.equals("version")) {
        throw new SluiceException(
            ErrorCode.AUTH_DENIED, "You are not signed in. Nothing was done.");
      }
      return signIn.begin(http);
    }
    if (posted) {
      refuseForged(http, visitor);
    }
    if (first.equals("version")) {
      return Reply.text("text/plain", gateway.people().approvalsVersion(visitor.roles().keySet()));
    }
    if (posted && first.equals("sign-out")) {
      return signIn.end(http);
    }
    if (visitor.roles().isEmpty()) {
      return Notice.noAccess(visitor, signIn.root()).reply(403);
    }
    var visit = new Visit(gateway, http, visitor, signIn.root(), PAGES, first);
    try {
      Page page =
          PAGES.stream()
              .filter(each -> each.path().equals(first))
              .findFirst()
              .orElseThrow(Page::missing);
      List<String> rest = path.stream().skip(1).toList();
      return posted ? page.post(visit, rest) : page.get(visit, rest);
    } catch (SluiceException failure) {
      if (failure.code() == ErrorCode.INTERNAL) {
        throw failure;
      }
      return visit.failure(failure);
    }
  }

  private List<String> pathBelowRoot(HttpCall http) {
    String below =
        (http.path() + "/").startsWith(signIn.root() + "/")
            ? http.path().substring(signIn.root().length())
            : "";
    return Stream.of(below.split("/")).filter(part -> !part.isEmpty()).toList();
  }

  /** A form counts only if a browser sent it from one of this session's own pages. */
  private void refuseForged(HttpCall http, Visitor visitor) {
    byte[] sent = requireNonNullElse(http.field("csrf"), "").getBytes(UTF_8);
    if (!signIn.isOwnOrigin(http)
        || !MessageDigest.isEqual(sent, visitor.formKey().getBytes(UTF_8))) {
      throw new SluiceException(
          ErrorCode.CAP_DENIED,
          "That form did not come from this session's page. Nothing was done.");
    }
  }

  private static Reply secured(Reply reply) {
    return reply
        .with("Content-Security-Policy", CONTENT_POLICY)
        .with("X-Frame-Options", "DENY")
        .with("Cross-Origin-Opener-Policy", "same-origin")
        .with("Cross-Origin-Resource-Policy", "same-origin")
        .with("Referrer-Policy", "same-origin");
  }
}
