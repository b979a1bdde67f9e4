package dev.sluice.policy.mask;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Lazy;
import dev.sluice.core.text.CredentialKeys;
import dev.sluice.core.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the columns of credentials in a text that starts with a table's header: CSV, or what psql
 * and mysql print. A CSV library would not say where in the text a cell stands.
 */
final class PrintedTable {
  /**
   * A space after a comma is the sign of a sentence, and a leading tab that of code. Logs and shell
   * commands hold bars too, so those count only above the rule that psql draws.
   */
  private static final Lazy<Pattern> HEADER =
      new Lazy<>(
          () ->
              Pattern.compile(
                  """
                  (?! \\t ) [^,;\\t|\\r\\n:={]{0,200}+
                  (?<separator> [,;] (?!\\x20) | \\t | \\| (?= [^\\n]{0,8000}+ \\n -++ \\+ - ) )
                  [^\\r\\n]{0,8000}+ \\r?\\n
                  """,
                  Pattern.COMMENTS));

  /** A line that holds a number, a time or a sentence is no header. */
  private static final Lazy<Pattern> NAME =
      new Lazy<>(() -> Pattern.compile("|[\\p{L}_#?@$][^\\s=;{}]*+(?: [^\\s=;{}]++){0,5}"));

  /** As in "Secret access key". */
  private static final int MAX_WORDS = 3;

  private static final Map<String, Pattern> CELLS = new ConcurrentHashMap<>();

  private final String text;
  private final Matcher cell;
  private int at;

  private PrintedTable(String text, String separator) {
    this.text = text;
    at = text.startsWith("\uFEFF") ? 1 : 0;
    cell = CELLS.computeIfAbsent(separator, PrintedTable::cellBefore).matcher(text);
  }

  private static Pattern cellBefore(String separator) {
    return Pattern.compile(
        """
        \\x20*+ (?: " (?<quoted> (?: [^"]++ | "" )*+ ) " \\x20*+ (?= [%1$s\\r\\n] | \\z )
                  | (?<bare> [^%1$s\\r\\n]*+ ) )
        (?: (?<more> [%1$s] ) | \\r?\\n? )
        """
            .formatted(separator.replace("\t", "\\t")),
        Pattern.COMMENTS);
  }

  static void find(String text, List<Span> found) {
    if (text.indexOf('\n') < 0) {
      return;
    }
    Matcher header = HEADER.get().matcher(text);
    if (header.lookingAt()) {
      new PrintedTable(text, header.group("separator")).findColumns(found);
    }
  }

  static void addTo(Clues clues) {
    clues.add("\n");
  }

  private void findColumns(List<Span> found) {
    List<String> names = row().stream().map(this::value).toList();
    if (names.stream().noneMatch(PrintedTable::namesCredential)
        || !names.stream().allMatch(NAME.get().asMatchPredicate())) {
      return;
    }
    var rows = new ArrayList<List<Span>>();
    while (at < text.length()) {
      List<Span> row = row();
      // The last row may have been cut short. Any other line of another width is no row.
      boolean cut = at == text.length() && row.size() > 1 && row.size() < names.size();
      if (row.size() == names.size() || cut) {
        rows.add(row);
      }
    }
    for (int i = 0; i < names.size(); i++) {
      if (namesCredential(names.get(i))) {
        int place = i;
        findIn(
            names.get(i),
            rows.stream().filter(row -> place < row.size()).map(row -> row.get(place)).toList(),
            found);
      }
    }
  }

  private void findIn(String name, List<Span> cells, List<Span> found) {
    Predicate<String> ordinary =
        DoubtfulColumn.ordinaryUnder(
            name,
            () -> cells.stream().<JsonNode>map(span -> TextNode.valueOf(value(span))).toList());
    for (Span span : cells) {
      String value = value(span);
      if (!CredentialAssignments.isPlaceholder(value) && !ordinary.test(value)) {
        found.add(span);
      }
    }
  }

  private static boolean namesCredential(String name) {
    return CredentialKeys.matches(name) && name.split(" ", -1).length <= MAX_WORDS;
  }

  /** Reads the next row, and gives its cells without their quotes and padding. */
  private List<Span> row() {
    var cells = new ArrayList<Span>();
    while (cell.region(at, text.length()).lookingAt()) {
      at = cell.end();
      String bare = cell.group("bare");
      cells.add(
          bare == null
              ? new Span(cell.start("quoted"), cell.end("quoted"))
              : new Span(cell.start("bare"), cell.start("bare") + bare.stripTrailing().length()));
      if (cell.group("more") == null) {
        break;
      }
    }
    return cells;
  }

  private String value(Span cell) {
    return text.substring(cell.start(), cell.end());
  }
}
