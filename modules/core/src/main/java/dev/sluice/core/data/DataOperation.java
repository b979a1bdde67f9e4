package dev.sluice.core.data;

import dev.sluice.core.plan.Operation;

/** Captures, feeds, charts and log searches. */
public non-sealed interface DataOperation<R> extends Operation<R> {}
