package dev.sluice.gateway.entity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.SluiceException;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Preview;

record FlowMethodAction(Invocation invocation, Call call) implements Action<ObjectNode> {
  @Override
  public Classification classify() {
    return Classification.risky("its method can change data");
  }

  @Override
  public Preview preview() {
    return Preview.of(invocation.shown());
  }

  @Override
  public ObjectNode run() {
    throw SluiceException.badParams("There are no flows.");
  }
}
