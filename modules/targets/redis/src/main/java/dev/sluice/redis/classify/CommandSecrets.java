package dev.sluice.redis.classify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.CredentialKeys;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds the credentials among a command's words, where only their place shows what they are. */
public final class CommandSecrets {
  private CommandSecrets() {}

  public static ObjectNode loggable(ObjectNode arguments) {
    JsonNode command = arguments.path("command");
    if (command.isMissingNode()) {
      return arguments;
    }
    return arguments.deepCopy().set("command", Json.strings(masked(wordsOf(command))));
  }

  public static List<String> masked(List<String> words) {
    return IntStream.range(0, words.size())
        .mapToObj(i -> isSecret(words, i) ? Secret.MASK : words.get(i))
        .toList();
  }

  /** Whether a setting of the server holds a password. */
  public static boolean isSecretSetting(String name) {
    return name.matches("(?i).*(pass|masterauth|primaryauth)");
  }

  /** A list may come as JSON text, and a whole line may come by mistake. */
  private static List<String> wordsOf(JsonNode command) {
    if (command.isArray() && command.size() != 1) {
      return Json.texts(command);
    }
    String text = (command.isArray() ? command.get(0) : command).asText().strip();
    try {
      return text.startsWith("[")
          ? Json.texts(Json.parse(text, "'command'"))
          : List.of(text.split("\\s+"));
    } catch (SluiceException notJson) {
      return List.of(Secret.MASK);
    }
  }

  private static boolean isSecret(List<String> words, int index) {
    if (index == 0) {
      return false;
    }
    String previous = words.get(index - 1);
    return switch (words.getFirst().toLowerCase(Locale.ROOT)) {
      case "auth", "hello" -> true;
      case "acl" -> words.get(index).matches("(?s)[<>#!].*");
      case "config", "sentinel" ->
          isSecretSetting(previous) && !words.get(1).equalsIgnoreCase("get");
      case "migrate" ->
          previous.matches("(?i)auth2?")
              || (index > 1 && words.get(index - 2).equalsIgnoreCase("auth2"));
      case "set", "setnx", "getset", "append" -> index == 2 && namesCredential(previous);
      case "setex", "psetex" -> index == 3 && namesCredential(words.get(1));
      case "mset", "msetnx" -> index % 2 == 0 && namesCredential(previous);
      case "hset", "hmset", "hsetnx", "hsetex", "xadd" -> index > 2 && namesCredential(previous);
      default -> false;
    };
  }

  private static boolean namesCredential(String name) {
    return CredentialKeys.matches(name) && CredentialKeys.leavesNoDoubt(name);
  }
}
