package dev.sluice.core.api;

import dev.sluice.core.plan.Operation;

/** HTTP sends and imports. */
public non-sealed interface ApiOperation<R> extends Operation<R> {}
