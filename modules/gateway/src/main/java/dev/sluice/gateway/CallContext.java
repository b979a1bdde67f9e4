package dev.sluice.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Json;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Credential;
import dev.sluice.core.area.Masker;
import dev.sluice.core.area.Pseudonyms;
import dev.sluice.core.area.StepPreview;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.call.Principals;
import dev.sluice.core.call.Progress;
import dev.sluice.core.call.Request;
import dev.sluice.core.files.Home;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.Entries;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.tool.CallOptions;
import dev.sluice.core.tool.ToolSpec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One bound call of one tool, as the pipeline holds it. Actions see it as a {@link Call}. */
record CallContext(
    GatewayParts parts,
    Scope scope,
    ToolSpec tool,
    CallOptions options,
    Request request,
    Trace trace,
    Clearance clearance)
    implements Call {

  @Override
  public Home home() {
    return parts.home();
  }

  @Override
  public Gateway gateway() {
    return parts.gateway();
  }

  @Override
  public Masker masker() {
    return trace.masker();
  }

  @Override
  public Pseudonyms pseudonyms() {
    return trace.pseudonyms();
  }

  @Override
  public Credential credential(Secret secret) {
    clearance.requireSecrets();
    return parts.secrets().credential(secret);
  }

  @Override
  public byte[] encrypt(byte[] plain) {
    return parts.vault().encrypt(plain);
  }

  @Override
  public byte[] decrypt(byte[] encrypted) {
    clearance.requireSecrets();
    return parts.vault().decrypt(encrypted);
  }

  @Override
  public <T extends @Nullable Object> T entries(Function<Entries, T> work) {
    return allEntries(all -> work.apply(new VisibleEntries(all, caller())));
  }

  @Override
  public void keepChangeRecord(String id, Record value, Duration keep) {
    parts.store().keepChangeRecord(workspace().id(), id, value, keep);
  }

  @Override
  public <T> Optional<T> findChangeRecord(Class<T> type, String id) {
    return parts
        .store()
        .findChangeRecord(workspace().id(), type, id)
        .filter(value -> Ownership.shows(caller(), value, Principals.LOCAL));
  }

  /** The entries of every caller, for the gateway's own bookkeeping. */
  <T extends @Nullable Object> T allEntries(Function<Entries, T> work) {
    return parts.store().entries(workspace().id(), work);
  }

  @Override
  public List<String> fileOwners() {
    return Ownership.visibleOwners(scope).stream()
        .map(owner -> owner + "/" + workspace().id())
        .toList();
  }

  @Override
  public void apply(List<Edit> own, List<Edit> asAgent) {
    var _ = save(own, asAgent);
  }

  /** Returns the caller's own items, as they were stored. */
  List<Saved<?>> save(List<Edit> own, List<Edit> asAgent) {
    clearance.requireRunning();
    Stream.concat(own.stream(), asAgent.stream()).forEach(this::requireDeclared);
    return parts.store().apply(own, caller().isOperator(), asAgent);
  }

  private void requireDeclared(Edit edit) {
    if (edit instanceof Edit.Put put && !parts.tools().kinds().contains(put.value().getClass())) {
      throw new IllegalStateException("No area declares the kind " + put.value().getClass());
    }
  }

  @Override
  public String keepResult(String text) {
    return parts.results().keep(trace.owner(), text);
  }

  @Override
  public <R> Action<R> nested(Operation<R> operation) {
    return new NestedAction<>(parts.binders().bind(operation, this), clearance);
  }

  @Override
  public Call detached(Scope other) {
    Request unwatched =
        Request.of(request.tool(), Json.object()).watchedBy(cancellation(), Progress.NONE);
    return new CallContext(parts, other, tool, options, unwatched, trace, clearance);
  }

  @Override
  public void stream(Operation<?> operation, RowSink sink) {
    Request streaming = request.streamingTo(new MaskedRows(trace::masker, sink));
    var call = new CallContext(parts, scope, tool, options, streaming, trace, clearance);
    var _ = call.nested(operation).run();
    call.finishRows();
  }

  /** Gives the sink the rows that masking has held back. */
  void finishRows() {
    if (request.rows() instanceof MaskedRows rows) {
      rows.finish();
    }
  }

  @Override
  public Call stoppedBy(Cancellation cancellation) {
    Request watched = request.watchedBy(cancellation, Progress.NONE);
    return new CallContext(parts, scope, tool, options, watched, trace, clearance);
  }

  @Override
  public StepPreview previewStep(Caller caller, Request other, StepPreview.Depth depth) {
    clearance.requireReading();
    return StepPreviews.of(parts, caller, other, depth);
  }

  @Override
  public Duration atMostUntilTimeout(Duration wait) {
    long limit = requireNonNullElse(options.timeoutMs(), CallOptions.DEFAULT_TIMEOUT_MS);
    return Duration.ofMillis(Math.min(wait.toMillis(), limit - Math.min(limit / 2, 2_000)));
  }
}
