package dev.sluice.jlink.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.text.Shell;
import dev.sluice.core.text.TextFiles;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.core.tool.ToolSpec;
import dev.sluice.gateway.Areas;
import dev.sluice.jlink.Image;
import dev.sluice.shell.line.CommandLine;
import dev.sluice.shell.line.Invocation;
import dev.sluice.shell.line.Script;
import dev.sluice.testkit.Cases;
import dev.sluice.testkit.McpClient;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.RedisProcess;
import dev.sluice.testkit.SshServer;
import dev.sluice.testkit.WebServer;
import dev.sluice.testkit.WireClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Calls every tool on small input through each interface, following {@code every-tool.sluice}. */
record ToolTour(Image image) {
  private static final ToolCatalog TOOLS = Areas.installed().tools();

  private static final String TYPED_AT_A_TERMINAL = "approval_approve";

  /** A way to make one call. */
  private record Door(
      String name, boolean forOperator, BiFunction<String, ObjectNode, Timed> call) {}

  private record Timed(JsonNode result, double millis) {
    static Timed of(Supplier<JsonNode> call) {
      long start = System.nanoTime();
      return new Timed(call.get(), Samples.millisSince(start));
    }
  }

  Report run() throws IOException {
    var report = new Report();
    SshServer host = SshServer.shared().trustIn(image.home().getParent());
    try (var web = new WebServer().json("/orders", 200, "{\"items\":[{\"id\":1}]}");
        var redis = new RedisProcess(RedisProcess.Kind.REDIS)) {
      for (String way : List.of("MCP", "HTTP", "batch", "one-shot")) {
        image.setUp(
            "workspace create " + way + " --environment-type dev",
            "workspace use " + way,
            host.connectionLine("web"));
        var variables =
            new HashMap<>(
                Map.of(
                    "origin",
                    web.origin(),
                    "redis",
                    redis.url(),
                    "remote",
                    host.remoteHome().toString(),
                    "port",
                    String.valueOf(host.port()),
                    "fingerprint",
                    host.fingerprint(),
                    "transfer",
                    way.equals("HTTP") ? "." : image.home().resolve("transfer").toString(),
                    "folder",
                    image.home().getParent().toString(),
                    "workspace",
                    way));
        tour(way, variables, report);
      }
    }
    List<String> missed =
        TOOLS.all().stream()
            .map(ToolSpec::name)
            .filter(tool -> !report.has(tool + " (ms)"))
            .toList();
    assertThat(missed).as("tools that are not timed").containsExactly(TYPED_AT_A_TERMINAL);
    return report;
  }

  /** A process that stays up is timed on its second round. */
  private void tour(String way, Map<String, String> variables, Report report) throws IOException {
    String token = token(way, "--tools", "*");
    Process server = image.process("serve", "--port", "0").start();
    try (McpClient mcp = image.mcp()) {
      var http =
          new WireClient(
              URI.create(server.inputReader(UTF_8).readLine().replace("Listening on ", "")), token);
      var agent =
          new Door(
              "MCP",
              false,
              confirming(call -> McpClient.resultOf(mcp.request("tools/call", call))));
      Door door =
          switch (way) {
            case "MCP" -> agent;
            case "HTTP" -> new Door(way, false, overHttp(http));
            case "batch" -> new Door(way, true, this::inBatch);
            default -> new Door(way, true, this::oneShot);
          };
      for (int round = door.forOperator() ? 1 : 0; round < 2; round++) {
        variables.putAll(
            Map.of(
                "n",
                way.replace("-", "") + round,
                "database",
                PostgresServer.shared().newDatabase().url()));
        walk(
            door, door.forOperator() ? agent : door, variables, round == 0 ? new Report() : report);
      }
    } finally {
      server.destroy();
    }
  }

