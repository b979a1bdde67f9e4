package dev.sluice.store;

import dev.sluice.core.EnvironmentType;
import dev.sluice.core.Ids;
import dev.sluice.core.PersonalData;
import dev.sluice.core.Policy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.Home;
import dev.sluice.core.saved.ActiveWorkspace;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.Entries;
import dev.sluice.core.saved.ItemGroup;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Workspace;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Saved items and entries, shared by every process that uses one home. */
public final class Store {
  public static final int FORMAT = Migrations.FORMAT;

  private static final long MAX_CHARACTERS = 128L << 20;

  /** Lower, so that the operator still has room after an agent has filled the store. */
  private static final long MAX_CHARACTERS_FOR_AGENTS = 64L << 20;

  private final Database database;
  private final ChangeRecords changeRecords;
  private final Vault vault;
  private final Clock clock;
  private volatile Snapshot snapshot = Snapshot.EMPTY;

  private Store(Database database, ChangeRecords changeRecords, Vault vault, Clock clock) {
    this.changeRecords = changeRecords;
    this.database = database;
    this.vault = vault;
    this.clock = clock;
  }

  /** Opens the home's store. A new one gets the workspace {@code default}. */
  public static Store open(Home home, Vault vault, Clock clock) {
    var database = new H2Database(home.folder("store"));
    var changeRecords = new ChangeRecordFiles(home);
    var copy = new SnapshotCopy(home.folder("store"));
    Optional<Snapshot> copied = copy.load(database.generation());
    if (copied.isPresent()) {
      var store = new Store(database, changeRecords, vault, clock);
      store.snapshot = copied.get();
      return store;
    }
    Store store = open(database, changeRecords, vault, clock);
    copy.save(store.snapshot());
    return store;
  }

  static Store open(Database database, ChangeRecords changeRecords, Vault vault, Clock clock) {
    var store = new Store(database, changeRecords, vault, clock);
    if (store.snapshot().workspaces().isEmpty()) {
      store.addFirstWorkspace();
    }
    return store;
  }

  private void addFirstWorkspace() {
    var first =
        new Workspace(
            Ids.next(),
            "default",
            EnvironmentType.DEV,
            Policy.AUTO,
            PersonalData.AUTO,
            1,
            "operator");
    var active = new ActiveWorkspace(first.id());
    List<Edit> edits =
        List.of(
            new Edit.Put(ItemGroup.of(Workspace.class, ""), first.name(), first, null),
            new Edit.Put(
                ItemGroup.of(ActiveWorkspace.class, ""), ActiveWorkspace.NAME, active, null));
    database.transact(
        statements -> {
          if (refresh(statements).workspaces().isEmpty()) {
            write(statements, true, edits);
          }
          return true;
        });
  }

  /** The saved items as they are now. The database is opened only if some process changed them. */
  public Snapshot snapshot() {
    Snapshot known = snapshot;
    return known.generation == database.generation() ? known : database.transact(this::refresh);
  }

  /** Applies the edits, all or none, and returns the items that they put. */
  public List<Saved<?>> apply(List<Edit> edits, boolean byOperator) {
    return apply(edits, byOperator, List.of());
  }

  /** Also applies {@code asAgent}, as an agent's edits, in the same transaction. */
  public List<Saved<?>> apply(List<Edit> edits, boolean byOperator, List<Edit> asAgent) {
    List<Saved<?>> stored =
        change(
            byOperator ? MAX_CHARACTERS : MAX_CHARACTERS_FOR_AGENTS,
            statements -> {
              List<Saved<?>> saved = write(statements, byOperator, edits);
              if (!asAgent.isEmpty()) {
                var _ = write(statements, false, asAgent);
              }
              return saved;
            });
    for (Edit edit : edits) {
      if (edit instanceof Edit.Remove(var _, var item) && item.value() instanceof Workspace gone) {
        changeRecords.forget(gone.id());
      }
    }
    return stored;
  }

  /** Keeps an entry about a change, which {@link #entries} also finds by its id. */
  public void keepChangeRecord(String workspaceId, String id, Record value, Duration keep) {
    changeRecords.keep(workspaceId, id, value, keep, clock.instant());
  }

  public <T> Optional<T> findChangeRecord(String workspaceId, Class<T> type, String id) {
    return changeRecords.find(workspaceId, type, id, clock.millis());
  }

  void sweepChangeRecords() {
    changeRecords.sweep(clock.instant(), ChangeRecords.MAX_RECORDS, ChangeRecords.MAX_BYTES);
  }

  /** Reads and changes entries in one transaction. */
  public <T extends @Nullable Object> T entries(String workspaceId, Function<Entries, T> work) {
    return database.transact(
        statements ->
            work.apply(new StoredEntries(statements, changeRecords, workspaceId, clock.millis())));
  }

  /** Reads back what it wrote, which spares the next call opening the database. */
  private <T> T change(long maxCharacters, Database.Work<T> work) {
    record Changed<T>(T result, Snapshot snapshot) {}
    Changed<T> committed =
        database.transact(
            statements -> {
              long before = refresh(statements).characters();
              var changed = new Changed<>(work.run(statements), read(statements));
              if (changed.snapshot().characters() > Math.max(before, maxCharacters)) {
                throw SluiceException.tooLarge(
                        "The saved items would hold more than "
                            + (maxCharacters >> 20)
                            + " MiB together. Nothing was saved.")
                    .hint("Delete large saved requests, flows or SQL first.");
              }
              return changed;
            });
    snapshot = committed.snapshot();
    return committed.result();
  }

  private List<Saved<?>> write(Statements statements, boolean byOperator, List<Edit> edits)
      throws SQLException {
    // Announced before the write. If this process then dies, the others reload needlessly, which is
    // safer than keeping a stale policy.
    database.announceChange();
    return new ItemWriter(statements, vault, clock, byOperator).apply(edits);
  }

  private Snapshot refresh(Statements statements) throws SQLException {
    Snapshot fresh = read(statements);
    snapshot = fresh;
    return fresh;
  }

  private Snapshot read(Statements statements) throws SQLException {
    Snapshot known = snapshot;
    List<Item> changes =
        statements.query(
            "select " + Item.COLUMNS + " from item where stamp > ?", Item::new, known.stamp);
    return known.with(changes, database.generation());
  }
}
