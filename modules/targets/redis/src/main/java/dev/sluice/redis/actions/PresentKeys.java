package dev.sluice.redis.actions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.redis.engine.KeyReader;
import dev.sluice.redis.engine.KeySummary;
import dev.sluice.redis.engine.Link;
import dev.sluice.redis.engine.Reply;
import dev.sluice.redis.model.Bytes;
import dev.sluice.redis.model.KeyState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a command before it runs.
 *
 * @param states all its keys, or none if they could not be read whole
 * @param unread why they could not
 */
record PresentKeys(
    List<KeySummary> summaries, List<KeyState> states, boolean watched, @Nullable String unread) {
  static final PresentKeys NONE = new PresentKeys(List.of(), List.of(), false, null);

  /** Leaves the keys watched, where the login may do that. */
  static PresentKeys watch(Link link, List<Bytes> keys) {
    link.requireSettledSlot();
    Reply watch = link.send("WATCH", keys);
    boolean watched = !watch.isError("NOPERM");
    if (watched) {
      var _ = watch.orThrow();
    }
    try {
      List<KeySummary> summaries = KeySummary.of(link, keys, false);
      return KeyReader.tooLarge(summaries)
          .map(why -> new PresentKeys(summaries, List.of(), watched, why))
          .orElseGet(
              () -> new PresentKeys(summaries, KeyReader.present(link, summaries), watched, null));
    } catch (SluiceException failure) {
      failure.rethrowUnless(ErrorCode.QUERY_ERROR);
      return new PresentKeys(
          List.of(), List.of(), watched, "its keys cannot be read (" + failure.getMessage() + ")");
    }
  }

  /** What consent is bound to. Of keys that were not read whole, that is the type. */
  JsonNode findings() {
    return Json.strings(
        states.isEmpty()
            ? summaries.stream().map(KeySummary::type).toList()
            : states.stream().map(KeyState::valueDigest).toList());
  }
}
