package dev.sluice.gateway.flow;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.ApprovalDesk;
import dev.sluice.gateway.Preview;
import java.time.Duration;
import java.util.function.Supplier;

/** The operator's answer to a request for approval. */
record AnswerAction(ApprovalDesk desk, String approval, Supplier<ObjectNode> answer)
    implements Action<ObjectNode> {
  @Override
  public Classification classify() {
    return Classification.write("it answers a request for approval");
  }

  @Override
  public Preview preview() {
    desk.trace(approval);
    return Preview.of(Json.object().set("request", desk.get(approval, Duration.ZERO)));
  }

  @Override
  public ObjectNode run() {
    return answer.get();
  }
}
