package dev.sluice.sql.model;

import dev.sluice.core.Ids;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;

/**
 * Names kept rows, and the connection that they came from, so that an undo needs no other argument.
 */
public final class UndoId {
  private UndoId() {}

  public static String next(String connection) {
    return connection + ":" + Ids.next();
  }

  public static String connection(String id) {
    int colon = id.lastIndexOf(':');
    if (colon < 0) {
      throw unknown(id);
    }
    return id.substring(0, colon);
  }

  public static SluiceException unknown(String id) {
    return SluiceException.notFound("There is no undo '" + Names.abbreviate(id) + "'.")
        .hint("Give the 'undo' that db_execute returned. It is kept for seven days.");
  }
}
