package dev.sluice.core.area;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.Json;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.call.Progress;
import dev.sluice.core.call.Request;
import dev.sluice.core.files.Home;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.Entries;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.CallOptions;
import dev.sluice.core.tool.ToolSpec;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One call of one tool: all that an action may know and use. Only the gateway makes one, and it
 * widens what the call can do as it judges it. While the action classifies, it has no secret and
 * runs nothing. While it previews, it can read. While it runs, it can do what was judged.
 */
public interface Call {
  Scope scope();

  ToolSpec tool();

  CallOptions options();

  Request request();

  CallLog trace();

  Home home();

  /** For calls of other tools, each of which is judged and logged by itself. */
  Gateway gateway();

  /**
   * For whatever an action stores or cuts itself. Its result, and the rows that it streams to
   * {@link Request#rows}, are masked in any case. It gives pseudonyms to a caller who is shown
   * them.
   */
  Masker masker();

  Pseudonyms pseudonyms();

  /** A secret, for an engine to log in or send with. */
  Credential credential(Secret secret);

  /** Encrypts what is kept for later, such as old rows, under the home's key. */
  byte[] encrypt(byte[] plain);

  byte[] decrypt(byte[] encrypted);

  /** A value's JSON, encrypted, as text that an entry can hold. */
  default String seal(Object value) {
    return Base64.getEncoder().encodeToString(encrypt(Json.bytes(value)));
  }

  default <T> T unseal(String sealed, Class<T> type) {
    return Json.read(new String(decrypt(Base64.getDecoder().decode(sealed)), UTF_8), type);
  }

  /** Reads and changes, in one transaction, this workspace's entries that the caller may find. */
  <T extends @Nullable Object> T entries(Function<Entries, T> work);

  /**
   * Keeps a record about a change for up to seven days, much more quickly than {@link #entries},
   * which also finds it by its id. It is on disk when this returns. The id of an undo's kind ends
   * in {@code undo}, so that a shared store counts it towards their limit.
   */
  void keepChangeRecord(String id, Record value, Duration keep);

  /** Finds only what {@link #keepChangeRecord} kept, if the caller may. */
  <T> Optional<T> findChangeRecord(Class<T> type, String id);

  /** The keys under which the files that the caller may read are kept. The first is its own. */
  List<String> fileOwners();

  /** Saves some edits as the caller's own and others as an agent's, all or none. */
  void apply(List<Edit> own, List<Edit> asAgent);

  /** Keeps text that is already masked for {@code result_read}, and returns its id. */
  String keepResult(String text);

  /** An operation as part of this call. Running it is refused if it is graver than the call. */
  <R> Action<R> nested(Operation<R> operation);

  /**
   * This call in another scope, for nested work whose rows and progress the caller must not see.
   */
  Call detached(Scope scope);

  /** Runs a {@link #nested} operation, which gives its rows, masked, to {@code sink}. */
  void stream(Operation<?> operation, RowSink sink);

  /** This call for work that can be stopped while the rest of it goes on. */
  Call stoppedBy(Cancellation cancellation);

  /**
   * Judges another call and runs nothing. It throws what that would, short of asking for consent.
   */
  StepPreview previewStep(Caller caller, Request request, StepPreview.Depth depth);

  /** As much of a wait as leaves time to answer before the call's own time is up. */
  Duration atMostUntilTimeout(Duration wait);

  default String reveal(Secret secret) {
    return credential(secret).text(cancellation());
  }

  default void apply(Edit edit) {
    apply(List.of(edit), List.of());
  }

  default Caller caller() {
    return scope().caller();
  }

  default Clock clock() {
    return scope().clock();
  }

  default Workspace workspace() {
    return scope().workspace();
  }

  /** Fires when the caller cancels or the call's time is up. */
  default Cancellation cancellation() {
    return request().cancellation();
  }

  default Progress progress() {
    return request().progress();
  }
}
