package dev.sluice.store;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.Json;
import dev.sluice.core.files.Home;
import dev.sluice.core.saved.ActiveWorkspace;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.ItemGroup;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.Variable;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedStoreTest {
  private static final String KEY = "0123456789abcdef0123456789abcdef";
  private final TestDatabase database = PostgresServer.shared().newDatabase();
  @TempDir Path folder;

  private Home home(String name, String url, String key) {
    return Home.open(
        Map.of(
            "SLUICE_HOME",
            folder.resolve(name).toString(),
            "SLUICE_SECRET_STORE",
            "file",
            "SLUICE_STORE",
            url,
            "SLUICE_STORE_KEY",
            key));
  }

  private Storage shared(String name) {
    return Storage.open(home(name, database.url(), KEY));
  }

  private static Edit secret(String text) {
    return new Edit.Put(
        ItemGroup.of(Variable.class, "w"),
        "v",
        new Variable("v", null, null, Secret.of(text), List.of()),
        null);
  }

  private static String revealed(Storage storage) {
    return storage
        .vault()
        .reveal(
            requireNonNull(
                storage
                    .store()
                    .snapshot()
                    .find("w", Variable.class, "v")
                    .orElseThrow()
                    .value()
                    .secret()));
  }

  @Test
  void twoHomesShareItemsSecretsRatesAndOneChain() {
    try (Storage one = shared("one");
        Storage two = shared("two")) {
      one.store().apply(List.of(secret("hunter-2-secret")), true);
      assertThat(revealed(two)).isEqualTo("hunter-2-secret");
      assertThat(database.value("select count(*) from sluice.item where body like '%hunter%'"))
          .isEqualTo("0");
      assertThat(two.store().snapshot().workspaces()).hasSize(1);
      assertThat(one.rates().count("t", 2)).isEmpty();
      assertThat(two.rates().count("t", 2)).isEmpty();
      assertThat(one.rates().count("t", 2)).isPresent();
      database.run("update sluice.rate_window set ends = now()");
      assertThat(two.rates().count("t", 2)).isEmpty();

      IntStream.range(0, 600)
          .parallel()
          .forEach(i -> (i % 2 == 0 ? one : two).log().append(Json.object().put("n", i), false));
      assertThat(two.log().verify().path("records").asInt()).isEqualTo(600);
      assertThat(one.log().newestFirst((_, _) -> true).map(record -> record.path("seq").asInt()))
          .hasSize(600)
          .startsWith(600, 599);
      database.run(
          "update sluice.activity set line = replace(line, '\"n\"', '\"m\"') where seq = 7");
      assertThat(one.log().verify().path("firstAltered").asInt()).isEqualTo(7);
    }
  }

  @Test
  void aFailedTransactionLeavesNothingAndALostSessionIsReplaced() throws InterruptedException {
    try (Storage one = shared("one")) {
      assertThatThrownBy(
              () -> one.store().apply(List.of(secret("first-1"), secret("second-2")), true))
          .hasMessageContaining("changed 'v' first");
      database.value(
          "select count(pg_terminate_backend(pid, 10000)) from pg_stat_activity where application_name = 'sluice-store' and datname = current_database()");
      // Longer than an idle session is trusted for.
      Thread.sleep(600);
      assertThat(one.store().snapshot().list("w", Variable.class)).isEmpty();
      one.store().apply(List.of(secret("third-3")), true);
      assertThat(revealed(one)).isEqualTo("third-3");
    }
  }

  @Test
  void aMissingOrWrongKeyIsRefused() {
    shared("one").close();
    assertThatThrownBy(() -> Storage.open(home("two", database.url(), "")))
        .hasMessageContaining("SLUICE_STORE_KEY");
    assertThatThrownBy(() -> Storage.open(home("two", database.url(), KEY + "x")))
        .hasMessageContaining("not the key");
    assertThatThrownBy(() -> Storage.open(home("two", "sqlite:/x", KEY)))
        .hasMessageContaining("PostgreSQL URL");
  }

  @Test
  void aMovedHomeKeepsItsSecretsEntriesAndChain() {
    var entry = new ActiveWorkspace("kept");
    try (Storage local = Storage.open(home("one", "", ""))) {
      local.store().apply(List.of(secret("hunter-2-secret")), true);
      local
          .store()
          .entries(
              "w",
              entries -> {
                entries.put("e", entry, Duration.ofHours(1));
                return true;
              });
      local.log().append(Json.object().put("n", 1), true);
    }
    Home moving = home("one", database.url(), KEY);
    assertThat(StoreMove.run(moving).path("activity").asInt()).isEqualTo(1);
    try (Storage other = shared("two")) {
      assertThat(revealed(other)).isEqualTo("hunter-2-secret");
      List<ActiveWorkspace> found =
          other.store().entries("w", entries -> entries.newest(ActiveWorkspace.class, 5));
      assertThat(found).containsExactly(entry);
      other.log().append(Json.object().put("n", 2), true);
      assertThat(other.log().verify().path("records").asInt()).isEqualTo(2);
    }
    assertThatThrownBy(() -> StoreMove.run(moving)).hasMessageContaining("already in use");
  }

  @Test
  void aWindowInMemoryEndsAfterAMinute() {
    var now = new AtomicLong();
    var limits = new MemoryRateLimits(now::get);
    assertThat(limits.count("a", 1)).isEmpty();
    now.set(Duration.ofSeconds(45).toNanos());
    assertThat(limits.count("a", 1)).contains(Duration.ofSeconds(15));
    assertThat(limits.count("b", 1)).isEmpty();
    now.set(Duration.ofSeconds(60).toNanos());
    assertThat(limits.count("a", 1)).isEmpty();
  }
}
