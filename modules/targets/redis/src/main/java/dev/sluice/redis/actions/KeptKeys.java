package dev.sluice.redis.actions;

import dev.sluice.core.Ids;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.text.Names;
import dev.sluice.redis.model.KeyState;
import dev.sluice.redis.model.KeyUndo;
import dev.sluice.redis.model.RedisConnection;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** The keys of one change, as they are kept under its undo id. */
record KeptKeys(List<Change> changes) {
  /** {@code leftAs} is the digest of what the change made of the key. */
  record Change(KeyState before, String leftAs) {}

  private static final Duration KEPT_FOR = Duration.ofDays(7);

  static KeptKeys between(List<KeyState> before, List<KeyState> after) {
    return new KeptKeys(
        IntStream.range(0, before.size())
            .mapToObj(i -> new Change(before.get(i), after.get(i).digest()))
            .toList());
  }

  static KeyUndo find(String id, Call call) {
    return call.entries(entries -> entries.find(KeyUndo.class, id))
        .orElseThrow(
            () ->
                SluiceException.notFound("There is no undo '" + Names.abbreviate(id) + "'.")
                    .hint(
                        "Give the 'undo' that redis_execute returned. It is kept for seven days."));
  }

  static KeptKeys open(String id, Saved<RedisConnection> connection, Call call) {
    KeyUndo kept = find(id, call);
    if (!kept.place().equals(connection.value().place())) {
      throw SluiceException.conflict(
          "The connection '" + connection.name() + "' no longer points where that change went.");
    }
    return call.unseal(kept.sealed(), KeptKeys.class);
  }

  /** Returns the undo id. */
  String keep(Saved<RedisConnection> connection, Call call) {
    String id = Ids.next();
    var kept =
        new KeyUndo(
            connection.name(),
            connection.value().place(),
            call.seal(this),
            call.caller().principal());
    call.keepChangeRecord(id, kept, KEPT_FOR);
    return id;
  }
}
