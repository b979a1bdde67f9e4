package dev.sluice.core.flow;

import dev.sluice.core.plan.Operation;

/** Runs of flows, and approvals. */
public non-sealed interface FlowOperation<R> extends Operation<R> {}
