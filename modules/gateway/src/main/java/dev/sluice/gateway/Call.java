package dev.sluice.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Progress;
import dev.sluice.core.call.Request;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.CallOptions;
import dev.sluice.core.tool.ToolSpec;
import dev.sluice.policy.mask.Masker;
import dev.sluice.store.Entries;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One bound call of one tool: all that an action may know about it. */
public record Call(
    Services services,
    Scope scope,
    ToolSpec tool,
    CallOptions options,
    Request request,
    Trace trace) {
  public Caller caller() {
    return scope.caller();
  }

  public Workspace workspace() {
    return scope.workspace();
  }

  /** Fires when the caller cancels or the call's time is up. */
  public Cancellation cancellation() {
    return request.cancellation();
  }

  /** As much of a wait as leaves time to answer before the call's own time is up. */
  public Duration atMostUntilTimeout(Duration wait) {
    long limit = requireNonNullElse(options.timeoutMs(), Dispatch.DEFAULT_TIMEOUT_MS);
    return Duration.ofMillis(Math.min(wait.toMillis(), limit - Math.min(limit / 2, 2_000)));
  }

  public Progress progress() {
    return request.progress();
  }

  /** For whatever an action stores, streams or cuts itself. Its result is masked in any case. */
  public Masker masker() {
    return trace.masker();
  }

  /** Reads and changes this workspace's entries in one transaction. */
  public <T extends @Nullable Object> T entries(Function<Entries, T> work) {
    return services.store().entries(workspace().id(), work);
  }
}