  /** Each text field of a result becomes a variable for the lines after it. */
  private void walk(Door door, Door agent, Map<String, String> variables, Report report)
      throws IOException {
    Files.writeString(image.home().resolveSibling("small.csv"), "id,name\n1,Ada\n");
    Files.writeString(
        image.home().resolveSibling("small.http"), "GET " + variables.get("origin") + "/orders\n");
    Files.writeString(
        image.home().resolveSibling("small.config"),
        "Host imported\n HostName 127.0.0.1\n User deploy\n");
    var script =
        new Script(
            TextFiles.read(ToolTour.class.getResourceAsStream("every-tool.sluice"), "the tour"),
            variables);
    for (Optional<Script.Line> line = script.next(); line.isPresent(); line = script.next()) {
      List<String> words = line.get().words();
      boolean setUp = words.getFirst().equals("operator");
      boolean untimed = words.getFirst().equals("untimed");
      Invocation call =
          CommandLine.parse(
              words.subList(setUp || untimed ? 1 : 0, words.size()), TOOLS, List.of());
      if (untimed) {
        remember(agent.call().apply(call.tool().name(), call.arguments()).result(), variables);
        continue;
      }
      // A token stays in its one workspace.
      boolean beyondToken =
          door.name().equals("HTTP")
              && Set.of("workspace_create", "workspace_rename").contains(call.tool().name());
      boolean through =
          door.forOperator()
              || (!setUp && !beyondToken && call.tool().audience() != Audience.OPERATOR);
      Timed timed =
          through
              ? door.call().apply(call.tool().name(), call.arguments())
              : oneShot(call.tool().name(), call.arguments());
      assertThat(timed.result().has("error"))
          .as("%s through %s: %s", words, door.name(), timed.result())
          .isFalse();
      remember(timed.result(), variables);
      if (through) {
        report.add(call.tool().name() + " (ms)", door.name(), timed.millis());
      }
    }
  }

  private static void remember(JsonNode result, Map<String, String> variables) {
    result.forEachEntry((name, value) -> variables.put("last_" + name, value.asText()));
  }

  private static BiFunction<String, ObjectNode, Timed> confirming(
      Function<ObjectNode, JsonNode> send) {
    return (tool, arguments) -> {
      Timed first = Timed.of(() -> send.apply(Cases.args("name", tool, "arguments", arguments)));
      if (!first.result().at("/error/code").asText().equals("CONFIRMATION_REQUIRED")) {
        return first;
      }
      arguments
          .put("confirm", true)
          .set("confirmation_text", first.result().path("confirmation_text"));
      return Timed.of(() -> send.apply(Cases.args("name", tool, "arguments", arguments)));
    };
  }

  /** Entities are granted for one connection, so their calls take a token of their own. */
  private BiFunction<String, ObjectNode, Timed> overHttp(WireClient general) {
    var byConnection = new HashMap<String, WireClient>();
    return (tool, arguments) -> {
      WireClient client =
          !tool.startsWith("entity_") || !arguments.has("connection")
              ? general
              : byConnection.computeIfAbsent(
                  arguments.path("connection").asText(),
                  name ->
                      general.bearing(
                          token(
                              "entities" + name,
                              "--connection",
                              name,
                              "--read",
                              "*",
                              "--write",
                              "*",
                              "--call",
                              "*")));
      return confirming(call -> McpClient.resultOf(client.rpc("tools/call", call).rpc()))
          .apply(tool, arguments);
    };
  }

  private String token(String name, String... grants) {
    Stream<String> words =
        Stream.of("token", "create", "--name", name, "--rate-limit", "100000", "--json");
    return image
        .run(Stream.concat(words, Stream.of(grants)).toArray(String[]::new))
        .json()
        .path("token")
        .asText();
  }

  private Timed oneShot(String tool, ObjectNode arguments) {
    return Timed.of(() -> image.run("call", tool, arguments.toString(), "--yes").json());
  }

  /** What the line adds to a batch file that is already running. */
  private Timed inBatch(String tool, ObjectNode arguments) {
    try (var batch = new McpClient(image.process("run", "-", "--json", "--yes"))) {
      batch.send(
          "workspace current\ncall " + tool + " " + Shell.quoteIfNeeded(arguments.toString()));
      batch.endInput();
      assertThat(batch.receiveLine()).isPresent();
      return Timed.of(() -> batch.receive().orElseThrow());
    }
  }
}
