package dev.sluice.core.plan;

import dev.sluice.core.api.ApiOperation;
import dev.sluice.core.data.DataOperation;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.entity.EntityOperation;
import dev.sluice.core.flow.FlowOperation;
import dev.sluice.core.home.HomeOperation;
import dev.sluice.core.ssh.SshOperation;
import org.jspecify.annotations.Nullable;

/**
 * Something the gateway can do, as data, yielding an {@code R}. Its JSON form goes into the
 * fingerprint, so it holds the whole payload and nothing that differs by caller or by time.
 */
public sealed interface Operation<R>
    permits SqlOperation,
        SshOperation,
        ApiOperation,
        FlowOperation,
        EntityOperation,
        DataOperation,
        HomeOperation,
        StoreChange,
        SystemOperation {
  /** The database, host or API that it touches, or null when it stays inside Sluice. */
  @Nullable String target();
}
