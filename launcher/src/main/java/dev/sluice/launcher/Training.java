package dev.sluice.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.call.Caller;
import dev.sluice.shell.Exit;
import dev.sluice.shell.Screen;
import dev.sluice.shell.line.Script;
import dev.sluice.transport.StdioServer;
import dev.sluice.transport.ToolSelection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The run that the image's AOT cache is recorded from, in a throw-away home. */
public final class Training {
  private static final String HELLO =
      """
      {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"roots":{},"elicitation":{}},"clientInfo":{"name":"training","version":"1"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      {"jsonrpc":"2.0","id":1,"method":"tools/list"}
      {"jsonrpc":"2.0","id":2,"method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}
      """;
  private static final String QUERY =
      """
      {"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"db_query_readonly","arguments":{"connection":"shop","sql":"select *, length(name) from customers where id > %d"}}}
      """;

  private Training() {}

  /** The one argument is the home to use. */
  public static void main(String[] args) throws IOException {
    Map<String, String> environment = Map.of("SLUICE_HOME", args[0], "SLUICE_SECRET_STORE", "file");
    var screen =
        new Screen(
            new PrintWriter(Writer.nullWriter()), new PrintWriter(System.err, true, UTF_8), null);
    for (String line :
        List.of(
            "demo",
            "help",
            "workspace set-variable --name key --value training-1234 --secret",
            "activity list --json")) {
      if (Main.run(Script.commands(line).getFirst(), environment, screen) != Exit.DONE) {
        throw new IllegalStateException("The image cannot run: sluice " + line);
      }
    }
    try (var app = new App(environment, screen)) {
      String requests =
          HELLO
              + IntStream.range(3, 300).mapToObj(id -> QUERY.formatted(id, id)).collect(joining());
      var caller = Caller.agent("mcp", List.of(app.gateway().workspace("demo").id()));
      new StdioServer(app.gateway(), caller, ToolSelection.DEFAULT, OutputStream.nullOutputStream())
          .serve(new ByteArrayInputStream(requests.getBytes(UTF_8)));
    }
    System.exit(0);
  }
}
