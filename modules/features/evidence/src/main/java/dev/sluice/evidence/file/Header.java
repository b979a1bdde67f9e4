package dev.sluice.evidence.file;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the line that names a file's columns, and passes over no line that could be data. */
final class Header {
  private static final int MAX_TITLE_RECORDS = 20;
  private static final Predicate<String> YEAR_OR_DATE =
      Pattern.compile("(19|20)\\d\\d|\\w+[-/. ]\\w+,?[-/. ]\\d+").asMatchPredicate();
  private static final Predicate<String> WHOLE = Pattern.compile("-?\\d+").asMatchPredicate();
  private static final Predicate<String> ADDRESS_OR_ID =
      Pattern.compile(
              "[^@\\s]+@[^@\\s]+\\.[a-z]+|https?://\\S+|\\d+(\\.\\d+){3}|\\p{XDigit}{8}(-\\p{XDigit}{4,12}){4}")
          .asMatchPredicate();

  private Header() {}

  /** The index of the first record that is about as wide and as full as most are. */
  static int firstFull(List<CsvRecord> records) {
    List<Integer> widths =
        records.stream().map(record -> Layout.width(record.getFields())).sorted().toList();
    int usual = widths.get(widths.size() / 2);
    for (int i = 0; i < Math.min(records.size() - 1, MAX_TITLE_RECORDS); i++) {
      CsvRecord record = records.get(i);
      if (record.getFieldCount() >= usual
          && (filled(record).size() * 2 > usual || Layout.width(record.getFields()) >= usual)) {
        return i;
      }
    }
    return 0;
  }

  static long line(List<CsvRecord> records) {
    int at = firstFull(records);
    CsvRecord full = records.get(at);
    List<CsvRecord> above = records.subList(0, at).stream().filter(r -> !isComment(r)).toList();
    if (above.isEmpty()) {
      return full.getStartingLineNumber();
    }
    List<CsvRecord> below = records.subList(at + 1, records.size());
    boolean setApart = isGap(above.getLast(), full) && !isGap(full, below.getFirst());
    // One line of several cells may be a title with a comma in it, but two may be a table.
    long ofSeveralCells = above.stream().filter(record -> filled(record).size() > 1).count();
    if (setApart ? ofSeveralCells <= 1 : ofSeveralCells == 0 && namesValues(full, below)) {
      return full.getStartingLineNumber();
    }
    CsvRecord first = above.getFirst();
    if (!setApart && first.getFieldCount() >= full.getFieldCount() && !isPhrase(first)) {
      return first.getStartingLineNumber();
    }
    throw SluiceException.badParams(
            "Line %d fills %d fields and line %d fills %d, so the lines above that may be a title or data."
                .formatted(
                    first.getStartingLineNumber(),
                    filled(first).size(),
                    full.getStartingLineNumber(),
                    filled(full).size()))
        .hint(
            "Give --header-line %d if that line names the columns. Otherwise give every row as many fields as the header has."
                .formatted(full.getStartingLineNumber()));
  }

  /**
   * Refuses a header that may be a row. After a first name, several periods may name the columns.
   */
  static void requireNames(long line, List<ColumnSurvey> columns, List<String> firstRow) {
    List<String> names =
        columns.stream().map(ColumnSurvey::name).filter(n -> !n.isEmpty()).toList();
    List<String> values = names.stream().filter(ADDRESS_OR_ID.or(ColumnSurvey::isValue)).toList();
    if (values.isEmpty()) {
      return;
    }
    List<String> below =
        IntStream.range(0, Math.min(columns.size(), firstRow.size()))
            .filter(i -> YEAR_OR_DATE.test(columns.get(i).name()) && !firstRow.get(i).isBlank())
            .mapToObj(i -> firstRow.get(i).strip())
            .toList();
    boolean likeTheRowBelow =
        !below.isEmpty()
            && (below.stream().allMatch(YEAR_OR_DATE)
                // Two amounts can look like years by chance.
                || (values.size() == 2
                    && values.stream().allMatch(WHOLE)
                    && below.stream().allMatch(WHOLE)));
    if (values.contains(names.getFirst())
        || values.size() == 1
        || !values.stream().allMatch(YEAR_OR_DATE)
        || likeTheRowBelow) {
      throw SluiceException.badParams(
              "Line %d holds '%s', so it may be a header or a row."
                  .formatted(line, Names.abbreviate(values.getFirst())))
          .hint(
              "Give --header-line %d if it names the columns, or --header-line 0 if no line does."
                  .formatted(line));
    }
  }

  /** Refuses a first row that may be more of the header, such as units or subheadings. */
  static void requireOneLine(long headerLine, List<ColumnSurvey> columns, CsvRecord firstRow) {
    List<String> cells = firstRow.getFields().subList(0, Layout.width(firstRow.getFields()));
    List<ColumnSurvey> above = columns.subList(0, cells.size());
    // A spreadsheet saves a heading that spans columns as a name and empty cells, or repeats it.
    long headings =
        above.stream().map(ColumnSurvey::name).filter(n -> !n.isEmpty()).distinct().count();
    boolean wordsAboveValues =
        cells.stream().noneMatch(ColumnSurvey::isValue)
            && IntStream.range(0, cells.size())
                .anyMatch(i -> ColumnSurvey.isWord(cells.get(i)) && above.get(i).hasWordsOnTop());
    boolean wordsBelowSpans =
        headings > 1
            && headings * 2 <= cells.size()
            && cells.stream().allMatch(ColumnSurvey::isWord);
    boolean subheadings =
        headings < cells.size() && cells.getFirst().isBlank() && !above.getFirst().isEmpty();
    if (wordsAboveValues || wordsBelowSpans || subheadings) {
      long line = firstRow.getStartingLineNumber();
      throw SluiceException.badParams(
              "Line %d may belong to the header on line %d, or be a row."
                  .formatted(line, headerLine))
          .hint(
              "Give --header-line %d if it names the columns, or --header-line %d if it is a row. Remove it if it holds units."
                  .formatted(line, headerLine));
    }
  }

  /** Whether the record is all words, and one of them stands above numbers or dates only. */
  private static boolean namesValues(CsvRecord names, List<CsvRecord> rows) {
    return filled(names).stream().allMatch(ColumnSurvey::isWord)
        && IntStream.range(0, names.getFieldCount())
            .filter(column -> !names.getField(column).isBlank())
            .mapToObj(
                column ->
                    rows.stream()
                        .filter(row -> column < row.getFieldCount())
                        .map(row -> row.getField(column))
                        .toList())
            .anyMatch(
                cells ->
                    cells.stream().anyMatch(ColumnSurvey::isValue)
                        && cells.stream().noneMatch(ColumnSurvey::isWord));
  }

  private static boolean isGap(CsvRecord upper, CsvRecord lower) {
    long breaks = String.join("", upper.getFields()).chars().filter(c -> c == '\n').count();
    return lower.getStartingLineNumber() > upper.getStartingLineNumber() + breaks + 1;
  }

  /** A {@code #} with nothing after it names a column of row numbers. */
  private static boolean isComment(CsvRecord record) {
    return record.getField(0).matches("(?s)(#|//).+") || record.getFields().equals(List.of("#"));
  }

  private static boolean isPhrase(CsvRecord record) {
    return filled(record).size() == 1 && filled(record).getFirst().strip().contains(" ");
  }

  private static List<String> filled(CsvRecord record) {
    return record.getFields().stream().filter(field -> !field.isBlank()).toList();
  }
}
