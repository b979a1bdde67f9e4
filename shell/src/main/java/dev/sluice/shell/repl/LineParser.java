package dev.sluice.shell.repl;

import dev.sluice.shell.line.Script;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.DefaultParser;

/** Asks for another line while a quote is open or a backslash ends the last one. */
final class LineParser extends DefaultParser {
  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE) {
      try {
        var _ = Script.commands(line);
      } catch (Script.Unfinished more) {
        throw new EOFError(-1, -1, String.valueOf(more.getMessage()));
      }
    }
    return super.parse(line, cursor, context);
  }
}
