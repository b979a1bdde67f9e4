package dev.sluice.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.Version;
import dev.sluice.core.call.Caller;
import dev.sluice.core.plan.SystemOperation;
import dev.sluice.store.Results;
import dev.sluice.store.Store;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;

/** Reads Sluice's own records: the activity log, kept results and its health. */
final class SystemActions {
  private static final int MAX_PAGE_BYTES = 1_000_000;
  private static final int PAGE_FRAME_BYTES = 120;

  private SystemActions() {}

  static Action<?> bind(SystemOperation<?> operation, Call call) {
    return switch (operation) {
      case SystemOperation.ListActivity query -> Action.reading(() -> activity(query, call));
      case SystemOperation.VerifyActivity _ -> Action.reading(() -> verify(call));
      case SystemOperation.Health _ -> Action.reading(() -> health(call));
      case SystemOperation.ReadResult page -> Action.reading(() -> page(page, call));
    };
  }

  /** A write has two records. Its intent is listed only while it has no outcome. */
  private static List<ObjectNode> activity(SystemOperation.ListActivity query, Call call) {
    var finished = new HashSet<Long>();
    try (Stream<ObjectNode> records = call.services().log().newestFirst()) {
      return records
          .filter(
              record -> {
                call.cancellation().check();
                if (record.has("intent")) {
                  finished.add(record.path("intent").asLong());
                }
                return !finished.remove(record.path("seq").asLong())
                    && isWanted(record, query, call);
              })
          .limit(query.limit())
          .map(record -> record.remove(List.of("hash", "principal", "workspaceId", "intent")))
          // The database's own words on an entity call may name what is hidden.
          .map(record -> call.caller().isOperator() ? record : record.remove(List.of("cause")))
          .toList();
    }
  }

  private static boolean isWanted(
      ObjectNode record, SystemOperation.ListActivity query, Call call) {
    return record.path("seq").asLong() < query.before()
        && (query.everyWorkspace()
            || record.path("workspaceId").asText().equals(call.workspace().id()))
        && (call.caller().role() != Caller.Role.TOKEN
            || record.path("principal").asText().equals(call.caller().principal()))
        && (query.tools().isEmpty() || query.tools().contains(record.path("tool").asText()))
        && (query.target() == null || touched(record, query.target()))
        && (!query.failuresOnly() || record.has("code"));
  }

  /** A call to several hosts has their names, with commas between them, as its target. */
  private static boolean touched(ObjectNode record, String target) {
    return ("," + record.path("target").asText() + ",").contains("," + target + ",");
  }

  private static ObjectNode verify(Call call) {
    ObjectNode verdict = call.services().log().verify();
    if (!verdict.path("ok").asBoolean()) {
      throw SluiceException.conflict(verdict.remove("problem").asText()).attach(verdict);
    }
    return verdict;
  }

  private static ObjectNode health(Call call) {
    ObjectNode health =
        Json.object()
            .put("status", "ok")
            .put("version", Version.current())
            .put("storeFormat", Store.FORMAT)
            .put("workspace", call.workspace().name())
            .put("effectivePolicy", call.workspace().effectivePolicy().label());
    try {
      health.put("secretStore", call.services().vault().keyLocation());
    } catch (SluiceException unavailable) {
      health.put("status", "degraded").put("problem", unavailable.getMessage());
    }
    return call.caller().isOperator()
        ? health.put("home", call.services().home().toString())
        : health;
  }

  private static ObjectNode page(SystemOperation.ReadResult wanted, Call call) {
    int budget = Math.min(call.trace().maxBytes(), MAX_PAGE_BYTES) - PAGE_FRAME_BYTES;
    int length = budget;
    while (true) {
      Results.Page page =
          call.services()
              .results()
              .read(call.trace().owner(), wanted.result(), wanted.offset(), length);
      long escaped = JsonSize.of(page.text());
      if (escaped <= budget) {
        // It was masked whole; masking a piece again could only mangle it.
        ObjectNode result = Json.object().set("text", new Json.Verbatim(page.text()));
        result.put("size", page.size()).put("truncated", page.next() < page.size());
        return page.next() < page.size() ? result.put("nextOffset", page.next()) : result;
      }
      length = (int) ((page.next() - wanted.offset()) * budget / escaped) - 1;
    }
  }
}
