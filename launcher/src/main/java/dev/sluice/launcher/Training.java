package dev.sluice.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.text.Shell;
import dev.sluice.shell.Screen;
import dev.sluice.shell.line.Script;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The runs that the image's AOT caches are recorded from, each in a throw-away home. A start pays a
 * little for each class in its cache, so a run keeps to the paths that most such processes take.
 */
public final class Training {
  /** Enough queries for their code to be compiled, so that every process compiles it first. */
  private static final int QUERIES = 6000;

  /** Enough to load and link the code of a write. Compiling it too would slow each start. */
  private static final int WRITES = 3;

  private static final String INITIALIZE =
      """
      {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"roots":{},"elicitation":{}},"clientInfo":{"name":"training","version":"1"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      {"jsonrpc":"2.0","id":1,"method":"tools/list"}
      {"jsonrpc":"2.0","id":2,"method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}
      """;
  private static final String CALL =
      """
      {"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"db_query_readonly","arguments":{"connection":"pg","sql":"%s","limit":50}}}
      """;
  private static final List<String> READS =
      List.of(
          "select id, name from items where id = %d",
          "with o as (select * from orders) select o.id, count(*) from orders o join items i on i.id = o.id where status in ('new') and o.at::date > now() and o.id <> %d group by 1 order by 2 desc limit 5");
  private static final String WRITE =
      """
      {"jsonrpc":"2.0","id":"w%1$d","method":"tools/call","params":{"name":"db_execute","arguments":{"connection":"pg","sql":"update stock set name = 'new' where id = %1$d"}}}
      """;
  private static final String SERVER_HOME =
      """
      db create-connection pg %s
      workspace set-policy --environment-type prod --policy full_access --yes
      """;
  private static final String DATABASE_COMMANDS =
      """
      help
      db create-connection pg %s
      db create-connection file %s
      db execute file --sql 'create table t(id integer primary key, name text)' --yes
      db execute file --sql 'insert into t values (1, ?)' --params one
      db execute file --sql 'update t set name = 2 where id = 1'
      db query-readonly file 'select * from t'
      db query-readonly pg "select o.id, lower(name) from orders o where status = 'new'"
      db query-readonly pg 'select * from orders where id = 1' --json
      db export --connection pg --sql 'select * from orders' --format csv
      workspace current
      activity list
      """;
  private static final String SSH_COMMANDS =
      """
      ssh create-connection web --host 127.0.0.1 --port %s --username training --key-path ~/.ssh/id_ed25519
      ssh run-diagnostic web 'df -h | head -n 5'
      """;

  /** Every process reads the real environment, so its classes belong in the cache. */
  private final Map<String, String> environment = new HashMap<>(System.getenv());

  private final Screen screen;

  private Training(Path folder, String kind) {
    environment.keySet().removeIf(name -> name.startsWith("SLUICE_"));
    environment.put("HOME", folder.toString());
    environment.put(
        "SLUICE_HOME",
        folder.resolve(kind.equals("home") ? "server-home" : kind + "-home").toString());
    environment.put("SLUICE_SECRET_STORE", "file");
    // The portable archive trains on the user's machine, and must leave their ssh-agent alone.
    environment.put("SSH_AUTH_SOCK", folder.resolve("no-agent").toString());
    Screen standard = Screen.standard();
    screen = new Screen(standard.out(), standard.err(), null);
  }

  /**
   * The arguments are the kind of process, a folder to work in, which is also the user's home, and
   * the URL of a PostgreSQL to read from or, for {@code ssh}, the port of an SSH server.
   */
  public static void main(String[] args) throws IOException {
    String kind = args[0];
    Path folder = Path.of(args[1]);
    String target = args[2];
    var training = new Training(folder, kind);
    HeapTrimmer.start();
    switch (kind) {
      case "command" -> {
        Path file = Files.createFile(folder.resolve("training.db"));
        training.run(DATABASE_COMMANDS.formatted(target, Shell.quoteIfNeeded("sqlite:" + file)));
      }
      case "ssh" -> training.run(SSH_COMMANDS.formatted(target));
      case "home" -> training.run(SERVER_HOME.formatted(target));
      case "server" -> {
        training.serve();
        training.run("db create-connection other " + target);
      }
      default -> throw new IllegalArgumentException("There is no training for " + kind);
    }
    System.exit(0);
  }

  private void run(String script) {
    for (List<String> words : Script.commands(script)) {
      if (!Main.run(words, environment, screen).isDone()) {
        throw new IllegalStateException("The image cannot run: sluice " + words);
      }
    }
  }

  private void serve() {
    try (var app = new App(environment, screen)) {
      // Each query is sent after the last reply, as most clients do.
      List<ByteArrayInputStream> arrivals =
          Stream.of(
                  Stream.of(INITIALIZE),
                  IntStream.range(3, QUERIES)
                      .mapToObj(
                          id -> CALL.formatted(id, READS.get(id % READS.size()).formatted(id))),
                  IntStream.range(0, WRITES).mapToObj(WRITE::formatted))
              .flatMap(calls -> calls)
              .map(text -> new ByteArrayInputStream(text.getBytes(UTF_8)))
              .toList();
      var _ =
          McpLaunch.serve(
              app,
              List.of(),
              new SequenceInputStream(Collections.enumeration(arrivals)),
              OutputStream.nullOutputStream());
    }
  }
}
