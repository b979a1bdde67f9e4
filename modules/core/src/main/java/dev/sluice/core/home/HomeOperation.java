package dev.sluice.core.home;

import dev.sluice.core.plan.Operation;

/** Workspaces as files. */
public non-sealed interface HomeOperation<R> extends Operation<R> {}
