package dev.sluice.core.db;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is, and who logs in.
 *
 * @param host null for a database in a local file
 * @param database its name or, for a local one, its absolute path
 * @param options driver options, sorted by name
 */
public record DbAddress(
    DbEngine engine,
    @Nullable String host,
    int port,
    String database,
    @Nullable String user,
    SortedMap<String, String> options) {

  /** The address as a URL with no password. */
  public String url() {
    if (host == null) {
      return engine.label() + ":" + database;
    }
    return engine.label()
        + "://"
        + (user == null ? "" : user + "@")
        + host
        + ":"
        + port
        + "/"
        + database;
  }
}
