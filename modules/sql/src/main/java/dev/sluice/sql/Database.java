package dev.sluice.sql;

import dev.sluice.core.call.Cancellation;
import dev.sluice.core.db.DbConnection;
import java.net.InetSocketAddress;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A saved connection as one call reaches it.
 *
 * @param id tells it from other saved connections, and stays the same when it is edited
 * @param tunnel gives the address that leads to its host, or is null to go there directly
 */
public record Database(
    String id,
    DbConnection connection,
    @Nullable Supplier<InetSocketAddress> tunnel,
    Cancellation cancellation) {}
