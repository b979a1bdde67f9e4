package dev.sluice.sql.change;

import dev.sluice.sql.model.Changes;
import dev.sluice.sql.model.RowCounts;

/** The database's own count of the rows that a transaction has changed since the watch began. */
public interface Watch {
  /**
   * The changes that Sluice can account for.
   *
   * @param direct those of the statement's own table
   * @param cascaded those that foreign keys made
   * @param repeated those that a database may count as well, since it changed a row more than once
   * @param attempts how often the statement itself had to write a row, counting new ones that were
   *     refused but no update that left a row as it was
   */
  record Explained(Changes direct, Changes cascaded, Changes repeated, RowCounts attempts) {
    public static final Explained NOTHING = new Explained(Changes.NONE, Changes.NONE);

    Explained(Changes direct, Changes cascaded) {
      this(direct, cascaded, Changes.NONE, direct.sum());
    }

    public Changes all() {
      return direct.plus(cascaded);
    }
  }

  /**
   * @param seen all that changed, as far as is known
   * @param beyond the part of that which was not explained
   * @param complete whether the count shows that nothing else changed
   */
  record Tally(Changes seen, Changes beyond, boolean complete) {}

  /** What was counted, which reading may then explain. */
  interface Count {
    Tally given(Explained explained);
  }

  /** Says that the change is over. The count may then share a round trip with the next query. */
  Count end();
}
