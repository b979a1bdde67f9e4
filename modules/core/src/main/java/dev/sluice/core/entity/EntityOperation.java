package dev.sluice.core.entity;

import dev.sluice.core.plan.Operation;

/** Work on entities and tokens. */
public non-sealed interface EntityOperation<R> extends Operation<R> {}
