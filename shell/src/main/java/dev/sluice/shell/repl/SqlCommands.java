package dev.sluice.shell.repl;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.core.text.Names;
import dev.sluice.shell.Operator;
import dev.sluice.shell.Results;
import dev.sluice.shell.render.OutputStyle;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The backslash commands of SQL mode, which are spelt as in psql. */
final class SqlCommands {
  private record Command(String name, String takes, String about, Consumer<String> action) {}

  private final Repl shell;
  private final Operator operator;
  private final String connection;
  private final List<Command> all;
  private @Nullable String lastQuery;

  SqlCommands(Repl shell, String connection) {
    this.shell = shell;
    this.connection = connection;
    operator = shell.operator();
    all =
        List.of(
            new Command(
                "\\d",
                "[NAME]",
                "describe a table or view, with its triggers and text; or list them all",
                this::describe),
            new Command(
                "\\dt",
                "[PATTERN]",
                "list tables; * stands for any text",
                pattern -> list(pattern, kind -> !kind.endsWith("view"))),
            new Command(
                "\\dv",
                "[PATTERN]",
                "list views",
                pattern -> list(pattern, kind -> kind.endsWith("view"))),
            new Command("\\df", "[PATTERN]", "list functions and procedures", this::functions),
            new Command(
                "\\l",
                "",
                "list the server's databases",
                _ -> show(call("db_list_catalogs", Json.object()))),
            new Command("\\x", "[on|off|auto]", "show rows one at a time", this::expand),
            new Command("\\timing", "[on|off]", "show how long each call takes", this::time),
            new Command(
                "\\o",
                "[FILE]",
                "send results to a file, or back to the screen",
                file -> ShellCommand.output(shell, List.of(file.isEmpty() ? "off" : file))),
            new Command("\\watch", "[SECONDS]", "repeat the last query until Ctrl-C", this::watch),
            new Command("\\?", "", "show this list", _ -> help()),
            new Command("\\q", "", "go back to the shell", _ -> {}));
  }

  void remember(String query) {
    lastQuery = query;
  }

  void run(String entry) {
    String[] parts = entry.replaceFirst(";$", "").split("\\s+", 2);
    // psql's + asks for the details that are always shown here.
    String name = parts[0].replaceFirst("\\+$", "");
    Command named = all.stream().filter(each -> each.name().equals(name)).findFirst().orElse(null);
    if (named == null) {
      throw SluiceException.badParams("Unknown command " + Names.abbreviate(name) + ".")
          .hint("\\? lists the commands.");
    }
    named.action().accept(parts.length == 1 ? "" : parts[1].strip());
  }

  private void help() {
    operator
        .screen()
        .print(
            operator
                .help()
                .columns(all, command -> command.name() + " " + command.takes(), Command::about));
  }

  private void describe(String name) {
    if (name.isEmpty() || name.contains("*")) {
      list(name, _ -> true);
      return;
    }
    String table = name.replace("\"", "");
    Outcome schema = call("db_schema", Json.object().set("tables", Json.array().add(table)));
    if (schema instanceof Outcome.Done
        && schema.json().at("/tables/0") instanceof ObjectNode found) {
      Outcome more = call("db_definitions", Json.object().put("table", table));
      show(more instanceof Outcome.Done ? new Outcome.Done(found.setAll(more.json())) : more);
    } else {
      show(schema);
    }
  }

  private void list(String pattern, Predicate<String> ofKind) {
    Outcome schema = call("db_schema", Json.object());
    if (!(schema instanceof Outcome.Done)) {
      show(schema);
      return;
    }
    // A catalog too large to describe gives only names.
    JsonNode catalog = schema.json();
    Stream<ObjectNode> described =
        catalog
            .path("tables")
            .valueStream()
            .map(table -> ((ObjectNode) table).retain("name", "kind", "rowEstimate", "comment"))
            .filter(table -> ofKind.test(table.path("kind").asText()));
    Stream<ObjectNode> tables =
        Stream.concat(
            described,
            Json.texts(catalog.path("otherTables")).stream()
                .map(name -> Json.object().put("name", name)));
    show(matching("tables", tables, pattern));
  }

  private void functions(String pattern) {
    Outcome found = call("db_definitions", Json.object());
    show(
        found instanceof Outcome.Done
            ? matching("functions", found.json().path("functions").valueStream(), pattern)
            : found);
  }

  private static Outcome matching(String field, Stream<? extends JsonNode> items, String pattern) {
    String wanted = Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(joining(".*"));
    Pattern name = Pattern.compile("(?i)(.*\\.)?" + (pattern.isEmpty() ? ".*" : wanted));
    ArrayNode found = Json.array();
    items.filter(item -> name.matcher(item.path("name").asText()).matches()).forEach(found::add);
    return new Outcome.Done(Json.object().set(field, found));
  }

  private void expand(String word) {
    boolean on = shell.display().style().layout() == OutputStyle.Layout.VERTICAL;
    String chosen =
        word.isEmpty()
            ? (on ? "off" : "on")
            : ShellCommand.choice(List.of(word), List.of("on", "off", "auto"));
    shell
        .display()
        .use(
            switch (chosen) {
              case "on" -> OutputStyle.Layout.VERTICAL;
              case "off" -> OutputStyle.Layout.TABLE;
              default -> OutputStyle.Layout.AUTO;
            });
    operator.screen().print("Expanded display is " + chosen + ".");
  }

  private void time(String word) {
    Results results = operator.results();
    results.setTiming(
        word.isEmpty()
            ? !results.isTiming()
            : ShellCommand.choice(List.of(word), List.of("on", "off")).equals("on"));
    operator.screen().print("Timing is " + (results.isTiming() ? "on." : "off."));
  }

  private void watch(String seconds) {
    if (lastQuery == null) {
      throw SluiceException.badParams("Run a query first; \\watch repeats the last one.");
    }
    var _ =
        operator.run(
            List.of(
                "watch",
                "-n",
                seconds.isEmpty() ? "2" : seconds,
                "db",
                "query-readonly",
                "--connection=" + connection,
                "--sql=" + lastQuery),
            List.of());
  }

  private Outcome call(String tool, ObjectNode arguments) {
    return operator.call(Request.of(tool, arguments.put("connection", connection)));
  }

  private void show(Outcome outcome) {
    var _ = operator.results().show(outcome);
  }
}
