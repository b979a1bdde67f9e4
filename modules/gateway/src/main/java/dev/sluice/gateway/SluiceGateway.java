package dev.sluice.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.AreaContext;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Deadline;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.core.files.Home;
import dev.sluice.core.people.People;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.token.TokenAuthenticator;
import dev.sluice.core.tool.CallOptions;
import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.store.Housekeeping;
import dev.sluice.store.RateLimits;
import dev.sluice.store.Results;
import dev.sluice.store.Secrets;
import dev.sluice.store.Storage;
import dev.sluice.store.Store;
import dev.sluice.store.Vault;
import java.nio.file.InvalidPathException;
import java.time.Clock;
import java.util.List;
import java.util.Timer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gateway: runs a call through the pipeline, then masks, logs and cuts whatever came of it. */
public final class SluiceGateway implements Gateway {
  private final Storage storage;
  private final GatewayParts parts;
  private final Timer housekeeping;

  private final Deadlines deadlines = new Deadlines();

  public SluiceGateway(Home home, Areas areas, Clock clock) {
    storage = Storage.open(home, clock);
    Vault vault = storage.vault();
    Store store = storage.store();
    var secrets = new Secrets(vault, home, clock);
    parts =
        new GatewayParts(
            this,
            home,
            clock,
            store,
            vault,
            secrets,
            storage.log(),
            new Results(home, clock),
            new Maskers(storage, secrets, clock),
            areas.tools(),
            new Binders(areas, this::background));
    housekeeping = new Housekeeping(home, store, clock).start();
  }

  private AreaContext background() {
    return new BackgroundContext(parts);
  }

  @Override
  public Outcome call(Caller caller, Request request) {
    var deadline = new Deadline(CallOptions.timeoutIn(request.arguments()));
    return deadline.run(() -> call(caller, request, deadline));
  }

  private Outcome call(Caller caller, Request request, Deadline deadline) {
    var trace = new Trace(parts, caller, request.tool());
    try {
      ObjectNode result = new Dispatch(parts, deadlines, caller, request, trace).run(deadline);
      return new Outcome.Done(trace.finish(result, null), trace.images(), trace.approverView());
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError thrown) {
      SluiceException failure = asFailure(thrown);
      return Outcome.failure(
          failure.code(), trace.finish(failure.toJson(), failure.code()), trace.approverView());
    }
  }

  private static SluiceException asFailure(Throwable thrown) {
    return switch (thrown) {
      case SluiceException failure -> failure;
      case OutOfMemoryError _ ->
          SluiceException.tooLarge("The call needed more memory than Sluice has.");
      case InvalidPathException bad ->
          SluiceException.badParams("That is not a path: " + bad.getReason() + ".");
      default ->
          new SluiceException(ErrorCode.INTERNAL, "Sluice failed unexpectedly: " + thrown, thrown)
              .detail(
                  "at",
                  Stream.of(thrown.getStackTrace())
                      .map(String::valueOf)
                      .filter(frame -> frame.contains("dev.sluice"))
                      .findFirst()
                      .orElse(null));
    };
  }

  /** Loads what most first calls need. It connects to nothing. */
  public void preload() {
    var _ = parts.maskers().bestAvailable();
  }

  @Override
  public TokenAuthenticator authenticator() {
    return new StoredTokenAuthenticator(storage, parts.clock());
  }

  @Override
  public People people() {
    return new StoredPeople(storage, parts.clock(), RateLimits.inMemory());
  }

  @Override
  public void startBackgroundWork() {
    parts.binders().startBackgroundWork();
  }

  @Override
  public ToolCatalog tools() {
    return parts.tools();
  }

  @Override
  public Workspace workspace(@Nullable String name) {
    String chosen = name != null ? name : parts.home().environment().get("SLUICE_WORKSPACE");
    return WorkspaceScope.namedOrActive(parts.store().snapshot(), chosen);
  }

  @Override
  public Scope scope(Caller caller) {
    return WorkspaceScope.of(parts, caller, null);
  }

  @Override
  public List<Scope> scopes(Caller caller) {
    return parts.store().snapshot().workspaces().stream()
        .filter(caller::reaches)
        .<Scope>map(workspace -> WorkspaceScope.of(parts, caller, workspace.name()))
        .toList();
  }

  @Override
  public String mask(String text) {
    return parts.maskers().bestAvailable().mask(text);
  }

  @Override
  public List<ObjectNode> activityAfter(long seq, int limit) {
    return parts.log().newest(limit, seq, Long.MAX_VALUE);
  }

  @Override
  public List<ObjectNode> activityBetween(long seq, long last) {
    return parts.log().newest(Integer.MAX_VALUE, seq, last);
  }

  /** Stores what still waits in the background, for a process that is told to end. */
  public void flush() {
    storage.pseudonyms().flush();
  }

  @Override
  public void close() {
    housekeeping.cancel();
    parts.binders().close();
    storage.close();
  }
}
