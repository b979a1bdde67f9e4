package dev.sluice.evidence.tools;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Effect;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.evidence.model.DataOperation;
import dev.sluice.evidence.model.ImportOptions;
import dev.sluice.evidence.source.Sources;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Load a CSV, TSV, JSON Lines or Parquet file into a table of the connection 'local'. It replaces a table of that name.",
    example = "--table refunds --path refunds.csv",
    atMost = Effect.WRITE,
    audience = Audience.OPERATOR)
record DataImport(
    @Arg("The local table.") String table,
    @Arg("The file, which may be gzipped.") String path,
    @Arg("Its format, if its content does not show it.") ImportOptions.@Nullable Format format,
    @Arg("Its encoding, such as windows-1252, unless that is UTF-8 or a byte-order mark names it.")
        @Nullable String encoding,
    @Arg("The character between fields, or 'tab'.") @Nullable String delimiter,
    @Arg("The line that names the columns, or 0 if none does.") @Nullable Integer headerLine,
    @Arg(value = "The last line to load, above any totals or notes.", min = 1)
        @Nullable Long lastLine,
    @Arg("The decimal mark, for numbers such as 1,234.")
        ImportOptions.@Nullable DecimalMark decimal,
    @Arg("The order of dates such as 01/02/2026.") ImportOptions.@Nullable DateOrder dateOrder,
    @Arg(
            value = "The earliest year that a two-digit year may mean, such as 1930.",
            min = 1000,
            max = 9000)
        @Nullable Integer firstYear,
    @Arg(
            value = "Columns in which a number such as 46094 is a spreadsheet's date.",
            commaSeparated = true)
        @Nullable List<String> serialDates,
    @Arg(value = "Columns to keep as text, exactly as written.", commaSeparated = true)
        @Nullable List<String> text)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.run(
        new DataOperation.Import(
            Sources.table(table),
            Path.of(path).toAbsolutePath().normalize().toString(),
            new ImportOptions(
                format,
                encoding,
                delimiter,
                headerLine,
                lastLine,
                decimal,
                dateOrder,
                firstYear,
                requireNonNullElse(serialDates, List.of()),
                requireNonNullElse(text, List.of()))));
  }
}
