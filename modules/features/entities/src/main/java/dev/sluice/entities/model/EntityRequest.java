package dev.sluice.entities.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One action of the entity wire. Its JSON is that action's {@code params}. */
public sealed interface EntityRequest {
  /** The most entities on a page. */
  int MAX_LIMIT = 80;

  default String action() {
    return switch (this) {
      case Digest _ -> "get_schema_digest";
      case Query _ -> "query_entities";
      case Get _ -> "get_entity";
      case Create _ -> "create_entity";
      case Update _ -> "update_entity";
      case Delete _ -> "delete_entity";
      case CallMethod _ -> "call_method";
    };
  }

  default ObjectNode describe() {
    return Json.object().put("action", action()).setAll((ObjectNode) Json.tree(this));
  }

  /** A request about one table. */
  sealed interface OnTable extends EntityRequest {
    String dataclass();
  }

  /** A request that changes one entity. */
  sealed interface Change extends OnTable {}

  record Digest() implements EntityRequest {}

  record Query(
      String dataclass,
      @Nullable String filter,
      @Nullable List<JsonNode> params,
      @Nullable String orderBy,
      @Nullable List<String> attributes,
      @Nullable Long offset,
      @Nullable Long limit)
      implements OnTable {}

  record Get(String dataclass, JsonNode key, @Nullable List<String> attributes)
      implements OnTable {}

  record Create(String dataclass, ObjectNode values) implements Change {}

  record Update(String dataclass, JsonNode key, ObjectNode values) implements Change {}

  record Delete(String dataclass, JsonNode key) implements Change {}

  record CallMethod(String name, List<JsonNode> args) implements EntityRequest {}
}
