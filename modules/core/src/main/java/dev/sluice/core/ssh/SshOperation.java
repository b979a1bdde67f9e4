package dev.sluice.core.ssh;

import dev.sluice.core.plan.Operation;

/** Work on saved SSH connections. */
public non-sealed interface SshOperation<R> extends Operation<R> {}
