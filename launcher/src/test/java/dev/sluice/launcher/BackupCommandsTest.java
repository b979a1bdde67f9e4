package dev.sluice.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.call.Consent;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.core.files.ProcessLock;
import dev.sluice.core.saved.Secret;
import dev.sluice.shell.Exit;
import dev.sluice.shell.Screen;
import dev.sluice.testkit.Harness;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackupCommandsTest {
  private static final String SECRET = "marker-7Hq2-secret";

  @TempDir Path folder;
  @AutoClose private Harness sluice;
  private Path zip;
  private Path newHome;
  private Screen.Keyboard keyboard;
  private final StringWriter shown = new StringWriter();

  @BeforeEach
  void stock() {
    sluice = new Harness(folder);
    zip = folder.resolve("home.zip");
    newHome = folder.resolve("new/home");
    sluice.setUp("workspace_set_variable", "name", "key", "value", SECRET, "secret", true);
    sluice.setUp("db_create_connection", "name", "shop", "url", "postgres://app@127.0.0.1:9/shop");
  }

  @Test
  void aBackupHoldsNoKeyAndOpensElsewhereOnlyWithOne() throws IOException {
    assertThat(backup().path("key").asText()).contains("not in the backup", keyFile().toString());

    String hex = Files.readString(keyFile());
    try (var archive = new ZipFile(zip.toFile())) {
      for (ZipEntry entry : archive.stream().toList()) {
        assertThat(new String(archive.getInputStream(entry).readAllBytes(), ISO_8859_1))
            .doesNotContain(
                SECRET, hex, Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex)));
      }
    }
    assertThatThrownBy(() -> restore(newHome, "--yes")).hasMessageContaining("not in the backup");
    Path wrong = Files.writeString(folder.resolve("wrong"), "00".repeat(32));
    assertThatThrownBy(() -> restore(newHome, "--key-file", wrong.toString()))
        .hasMessageContaining("does not hold this backup's key");
    assertThat(newHome).isEmptyDirectory();

    restore(newHome, "--key-file", keyFile().toString());

    assertThat(secretIsKnownInNewHome()).isTrue();
  }

  @Test
  void allButTheSecretsRestoreWithoutTheKey() {
    backup();

    JsonNode done = restore(newHome, "--without-secrets");

    assertThat(done.at("/secretsToSupply/0/item").asText()).isEqualTo("variable/key");
    assertThat(secretIsKnownInNewHome()).isFalse();
    try (var restored = new Harness(newHome.getParent())) {
      assertThat(restored.setUp("db_list_connections").toString()).contains("shop");
    }
  }

  @Test
  void aBackupThatHoldsItsKeyRestoresAndTheReplacedHomeKeepsItsOwn() throws IOException {
    backup();
    try (FileSystem archive = FileSystems.newFileSystem(zip)) {
      Path manifest = archive.getPath("sluice-backup.json");
      Files.write(
          manifest,
          Json.bytes(
              Json.read(Files.readString(manifest), ObjectNode.class)
                  .put("key", HexFormat.of().parseHex(Files.readString(keyFile())))));
    }
    try (var other = new Harness(newHome.getParent())) {
      other.setUp("workspace_set_variable", "name", "own", "value", "own-4711", "secret", true);
    }

    JsonNode done = restore(newHome, "--yes");
    assertThat(secretIsKnownInNewHome()).isTrue();

    zip = Path.of(done.path("earlierState").asText());
    assertThat(restore(newHome, "--yes").has("secretsToSupply")).isFalse();
    try (var other = new Harness(newHome.getParent())) {
      assertThat(other.gateway.mask("own-4711")).isEqualTo(Secret.MASK);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          workspace_set_policy | {"environmentType": "prod"} | goes from prod (read_only) to dev (full_access)
          workspace_set_policy | {"environmentType": "prod", "policy": "full_access"} | goes from prod
          workspace_set_policy | {"policy": "supervised"} | from dev (supervised) to dev (full_access)
          workspace_create | {"name": "live", "environmentType": "prod"} | 'live', which is prod (read_only), is removed
          db_update_connection | {"name": "shop", "readOnly": true} | earlier readOnly of the db_connection 'shop'
          db_update_connection | {"name": "shop", "url": "postgres://app@127.0.0.1:9/shop?sslmode=verify-full"} | earlier address
          api_allow_origin | {"origin": "http://127.0.0.1:9", "remove": true} | gets back the api_origin
          workspace_set_variable | {"name": "key", "origins": ["http://127.0.0.1:7"]} | earlier origins of the variable 'key'
          """)
  void aRestoreThatLoosensAGuardSaysSoAndNeedsMoreThanYes(
      String tool, String arguments, String warning) throws IOException {
    sluice.setUp("api_allow_origin", "origin", "http://127.0.0.1:9");
    sluice.setUp("workspace_set_variable", "name", "key", "origins", "http://127.0.0.1:9");
    backup();
    Request tighten = Request.of(tool, Json.read(arguments, ObjectNode.class)).with(Consent.YES);
    assertThat(sluice.gateway.call(sluice.operator, tighten)).isInstanceOf(Outcome.Done.class);

    for (String flag : List.of("--yes", "--loosen")) {
      assertThatThrownBy(() -> restore(sluice.home.path(), flag))
          .hasMessageContaining(warning)
          .extracting("code")
          .isEqualTo(ErrorCode.CONFIRMATION_REQUIRED);
    }
    JsonNode done = restore(sluice.home.path(), "--yes", "--loosen");

    assertThat(done.path("loosened").toString()).contains(warning);
    assertThat(sluice.filesHolding(warning)).singleElement().asString().contains("activity");
  }

  @Test
  void aTerminalShowsWhatIsLoosenedAndAnswersOnlyForThat() {
    backup();
    sluice.policy("guarded");
    keyboard = agreeingAfter(() -> sluice.policy("read_only"));
    assertThatThrownBy(() -> restore(sluice.home.path())).hasMessageContaining("meanwhile");

    keyboard = agreeingAfter(() -> assertThat(shown.toString()).contains("from dev (read_only)"));
    restore(sluice.home.path());

    assertThat(sluice.setUp("workspace_current").path("policy").asText()).isEqualTo("auto");
  }

  @Test
  void yesIsEnoughToBringBackWhatWasLostOrToTighten() {
    sluice.setUp("db_create_connection", "name", "crm", "url", "postgres://app@127.0.0.1:9/crm");
    sluice.setUp("db_update_connection", "name", "shop", "readOnly", true);
    sluice.policy("guarded");
    backup();
    sluice.policy("full_access");
    sluice.setUp("db_delete_connection", "name", "crm");
    sluice.setUp("db_update_connection", "name", "shop", "readOnly", false, "password", "x");
    sluice.setUp("workspace_delete_variable", "name", "key");
    sluice.setUp("api_allow_origin", "origin", "http://127.0.0.1:9");

    assertThat(restore(sluice.home.path(), "--yes").has("loosened")).isFalse();

    assertThat(sluice.setUp("workspace_current").toString()).contains("guarded", "crm");
  }

  @Test
  void aRevokedTokenStaysSoWhenAnotherHasItsName() {
    newToken();
    backup();
    sluice.setUp("token_revoke", "name", "ci");
    newToken();

    restore(sluice.home.path(), "--yes");

    assertThat(sluice.setUp("token_list").path("tokens")).isEmpty();
  }

  @Test
  void filesAreKeptWhateverTheirNames() throws IOException {
    List<String> names = List.of("yarn.lock", "lock", "notes-journal", "a", "a-wal", ".staged.txt");
    for (String name : names) {
      Files.writeString(sluice.home.folder("transfer").resolve(name), name);
    }
    backup();

    restore(newHome, "--without-secrets");

    names.forEach(name -> assertThat(newHome.resolve("transfer/" + name)).hasContent(name));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void localTablesThatTheBackupLacksAreGone(boolean queriedBefore) throws IOException {
    String csv = Files.writeString(folder.resolve("a.csv"), "n\n1\n").toString();
    if (queriedBefore) {
      sluice.setUp("db_query_readonly", "connection", "local", "sql", "select 1");
    }
    backup();
    sluice.setUp("data_import", "table", "later", "path", csv);
    assertThat(readLater().path("rowCount").asInt()).isOne();

    restore(sluice.home.path(), "--yes");

    assertThat(readLater().toString()).contains("later does not exist");
    sluice.setUp("data_import", "table", "later", "path", csv);
    assertThat(readLater().path("rowCount").asInt()).isOne();
  }

  @Test
  void whatAKilledBackupLeftIsRemovedAndALiveOneIsNot() throws IOException {
    String killed = ".staged0123456789abcdef";
    Path work = sluice.home.folder(killed);
    Files.writeString(work.resolve("destination"), folder.toString());
    Path outside = Files.writeString(folder.resolve(killed + ".zip"), "half");
    Path live = sluice.home.folder(".stagedfedcba9876543210");

    try (var _ = ProcessLock.tryTake(Path.of(live + ".lock")).orElseThrow()) {
      backup();
    }

    assertThat(List.of(work, outside)).noneMatch(Files::exists);
    assertThat(live).exists();
    restore(sluice.home.path(), "--yes");
    assertThat(sluice.home.path()).isDirectoryNotContaining("glob:**/.staged*");
  }

  private void newToken() {
    sluice.setUp("token_create", "name", "ci", "tools", "db_query_readonly");
  }

  private JsonNode readLater() {
    return sluice.asAgent("db_query_readonly", "connection", "local", "sql", "select * from later");
  }

  private boolean secretIsKnownInNewHome() {
    try (var restored = new Harness(newHome.getParent())) {
      return restored.gateway.mask(SECRET).equals(Secret.MASK);
    }
  }

  private Path keyFile() {
    return sluice.home.path().resolve("secrets/key");
  }

  private static Screen.Keyboard agreeingAfter(Runnable meanwhile) {
    return new Screen.Keyboard() {
      @Override
      public Optional<String> ask(String prompt) {
        meanwhile.run();
        return Optional.of("y");
      }

      @Override
      public Optional<String> askUnseen(String prompt) {
        return Optional.empty();
      }
    };
  }

  private JsonNode backup() {
    return run(BackupCommands::backup, sluice.home.path());
  }

  private JsonNode restore(Path home, String... flags) {
    return run(BackupCommands::restore, home, flags);
  }

  private JsonNode run(BiFunction<App, List<String>, Exit> command, Path home, String... flags) {
    var out = new StringWriter();
    var screen = new Screen(new PrintWriter(out), new PrintWriter(shown), keyboard);
    try (var app =
        new App(Map.of("SLUICE_HOME", home.toString(), "SLUICE_SECRET_STORE", "file"), screen)) {
      List<String> words =
          Stream.concat(Stream.of(zip.toString(), "--json"), Stream.of(flags)).toList();
      assertThat(command.apply(app, words)).isEqualTo(Exit.DONE);
    }
    return Json.parse(out.toString(), "The result");
  }
}
