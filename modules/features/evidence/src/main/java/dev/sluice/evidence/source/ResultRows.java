package dev.sluice.evidence.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.JsonRows;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.text.Names;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Finds the rows in the result of a tool that does not stream them. */
final class ResultRows {
  /** From here on, exit codes are the shell's: for a timeout, a missing program or a signal. */
  private static final int FIRST_SHELL_EXIT_CODE = 124;

  private final @Nullable String field;
  private final RowSink sink;
  private final JsonRows objects;

  ResultRows(@Nullable String field, RowSink sink) {
    this.field = field;
    this.sink = sink;
    objects = new JsonRows(sink);
  }

  /**
   * To its tool a failed command is a result, but some of its output may be missing. An exit code
   * alone may be an answer, as it is for grep. A pipeline or a list has only the exit code of its
   * last command. Where errors are hidden, the SSH tool names each program that failed.
   */
  static void requireSuccess(ObjectNode result, String command) {
    int exitCode = result.path("exitCode").asInt();
    String errors = result.path("stderr").asText().strip();
    boolean failed =
        errors.isEmpty()
            ? exitCode < 0 || exitCode >= FIRST_SHELL_EXIT_CODE
            : exitCode != 0 || command.strip().matches("(?s).*[|;(\\n].*");
    if (failed) {
      throw new SluiceException(
          ErrorCode.QUERY_ERROR,
          "The command failed, so nothing was kept: "
              + (errors.isEmpty() ? "exit code " + exitCode : Names.abbreviate(errors)));
    }
  }

  /** Returns how many rows it had, if they were a list that a further page can continue. */
  OptionalInt add(ObjectNode result) {
    JsonNode found = field == null ? mainPart(result) : result.at("/" + field.replace('.', '/'));
    if (found.isMissingNode()) {
      throw SluiceException.unknown(
          ErrorCode.BAD_PARAMS,
          "field",
          String.valueOf(field),
          result.propertyStream().map(Map.Entry::getKey).toList());
    }
    if (found.path("columns").isArray() && found.path("rows").isArray()) {
      sink.columns(
          found
              .path("columns")
              .valueStream()
              .map(
                  column ->
                      new Rows.Column(column.path("name").asText(), column.path("type").asText()))
              .toList());
      found.path("rows").forEach(row -> sink.row((ArrayNode) row));
      return OptionalInt.of(found.path("rows").size());
    } else if (found.isTextual()) {
      lines(found.textValue(), sink);
    } else if (found.isArray()) {
      found.forEach(objects::add);
      return OptionalInt.of(found.size());
    } else {
      var _ = objects.add(found);
    }
    return OptionalInt.empty();
  }

  private static JsonNode mainPart(ObjectNode result) {
    if (result.has("columns") && result.has("rows")) {
      return result;
    }
    for (String text : List.of("stdout", "content")) {
      if (result.has(text)) {
        return result.get(text);
      }
    }
    if (result.path("value").isArray()) {
      return result.get("value");
    }
    List<String> lists =
        result
            .propertyStream()
            .filter(
                field ->
                    field.getValue().isArray()
                        && field.getValue().valueStream().allMatch(JsonNode::isObject))
            .map(Map.Entry::getKey)
            .toList();
    if (lists.size() > 1) {
      throw SluiceException.badParams(
              "The result has several lists: " + String.join(", ", lists) + ".")
          .hint("Name one in 'field'.");
    }
    return lists.isEmpty() ? result : result.path(lists.getFirst());
  }

  private static void lines(String text, RowSink sink) {
    sink.columns(List.of(new Rows.Column("line", "integer"), new Rows.Column("text", "text")));
    int number = 0;
    for (String line : text.lines().toList()) {
      var _ = sink.row(Json.array().add(++number).add(line));
    }
  }
}
