package dev.sluice.sql.migration;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Another session, whose lock is in the way. The server may keep all but its id from a login.
 *
 * @param seconds the age of its transaction
 * @param query its running or last statement
 * @param certain false where the server tells only which sessions could hold the lock
 */
public record Blocker(
    long pid,
    @Nullable String user,
    @Nullable String application,
    @Nullable String state,
    @Nullable Long seconds,
    @Nullable String query,
    boolean certain) {

  /** From a row that starts with these components, in order. */
  public static Blocker of(ArrayNode row) {
    return new Blocker(
        row.get(0).asLong(),
        text(row.get(1)),
        text(row.get(2)),
        text(row.get(3)),
        row.get(4).isNull() ? null : Long.valueOf(row.get(4).asLong()),
        text(row.get(5)),
        row.get(6).asBoolean());
  }

  /** A statement may quote values that are hidden from the caller, so it can be left out. */
  public ObjectNode toJson(boolean withQuery) {
    ObjectNode json =
        Json.object()
            .put("pid", pid)
            .put("user", user)
            .put("application", application)
            .put("state", state)
            .put("seconds", seconds)
            .put("query", withQuery ? query : null)
            .removeNulls();
    return certain ? json : json.put("certain", false);
  }

  public String inWords() {
    String details =
        Stream.of(
                application,
                user == null ? null : "user " + user,
                state,
                seconds == null ? null : seconds + " s old")
            .filter(Objects::nonNull)
            .collect(joining(", "));
    return (certain ? "" : "probably ")
        + (pid == 0 ? "a prepared transaction" : "session " + pid)
        + (details.isEmpty() ? "" : " (" + details + ")");
  }

  private static @Nullable String text(JsonNode value) {
    return value.isNull() || value.asText().isEmpty() ? null : value.asText();
  }
}
