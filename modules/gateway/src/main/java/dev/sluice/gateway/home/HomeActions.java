package dev.sluice.gateway.home;

import dev.sluice.core.home.HomeOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Call;

/** Binds these operations to what runs them. */
public final class HomeActions {
  private final Kinds kinds = Kinds.discover();

  public Action<?> bind(HomeOperation<?> operation, Call call) {
    return switch (operation) {
      case HomeOperation.Export export -> new ExportAction(export, call, kinds);
      case HomeOperation.Import wanted -> new ImportAction(wanted, call, kinds);
    };
  }
}
