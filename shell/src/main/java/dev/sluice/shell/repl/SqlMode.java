package dev.sluice.shell.repl;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.shell.Operator;
import java.util.List;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.reader.impl.DefaultParser;

/**
 * SQL typed directly. Each entry becomes a call of db_query_readonly or db_execute, under the same
 * policy as any other.
 */
final class SqlMode {
  /** A semicolon or an empty line ends an entry. */
  private static final Pattern ENDED = Pattern.compile("(?s).*(;[ \\t]*(--[^\\n]*)?|\\n[ \\t]*)");

  private final SqlCommands commands;
  private final Operator operator;
  private final String connection;
  private final SqlCompletion completion;
  private final LineReader reader;
  private boolean reads;

  private SqlMode(Repl shell, String connection) {
    commands = new SqlCommands(shell, connection);
    this.connection = connection;
    operator = shell.operator();
    completion =
        new SqlCompletion(
            () -> quietly(Request.of("db_schema", Json.object().put("connection", connection))));
    reader =
        ConnectionMode.reader(shell, "sql")
            .parser(new EntryParser())
            .completer(completion)
            .highlighter(
                shell.display().style().coloured()
                    ? new LineHighlighter(operator.gateway().tools(), () -> true)
                    : new DefaultHighlighter())
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .build();
  }

  static void enter(Repl shell, List<String> words) {
    var mode = new SqlMode(shell, ConnectionMode.named(shell, "sql", "db", words));
    shell
        .operator()
        .screen()
        .print(
            "End a statement with a semicolon. \\? lists the commands; exit or Ctrl-D goes back.");
    ConnectionMode.loop(shell, mode.reader, () -> mode.connection + " sql> ", ".sql", mode::run);
  }

  private void run(String entry) {
    if (entry.startsWith("\\")) {
      commands.run(entry);
    } else if (!(reads && runsAsRead(entry))) {
      var _ =
          operator.run(
              List.of("db", "execute", "--connection=" + connection, "--sql=" + entry), List.of());
      completion.forget();
    }
  }

  /**
   * Only the database can tell that a query calls a function with effects, which makes it a write.
   */
  private boolean runsAsRead(String sql) {
    Outcome outcome = operator.call(query(sql));
    if (outcome instanceof Outcome.Denied) {
      return false;
    }
    commands.remember(sql);
    var _ = operator.results().show(outcome);
    return true;
  }

  private Request query(String sql) {
    return Request.of(
        "db_query_readonly", Json.object().put("connection", connection).put("sql", sql));
  }

  private JsonNode quietly(Request request) {
    return operator.gateway().call(operator.caller(), request).json();
  }

  /** Leaves the dialect's quoting to the gateway, whose preview also tells a read from a write. */
  private final class EntryParser extends DefaultParser {
    EntryParser() {
      setQuoteChars(new char[0]);
      setEscapeChars(null);
    }

    @Override
    public boolean isDelimiterChar(CharSequence buffer, int at) {
      return !Character.isLetterOrDigit(buffer.charAt(at)) && buffer.charAt(at) != '_';
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
      String entry = line.strip();
      if (context == ParseContext.ACCEPT_LINE
          && !entry.isEmpty()
          && !ConnectionMode.leaves(entry)
          && !entry.startsWith("\\")) {
        JsonNode preview = ENDED.matcher(line).matches() ? quietly(query(entry).asPreview()) : null;
        if (preview == null || preview.path("error").has("unclosed")) {
          throw new EOFError(-1, -1, "The statement has not ended.");
        }
        reads =
            !preview.has("effect") || preview.path("effect").asText().equals(Effect.READ.label());
      }
      return super.parse(line, cursor, context);
    }
  }
}
