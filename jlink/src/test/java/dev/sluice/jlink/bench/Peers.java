package dev.sluice.jlink.bench;

import static dev.sluice.testkit.Cases.args;

import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.Programs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The servers that Sluice is compared with, installed from npm and run with a home of their own.
 */
record Peers(Path installed, Path home) {
  private static final List<String> PACKAGES =
      List.of(
          "@bytebase/dbhub@1.4.0",
          "@toolbox-sdk/server-linux-x64@1.12.0",
          "@modelcontextprotocol/server-postgres@0.6.2",
          "ssh-mcp@2.11.0");

  static Peers install(Path folder, Path home) {
    if (Integer.parseInt(Programs.run("node", "-p", "parseInt(process.versions.node)").strip())
        < 22) {
      throw new IllegalStateException("The peers need Node 22 or later on the PATH.");
    }
    if (Files.notExists(folder.resolve("node_modules/ssh-mcp"))) {
      Programs.run(
          Stream.concat(
                  Stream.of("npm", "install", "--ignore-scripts", "--no-audit", "--prefix", folder),
                  PACKAGES.stream())
              .toArray());
    }
    return new Peers(folder.resolve("node_modules"), home);
  }

  List<Contender> forDatabase(String url) throws IOException {
    Path config =
        Files.writeString(
            home.resolve("dbhub.toml"),
            """
        [[sources]]
        id = "bench"
        dsn = "%s?sslmode=disable"

        [[tools]]
        name = "execute_sql"
        source = "bench"
        readonly = true
        """
                .formatted(url));
    URI uri = URI.create(url);
    ProcessBuilder toolbox =
        process(
            installed.resolve("@toolbox-sdk/server-linux-x64/bin/toolbox"),
            "--stdio",
            "--prebuilt",
            "postgres",
            "--disable-version-check");
    toolbox
        .environment()
        .putAll(
            Map.of(
                "POSTGRES_HOST",
                uri.getHost(),
                "POSTGRES_PORT",
                String.valueOf(uri.getPort()),
                "POSTGRES_DATABASE",
                uri.getPath().substring(1),
                "POSTGRES_USER",
                "postgres",
                "POSTGRES_PASSWORD",
                PostgresServer.PASSWORD));
    return List.of(
        new Contender(
            "DBHub",
            node("dbhub", "--transport", "stdio", "--config", config),
            sql -> args("name", "execute_sql", "arguments", args("sql", sql))),
        new Contender(
            "Toolbox", toolbox, sql -> args("name", "execute_sql", "arguments", args("sql", sql))),
        new Contender(
            "server-postgres",
            node("mcp-server-postgres", url),
            sql -> args("name", "query", "arguments", args("sql", sql))));
  }

  Contender forSsh(int port, String user, Path key) {
    return new Contender(
        "ssh-mcp",
        node("ssh-mcp", "--host=127.0.0.1", "--port=" + port, "--user=" + user, "--key=" + key),
        command -> args("name", "read-command", "arguments", args("command", command)));
  }

  private ProcessBuilder node(String program, Object... arguments) {
    return process(
        Stream.concat(
                Stream.of("node", installed.resolve(".bin").resolve(program)), Stream.of(arguments))
            .toArray());
  }

  private ProcessBuilder process(Object... command) {
    var builder =
        new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
            .directory(home.toFile());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().put("HOME", home.toString());
    return builder;
  }
}
