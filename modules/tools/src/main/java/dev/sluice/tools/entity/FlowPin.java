package dev.sluice.tools.entity;

import dev.sluice.core.SluiceException;
import dev.sluice.core.entity.EntityMethod;
import dev.sluice.core.plan.Scope;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class FlowPin {
  static EntityMethod.PinnedFlow of(
      Scope scope, String flow, @Nullable String step, List<EntityMethod.Parameter> parameters) {
    throw SluiceException.badParams("There are no flows.");
  }
}
