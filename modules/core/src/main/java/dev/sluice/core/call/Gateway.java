package dev.sluice.core.call;

import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.ToolCatalog;
import org.jspecify.annotations.Nullable;

/** The one way in. Front ends see nothing else of Sluice. */
public interface Gateway {
  /** Judges, runs, masks and logs one call. It does not throw. */
  Outcome call(Caller caller, Request request);

  ToolCatalog tools();

  /** The workspace of that name or, for null, the active one. */
  Workspace workspace(@Nullable String name);

  /** The caller's default workspace as it is now, for prompts and completion. */
  Scope scope(Caller caller);

  /** Text with stored secrets and credential patterns masked. */
  String mask(String text);
}
