package dev.sluice.shell.setup;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A client's settings file: read, edited in memory, and saved only if it changed. */
final class Settings {
  private final Path file;
  private final Syntax syntax;
  private final String original;
  private String text;
  private ObjectNode tree;

  private Settings(Path file, String original) {
    this.file = file;
    this.original = original;
    syntax = file.toString().endsWith(".toml") ? new TomlSyntax() : new JsonSyntax();
    text = original;
    try {
      tree = syntax.parse(text);
    } catch (JsonProcessingException e) {
      // The parser's own message may quote a token, and these files hold API keys.
      JsonLocation at = e.getLocation();
      throw SluiceException.conflict(
              file
                  + " is not valid "
                  + (syntax instanceof TomlSyntax ? "TOML" : "JSON settings")
                  + " at line "
                  + (at == null ? 1 : at.getLineNr() + ", column " + at.getColumnNr())
                  + ": "
                  + cause(e)
                  + ". It was not changed.")
          .hint("Mend the file, then run this again.");
    }
  }

  static Settings read(Path file) {
    return new Settings(file, ClientFile.read(file));
  }

  /** What a file of that name would hold if it held nothing else. */
  static Settings blank(Path file) {
    return new Settings(file, "");
  }

  private static String cause(JsonProcessingException failure) {
    String message = failure.getOriginalMessage();
    if (message.startsWith("Unrecognized token")) {
      return "text needs double quotes";
    }
    return message.startsWith("Cannot deserialize")
        ? "it must be one object"
        : message.replaceFirst("(?s)\\s*(\\(start marker|\n).*", "");
  }

  JsonNode get(List<String> path) {
    JsonNode node = tree;
    for (String name : path) {
      if (!node.isObject() && !node.isMissingNode() && !node.isNull()) {
        throw SluiceException.conflict(
            file
                + " has something other than an object above '"
                + String.join(".", path)
                + "'. It was not changed.");
      }
      node = node.path(name);
    }
    return node;
  }

  void set(List<String> path, JsonNode value) {
    if (!get(path).equals(value)) {
      ObjectNode expected = tree.deepCopy();
      parent(expected, path).set(path.getLast(), value);
      edit(path, expected, () -> syntax.set(text, path, value));
    }
  }

  void remove(List<String> path) {
    if (!get(path).isMissingNode()) {
      ObjectNode expected = tree.deepCopy();
      parent(expected, path).remove(path.getLast());
      edit(path, expected, () -> syntax.remove(text, path));
    }
  }

  String text() {
    return text;
  }

  /** Returns what was done, in lines for a person. */
  List<String> save() {
    return ClientFile.replace(file, original, text);
  }

  private interface Rewrite {
    String text() throws IOException;
  }

  /** Keeps an edit only if the text then means what it should, and nothing else. */
  private void edit(List<String> path, ObjectNode expected, Rewrite rewrite) {
    try {
      String edited = rewrite.text();
      ObjectNode meaning = syntax.parse(edited);
      // A TOML table that was only implied goes when its last member does.
      parent(meaning, path);
      if (!meaning.equals(expected)) {
        throw new IOException("the edit would change other settings");
      }
      text = edited;
      tree = meaning;
    } catch (IOException e) {
      throw new SluiceException(
              ErrorCode.CONFLICT,
              file
                  + " is laid out so that '"
                  + String.join(".", path)
                  + "' cannot be edited safely. It was not changed.",
              e)
          .hint("Edit it by hand; --print shows the entry.");
    }
  }

  private static ObjectNode parent(ObjectNode root, List<String> path) {
    ObjectNode node = root;
    for (String name : path.subList(0, path.size() - 1)) {
      node = node.withObjectProperty(name);
    }
    return node;
  }
}
