package dev.sluice.launcher.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The {@code sluice} entry in a client's file. What the user has added to it is kept. */
public record Entry(Client client, JsonNode json) {
  /** Codex gives a server almost no environment but what its entry names. */
  private static final List<String> NEEDED_VARIABLES =
      List.of(
          "SLUICE_HOME",
          "SLUICE_SECRET_STORE",
          "SLUICE_STORE",
          "SLUICE_STORE_KEY",
          "SLUICE_STORE_KEY_FILE",
          "SSH_AUTH_SOCK",
          "DBUS_SESSION_BUS_ADDRESS",
          "XDG_RUNTIME_DIR");

  /** Without {@code call}, cmd.exe strips the quotes from a path that holds spaces. */
  private static final List<String> THROUGH_CMD = List.of("cmd.exe", "/c", "call");

  private static final String PIN = "--workspace";

  /** The program and its arguments. */
  public List<String> commandLine() {
    return Stream.concat(Stream.of(json.path("command")), json.path("args").valueStream())
        .map(JsonNode::asText)
        .toList();
  }

  /** The launcher that it starts. */
  public String launcher() {
    List<String> words = commandLine();
    return words.size() > THROUGH_CMD.size()
            && words.subList(0, THROUGH_CMD.size()).equals(THROUGH_CMD)
        ? words.get(THROUGH_CMD.size())
        : words.getFirst();
  }

  public List<String> workspaces() {
    return valuesOf(PIN);
  }

  /** The environment that the client would start it in, given the client's own. */
  public Map<String, String> environment(Map<String, String> inherited) {
    var environment = new HashMap<>(inherited);
    // A client that is started from the desktop has none of this shell's settings.
    environment.remove("SLUICE_HOME");
    if (client == Client.CODEX) {
      environment
          .keySet()
          .retainAll(
              Stream.concat(
                      Stream.of("HOME", "PATH", "USERPROFILE", "SystemRoot", "TEMP"), passedOn())
                  .toList());
    }
    json.path("env").forEachEntry((name, value) -> environment.put(name, value.asText()));
    return environment;
  }

  /**
   * The fields that make it start this image in these workspaces.
   *
   * @param secretVariables the environment variables that stored items read their secrets from
   */
  ObjectNode fields(
      Machine machine, Path home, List<String> workspaces, Collection<String> secretVariables) {
    var words = new ArrayList<String>();
    // VS Code runs a batch file through a shell by itself.
    if (machine.os() == Machine.Os.WINDOWS && client != Client.VSCODE) {
      words.addAll(THROUGH_CMD);
    }
    words.addAll(List.of(machine.command(), "mcp"));
    workspaces.forEach(workspace -> words.addAll(List.of(PIN, workspace)));
    valuesOf("--tools").forEach(tools -> words.addAll(List.of("--tools", tools)));
    ObjectNode fields = Json.object();
    if (client == Client.CLAUDE_CODE || client == Client.VSCODE) {
      fields.put("type", "stdio");
    }
    fields
        .put("command", words.getFirst())
        .set("args", Json.strings(words.subList(1, words.size())));
    if (machine.variable("SLUICE_HOME").isPresent() || json.path("env").has("SLUICE_HOME")) {
      ObjectNode env = json.path("env") instanceof ObjectNode own ? own.deepCopy() : Json.object();
      fields.set("env", env.put("SLUICE_HOME", home.toString()));
    }
    if (client == Client.CODEX) {
      ArrayNode names =
          json.path("env_vars") instanceof ArrayNode own ? own.deepCopy() : Json.array();
      Stream.concat(NEEDED_VARIABLES.stream(), secretVariables.stream())
          .distinct()
          .filter(name -> passedOn().noneMatch(name::equals))
          .forEach(names::add);
      fields.set("env_vars", names);
    }
    return fields;
  }

  private Stream<String> passedOn() {
    return json.path("env_vars").valueStream().map(JsonNode::asText);
  }

  private List<String> valuesOf(String flag) {
    List<String> words =
        commandLine().stream()
            .flatMap(
                word ->
                    word.startsWith(flag + "=") ? Stream.of(word.split("=", 2)) : Stream.of(word))
            .toList();
    return IntStream.range(1, words.size())
        .filter(i -> words.get(i - 1).equals(flag))
        .mapToObj(words::get)
        .toList();
  }
}
