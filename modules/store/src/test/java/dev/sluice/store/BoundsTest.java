package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.call.Deadline;
import dev.sluice.core.files.Exports;
import dev.sluice.core.files.Home;
import dev.sluice.core.files.ScratchFolder;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.ItemGroup;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.Variable;
import dev.sluice.core.saved.Visibility;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.TestClock;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The store's total limits, its sweeping, and how long it makes a call wait. */
class BoundsTest {
  private static final Duration WEEK = Duration.ofDays(7);

  @Stored(id = "test_undo", label = "undo", visibility = Visibility.WORKSPACE)
  record Undo(String rows) {}

  private final TestClock clock = new TestClock();
  @TempDir Path folder;

  private Home home(String... more) {
    var environment =
        new HashMap<>(
            Map.of(
                "SLUICE_HOME", folder.resolve("home").toString(), "SLUICE_SECRET_STORE", "file"));
    for (String url : more) {
      environment.putAll(
          Map.of("SLUICE_STORE", url, "SLUICE_STORE_KEY", "0123456789abcdef".repeat(2)));
    }
    return Home.open(environment);
  }

  private static List<Edit> large(String name) {
    return List.of(
        new Edit.Put(
            ItemGroup.of(Variable.class, "w"),
            name,
            new Variable(name, null, "x".repeat(4_000_000), null, List.of()),
            null));
  }

  private static Optional<Undo> find(Store store, String id) {
    return store.entries("w", entries -> entries.find(Undo.class, id));
  }

  @Test
  void anAgentCannotFillTheStoreAndTheOperatorKeepsRoom() {
    Store store = Storage.open(home()).store();
    store.apply(IntStream.range(0, 16).mapToObj(i -> large("v" + i).getFirst()).toList(), false);
    assertThatThrownBy(() -> store.apply(large("more"), false)).hasMessageContaining("64 MiB");
    Saved<?> saved = store.apply(large("more"), true).getFirst();
    store.apply(List.of(new Edit.Remove(ItemGroup.of(Variable.class, "w"), saved)), false);
    assertThat(Storage.open(home()).store().snapshot().list("w", Variable.class)).hasSize(16);
  }

  @Test
  void aLargeItemThatWasReadIsWholeInTheNextProcess() {
    Store store = Storage.open(home()).store();
    store.apply(large("first"), true);
    List<Saved<Variable>> read = store.snapshot().list("w", Variable.class);
    store.apply(large("second"), true);
    assertThat(store.snapshot().characters()).isGreaterThan(8_000_000);
    assertThat(Storage.open(home()).store().snapshot().list("w", Variable.class))
        .hasSize(2)
        .startsWith(read.getFirst());
  }

  @Test
  void undoRecordsAreBackedUpMovedToASharedStoreAndExpire() {
    Store store = Storage.open(home(), clock).store();
    store.keepChangeRecord("w", "db:1", new Undo("old"), WEEK);
    Path zip = folder.resolve("backup.zip");
    Backup.write(home(), clock, zip, null);
    assertThat(store.findChangeRecord("other", Undo.class, "db:1")).isEmpty();
    try (var files = new ZipFile(zip.toFile())) {
      assertThat(files.stream().map(ZipEntry::getName))
          .anyMatch(name -> name.startsWith("files/undo/w-"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Home shared = home(PostgresServer.shared().newDatabase().url());
    StoreMove.run(shared);
    try (Storage moved = Storage.open(shared, clock)) {
      assertThat(find(moved.store(), "db:1")).contains(new Undo("old"));
    }
    assertThat(find(store, "db:1")).contains(new Undo("old"));
    clock.advance(WEEK);
    assertThat(find(store, "db:1")).isEmpty();
  }

  @Test
  void theOldestUndoRecordsGoPastEitherLimit() throws IOException {
    try (var server = new StoreServer(home(PostgresServer.shared().newDatabase().url()))) {
      for (ChangeRecords records :
          List.of(
              new ChangeRecordFiles(home()), new ChangeRecordRows(new PostgresDatabase(server)))) {
        for (String id : List.of("a", "b", "c")) {
          records.keep("w", id, new Undo("x".repeat(1000)), WEEK, clock.instant());
          for (File file : home().folder("undo").toFile().listFiles()) {
            age(file.toPath(), Duration.ofMinutes(1));
          }
        }
        Supplier<List<String>> kept =
            () ->
                Stream.of("a", "b", "c")
                    .filter(id -> records.find("w", Undo.class, id, clock.millis()).isPresent())
                    .toList();
        records.sweep(clock.instant(), 2, Long.MAX_VALUE);
        assertThat(kept.get()).containsExactly("b", "c");
        records.sweep(clock.instant(), 2, 1500);
        assertThat(kept.get()).containsExactly("c");
      }
    }
  }

  @Test
  void leftoversGoAtOnceAndExportsAfterTheirTime() throws IOException {
    Home home = home();
    var housekeeping = new Housekeeping(home, Storage.open(home, clock).store(), clock);
    Path kept = Files.writeString(home.folder("exports").resolve("of-an-earlier-release.csv"), "n");
    age(kept, Duration.ofDays(400));
    Path export = Files.writeString(home.folder("exports").resolve("new.csv"), "n");
    Path edited = Files.writeString(home.folder("exports").resolve("edited.csv"), "n");
    new Exports(home).letExpire(export);
    new Exports(home).letExpire(edited);
    age(edited, Duration.ofMinutes(-1));
    Path killedExport =
        Files.writeString(home.folder("exports/.staged00000000000000aa").resolve("part"), "n");
    Path killedBackup = Files.writeString(home.folder("backups").resolve(".staged1234"), "n");
    Path killedRestore = home.folder(".staged00000000000000bb");
    try (ScratchFolder running = ScratchFolder.in(home.folder("exports"))) {
      housekeeping.sweep();
      assertThat(List.of(killedExport, killedRestore)).noneMatch(Files::exists);
      assertThat(List.of(export, running.path())).allMatch(Files::exists);
    }
    clock.advance(Duration.ofDays(31));
    housekeeping.sweep();
    assertThat(killedBackup).doesNotExist();
    assertThat(home.folder("exports").toFile().list())
        .containsExactlyInAnyOrder("of-an-earlier-release.csv", "edited.csv");
  }

  @Test
  void waitingForTheStoresLockEndsAtTheDeadline() {
    Store store = Storage.open(home()).store();
    store.entries(
        "w",
        _ ->
            assertThatThrownBy(
                    () ->
                        CompletableFuture.supplyAsync(
                                () -> new Deadline(1).run(() -> find(store, "a")))
                            .join())
                .hasMessageContaining("did not answer within the time limit"));
    assertThat(find(store, "a")).isEmpty();
  }

  private static void age(Path file, Duration by) throws IOException {
    Files.setLastModifiedTime(
        file, FileTime.from(Files.getLastModifiedTime(file).toInstant().minus(by)));
  }
}
