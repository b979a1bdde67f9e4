package dev.sluice.evidence.file;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.rows.RowSink;
import dev.sluice.evidence.model.ImportOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A CSV or TSV file, read twice: to learn what each column holds, then for its rows. */
final class DelimitedFile {
  private static final Pattern TOTALS =
      Pattern.compile("(?i)\\s*((grand |sub)?totals?|sum|summe|gesamt):?\\s*");

  private final TextFile file;
  private final Layout layout;
  private final ImportOptions options;
  private final Cancellation cancellation;
  private final List<ColumnSurvey> columns = new ArrayList<>();
  private int named;
  private long rows;
  private @Nullable CsvRecord firstRow;
  private List<String> lastRow = List.of();
  private long lastLine;

  DelimitedFile(TextFile file, Layout layout, ImportOptions options, Cancellation cancellation) {
    this.file = file;
    this.layout = layout;
    this.options = options;
    this.cancellation = cancellation;
  }

  ObjectNode read(RowSink sink) throws IOException {
    var skipped = new Skipped();
    eachRow(this::survey, skipped);
    if (columns.isEmpty()) {
      throw SluiceException.badParams(
          file + " has nothing on or after line " + layout.headerLine() + ".");
    }
    if (options.headerLine() == null) {
      Header.requireNames(
          layout.headerLine(), columns, firstRow == null ? List.of() : firstRow.getFields());
    }
    if (firstRow != null && options.headerLine() == null) {
      Header.requireOneLine(layout.headerLine(), columns, firstRow);
    }
    if (rows > 1
        && options.lastLine() == null
        && lastRow.stream()
            .filter(field -> !field.isBlank())
            .limit(1)
            .anyMatch(TOTALS.asMatchPredicate())) {
      throw SluiceException.badParams(
              "Line " + lastLine + " may hold totals, which would be counted twice as a row.")
          .hint(
              "Give --last-line "
                  + (lastLine - 1)
                  + " to leave it out, or --last-line "
                  + lastLine
                  + " to keep it.");
    }
    List<String> names = columns.stream().map(ColumnSurvey::name).toList();
    for (String wanted :
        Stream.concat(options.textColumns().stream(), options.serialDateColumns().stream())
            .toList()) {
      if (!names.contains(wanted)) {
        throw SluiceException.unknown(ErrorCode.BAD_PARAMS, "column", wanted, names);
      }
    }
    // A spreadsheet pads its rows with cells that have no name and no value.
    List<Integer> kept =
        IntStream.range(0, columns.size())
            .filter(i -> !names.get(i).isEmpty() || !columns.get(i).isEmpty())
            .boxed()
            .toList();
    var conventions = Conventions.of(columns, options, layout.delimiter());
    List<ColumnSurvey.Reading> readings =
        kept.stream().map(i -> columns.get(i).reading(conventions)).toList();
    sink.columns(readings.stream().map(ColumnSurvey.Reading::column).toList());
    eachRow(
        record -> {
          ArrayNode row = Json.array();
          for (int i = 0; i < kept.size(); i++) {
            String cell = kept.get(i) < record.getFieldCount() ? record.getField(kept.get(i)) : "";
            row.add(cell.isBlank() ? null : readings.get(i).convert().apply(cell));
          }
          var _ = sink.row(row);
        },
        new Skipped());
    ObjectNode understood =
        Json.object()
            .put(
                "delimiter",
                layout.delimiter() == '\t' ? "tab" : String.valueOf(layout.delimiter()))
            .put("headerLine", layout.headerLine());
    columns.forEach(
        column ->
            column
                .unit()
                .ifPresent(
                    unit -> understood.withObjectProperty("units").put(column.name(), unit)));
    return skipped.addTo(understood);
  }

  private void survey(CsvRecord record) {
    long line = record.getStartingLineNumber();
    if (columns.isEmpty()) {
      name(Collections.nCopies(record.getFieldCount(), ""));
    }
    int width = Layout.width(record.getFields());
    if (width > columns.size() || record.getFieldCount() < named) {
      throw SluiceException.badParams(
              "Line "
                  + line
                  + " has "
                  + Math.max(width, Math.min(record.getFieldCount(), columns.size()))
                  + " fields, but the header on line "
                  + layout.headerLine()
                  + " has "
                  + columns.size()
                  + ".")
          .hint(
              "Quote a value that holds the delimiter, close any open quote, or remove the line. If the file was misread, give --header-line, --last-line or --delimiter.");
    }
    if (rows == 0) {
      firstRow = record;
    }
    rows++;
    lastRow = record.getFields();
    lastLine = line;
    for (int i = 0; i < width; i++) {
      columns.get(i).add(record.getField(i), line);
    }
  }

  private void name(List<String> header) {
    named = Layout.width(header);
    for (String cell : header) {
      String name = ColumnSurvey.trimmed(cell);
      columns.add(
          new ColumnSurvey(
              name,
              options.textColumns().contains(name),
              options.serialDateColumns().contains(name),
              options.firstYear()));
    }
  }

  private void eachRow(Consumer<CsvRecord> action, Skipped skipped) throws IOException {
    try (CsvReader<CsvRecord> records = layout.records(file.open())) {
      for (CsvRecord record : records) {
        cancellation.check();
        long line = record.getStartingLineNumber();
        int width = Layout.width(record.getFields());
        if (width == 0) {
          continue;
        }
        if (options.lastLine() != null && line > options.lastLine()) {
          skipped.add(line, "this line and all below it");
          return;
        }
        if (line < layout.headerLine() || Layout.isFence(record)) {
          skipped.add(
              line,
              String.join(
                  String.valueOf(layout.delimiter()), record.getFields().subList(0, width)));
        } else if (line > layout.headerLine()) {
          action.accept(record);
        } else if (columns.isEmpty()) {
          name(record.getFields());
        }
      }
    } catch (CsvParseException e) {
      if (e.getCause() instanceof SluiceException refusal) {
        throw refusal;
      }
      throw SluiceException.badParams(
          file
              + " is not valid CSV. "
              + e.getMessage()
              + (e.getCause() == null ? "" : ": " + e.getCause().getMessage()));
    }
  }
}
