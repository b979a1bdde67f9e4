package dev.sluice.store;

import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.saved.ConnectionNote;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.ItemGroup;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.TargetConnection;
import dev.sluice.core.saved.Workspace;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Applies edits inside one transaction, refusing any whose item has changed since it was planned.
 */
final class ItemWriter {
  private static final int MAX_ITEM_CHARACTERS = 4 << 20;
  private static final String KEY = " where workspace = ? and kind = ? and name = ?";
  private static final String ERASE = "update item set body = null, stamp = ?";

  private final Statements statements;
  private final Vault vault;
  private final Clock clock;
  private final boolean byOperator;
  private final long stamp;

  ItemWriter(Statements statements, Vault vault, Clock clock, boolean byOperator)
      throws SQLException {
    this.statements = statements;
    this.vault = vault;
    this.clock = clock;
    this.byOperator = byOperator;
    stamp = statements.number("select coalesce(max(stamp), 0) + 1 from item");
  }

  List<Saved<?>> apply(List<Edit> edits) throws SQLException {
    var saved = new ArrayList<Saved<?>>();
    for (Edit edit : edits) {
      switch (edit) {
        case Edit.Put put -> saved.add(put(put));
        case Edit.Remove(var group, var item) -> remove(group, item);
      }
    }
    return saved;
  }

  private Saved<?> put(Edit.Put put) throws SQLException {
    ItemGroup group = put.group();
    Saved<?> previous = put.previous();
    if (previous != null) {
      erase(group, previous);
      moveNote(group, previous, put.name());
    }
    Optional<Item> occupant = read(group, put.name());
    if (occupant.filter(item -> !item.isRemoved()).isPresent()) {
      throw changedMeanwhile(put.name());
    }
    String body = Json.write(vault.sealAll(Json.tree(put.value())));
    if (body.length() > MAX_ITEM_CHARACTERS) {
      throw SluiceException.tooLarge(
          "'" + put.name() + "' is larger than the 4 MiB that a saved item may hold.");
    }
    long revision =
        1
            + Math.max(
                occupant.map(item -> item.revision).orElse(0L),
                previous == null ? 0 : previous.revision());
    // Callers compare updatedAt, so two saves within a millisecond must still differ.
    long now =
        Math.max(clock.millis(), previous == null ? 0 : previous.updatedAt().toEpochMilli() + 1);
    statements.update("delete from item" + KEY, group.workspace(), group.kind(), put.name());
    statements.update(
        "insert into item (" + Item.COLUMNS + ") values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        group.workspace(),
        group.kind(),
        put.name(),
        stamp,
        revision,
        byOperator || (previous != null && previous.operatorMade()),
        !byOperator,
        previous == null ? now : previous.createdAt().toEpochMilli(),
        now,
        body);
    return read(group, put.name()).orElseThrow().as(put.value().getClass());
  }

  private void remove(ItemGroup group, Saved<?> item) throws SQLException {
    erase(group, item);
    moveNote(group, item, null);
    if (item.value() instanceof Workspace workspace) {
      statements.update(ERASE + " where workspace = ?", stamp, workspace.id());
      statements.update("delete from entry where workspace = ?", workspace.id());
    }
  }

  /** A connection's note takes its new name, and is removed with it if there is none. */
  private void moveNote(ItemGroup group, Saved<?> item, @Nullable String newName)
      throws SQLException {
    if (!(item.value() instanceof TargetConnection connection) || item.name().equals(newName)) {
      return;
    }
    ItemGroup notes = ItemGroup.of(ConnectionNote.class, group.workspace());
    Item found = read(notes, ConnectionNote.key(connection, item.name())).orElse(null);
    if (found == null || found.isRemoved()) {
      return;
    }
    Saved<ConnectionNote> note = found.as(ConnectionNote.class);
    if (newName == null) {
      erase(notes, note);
    } else {
      var _ = put(new Edit.Put(notes, ConnectionNote.key(connection, newName), note.value(), note));
    }
  }

  private void erase(ItemGroup group, Saved<?> item) throws SQLException {
    int erased =
        statements.update(
            ERASE + KEY + " and revision = ? and body is not null",
            stamp,
            group.workspace(),
            group.kind(),
            item.name(),
            item.revision());
    if (erased == 0) {
      throw changedMeanwhile(item.name());
    }
  }

  private Optional<Item> read(ItemGroup group, String name) throws SQLException {
    return statements
        .query(
            "select " + Item.COLUMNS + " from item" + KEY,
            Item::new,
            group.workspace(),
            group.kind(),
            name)
        .stream()
        .findFirst();
  }

  private static SluiceException changedMeanwhile(String name) {
    return SluiceException.conflict("Another call changed '" + name + "' first. Nothing was saved.")
        .hint("Read it again, then repeat the change.");
  }
}
