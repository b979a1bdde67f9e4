package dev.sluice.evidence;

import static dev.sluice.testkit.Cases.args;
import static dev.sluice.testkit.Harness.code;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.testkit.LocalCase;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.SshServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LogTest extends LocalCase {
  private Path logs;

  @BeforeEach
  void connect() throws IOException {
    SshServer server = SshServer.shared().trustIn(folder);
    sluice.setUp("ssh_create_connection", server.connection("web1"));
    sluice.setUp("ssh_create_connection", server.connection("web2"));
    sluice.setUp("ssh_create_connection", server.connection("down", "port", Programs.freePort()));
    sluice.policy("read_only");
    logs = Files.createDirectory(folder.resolve("it's $(logs)"));
    Files.writeString(
        logs.resolve("app.log"),
        "2026-03-01T10:00:03Z ERROR order 3 failed password=hunter2-hunter2\n");
    Files.writeString(
        logs.resolve("app.log.1"),
        "2026-03-01T10:00:01Z ERROR order 1 failed password=other-hunter2\n2026-03-01T10:00:02Z INFO fine\n");
    Programs.run("gzip", logs.resolve("app.log.1"));
  }

  @Test
  void hostsAndRotatedFilesAreMergedByTime() {
    ObjectNode found =
        sluice.asAgent(
            "log_search",
            "connection",
            "web1,web2,down",
            "path",
            logs + "/app.log*",
            "level",
            "error",
            "limit",
            3);
    assertThat(
            found
                .path("entries")
                .valueStream()
                .map(
                    entry ->
                        entry.path("time").asText().substring(17)
                            + entry.path("connection").asText()))
        .containsExactly("01Zweb2", "03Zweb1", "03Zweb2");
    assertThat(found.path("matches").asInt()).isEqualTo(4);
    assertThat(found.at("/problems/0").asText()).startsWith("down: CONNECTION_FAILED");
    assertThat(found.toString()).doesNotContain("hunter2");
    assertThat(
            sluice
                .asAgent("log_search", "connection", "web1", "path", logs.toString(), "group", true)
                .path("groups")
                .findValuesAsText("count"))
        .containsExactly("2", "1");
  }

  @Test
  void aCaptureTakesEveryEntryOrFails() {
    sluice.asAgent(
        "data_capture",
        "table",
        "t",
        "tool",
        "log_search",
        "arguments",
        args("connection", "web1", "path", logs + "/*"));
    assertThat(local("select level from t where text not like '%hunter2%' order by time"))
        .isEqualTo("[[\"error\"],[\"info\"],[\"error\"]]");
    assertThat(
            code(
                sluice.asAgent(
                    "data_capture",
                    "table",
                    "t",
                    "tool",
                    "log_search",
                    "arguments",
                    args("connection", "web1,down", "path", logs + "/*"))))
        .isEqualTo("CONNECTION_FAILED");
    sluice.asAgent(
        "data_capture",
        "table",
        "t",
        "tool",
        "ssh_run_diagnostic",
        "arguments",
        args("connection", "web1", "command", "echo a; echo b"));
    assertThat(local("select * from t")).isEqualTo("[[1,\"a\"],[2,\"b\"]]");
  }

  private ObjectNode capture(String command) {
    return sluice.asAgent(
        "data_capture",
        "table",
        "t",
        "tool",
        "ssh_run_diagnostic",
        "arguments",
        args("connection", "web1", "cwd", logs.toString(), "command", command));
  }

  @Test
  void aProgramThatFailsOutOfSightFailsTheCapture() {
    for (String command :
        List.of(
            "cat app.log gone | sort",
            "cat app.log gone 2>/dev/null",
            "grep -hs ERROR app.log gone",
            "cat app.log gone 2>/dev/null | sort",
            "LC_ALL=C /bin/cat app.log gone 2>&1 | grep nothing",
            "(cat gone; cat app.log) 2>/dev/null",
            "for f in gone app.log; do grep ERROR $f 2>/dev/null; done | wc -l",
            "echo $(ls gone 2>/dev/null)")) {
      assertThat(capture(command).toString()).as(command).contains("nothing was kept");
    }
    assertThat(capture("sh -c 'ls gone 2>/dev/null | sort'").toString()).contains("hides its");
    assertThat(capture("echo `ls gone 2>/dev/null`").toString()).contains("hides its");
    Map.of(
            "grep nothing app.log 2>/dev/null | wc -l", "0",
            "seq 1000000 2>/dev/null | head -1", "1",
            "ls gone 2>/dev/null || echo none", "none",
            "TZ=Asia/Tokyo date +%Z 2>/dev/null", "JST",
            "set -e; echo 'a 2> b'", "a 2> b")
        .forEach(
            (command, text) -> {
              assertThat(code(capture(command))).as(command).isEqualTo("done");
              assertThat(local("select text from t")).isEqualTo("[[\"" + text + "\"]]");
            });
  }

  @Test
  void argumentsStayText() {
    Path made = folder.resolve("made");
    for (String text :
        List.of(
            "$(touch " + made + ")",
            "`touch " + made + "`",
            "'; touch " + made + "; '",
            "x; touch " + made + " *",
            "-e touch")) {
      assertThat(
              code(sluice.asAgent("log_search", "connection", "web1", "path", folder + "/" + text)))
          .isEqualTo("NOT_FOUND");
      assertThat(
              sluice
                  .asAgent(
                      "log_search",
                      "connection",
                      "web1",
                      "path",
                      logs + "/app.log",
                      "pattern",
                      text)
                  .path("matches")
                  .asInt(-1))
          .isZero();
    }
    assertThat(made).doesNotExist();
  }

  @Test
  void secretFilesAreNotLogsByNameGlobOrLink() throws IOException {
    Path secrets = Files.createDirectory(folder.resolve("app"));
    Files.writeString(secrets.resolve(".env"), "A=1\n");
    Files.createSymbolicLink(
        logs.resolve("link.log"), Files.writeString(secrets.resolve("id_rsa"), "not a real key\n"));
    for (String path :
        List.of(
            secrets + "/.env",
            secrets + "/id_rsa",
            secrets + "/i*",
            logs + "/link.log",
            sluice.home.path() + "/activity/*")) {
      for (String tool : List.of("log_search", "log_follow")) {
        assertThat(code(sluice.asAgent(tool, "connection", "web1", "path", path)))
            .as(path)
            .isEqualTo("POLICY_DENIED");
      }
    }
  }
}
