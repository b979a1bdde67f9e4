package dev.sluice.gateway;

import dev.sluice.core.call.Gateway;
import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.store.ActivityLog;
import dev.sluice.store.Home;
import dev.sluice.store.Results;
import dev.sluice.store.Store;
import dev.sluice.store.Vault;

/** What the pipeline and its actions share for the life of the process. */
public record Services(
    Gateway gateway,
    Home home,
    Store store,
    Vault vault,
    ActivityLog log,
    Results results,
    Maskers maskers,
    ToolCatalog tools) {}
