package dev.sluice.evidence.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.Json;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.evidence.model.ImportOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileRowsTest {
  private static final ImportOptions NONE =
      new ImportOptions(null, null, null, null, null, null, null, null, List.of(), List.of());
  private static final String CLEAN =
      "[id:integer, zip:text, amount:decimal, day:text] [\"1\",\"01234\",\"1234.50\",\"2026-01-13\"] [\"2\",\"90210\",\"-7.25\",\"2026-02-01\"]";

  @TempDir Path folder;

  private static final class Collected implements RowSink {
    final List<ArrayNode> rows = new ArrayList<>();
    List<Rows.Column> columns = List.of();

    @Override
    public void columns(List<Rows.Column> all) {
      columns = all;
    }

    @Override
    public boolean row(ArrayNode values) {
      return rows.add(values);
    }

    @Override
    public String toString() {
      return columns.stream().map(column -> column.name() + ":" + column.type()).toList()
          + rows.stream().map(row -> " " + row).collect(joining());
    }
  }

  private Collected read(String content, ImportOptions options) throws IOException {
    var collected = new Collected();
    FileRows.read(
        Files.writeString(folder.resolve("file"), content), options, collected, new Cancellation());
    return collected;
  }

  @ParameterizedTest
  @ValueSource(strings = {"land,2024,2025,2026", "land,1/22/26,1/23/26,1/24/26"})
  void periodsMayNameColumns(String header) throws IOException {
    assertThat(read(header + "\nnorth,1,2001,3\nsouth,3,4,5", NONE).rows).hasSize(2);
    assertThat(read("land,2025,2026\nnorth,1.5,2.5", NONE).rows).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,zip,amount,day\n1,01234,1234.50,2026-01-13\n2,90210,-7.25,2026-02-01",
        "\uFEFFid;zip;amount;day\r\n1;01234;1234,50;13.01.2026\r\n\r\n;;;\r\n2;90210;-7,25;01.02.2026\r\n",
        "Refunds, by day;;;\n\nid;zip;amount;day;\n1;01234;1.234,50 €;13/01/2026;\n2;90210;-7,25 €;01/02/2026;\n",
        "Refunds\nExported 2026-03-01\n\nid, zip, amount, day\n1, 01234, \"$1,234.50\", 1/13/2026\n2, 90210, ($7.25), 2/1/2026\n",
        "sep=;\nid;zip;amount;day\n1;01234;1 234,50;13 Jan 2026\n2;90210;7,25-;01-Feb-26\n",
        "id\tzip\tamount\tday\r1\t01234\t１２３４.５０\t2026/01/13\r2\t90210\t−7.25\t2026/2/1\r"
      })
  void aFileAsPeopleSaveItGivesTheCleanTable(String content) throws IOException {
    assertThat(read(content, NONE)).hasToString(CLEAN);
  }

  @Test
  void aSpreadsheetsCountOfDaysIsADateInTheColumnsThatAreNamed() throws IOException {
    var options =
        new ImportOptions(
            null, null, null, null, null, null, null, null, List.of("due"), List.of());
    assertThat(
            read("salary;due\n46094;46094\n52000;46106,9999884259\n41000;13.01.2026", options)
                .toString()
                .replace("\"", ""))
        .isEqualTo(
            "[salary:integer, due:text] [46094,2026-03-13] [52000,2026-03-25T23:59:59] [41000,2026-01-13]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "a;b|x;1,234|y;5,678 => Line 2: '1,234' in the column 'b' could be 1234 or 1.234",
        "a;b|x;1.234 => could be 1.234 or 1234",
        "a,b|x,01/02/2026 => could be 2026-02-01 or 2026-01-02",
        "a;b|x;1,5|y;2.5 => Line 3: '2.5' in the column 'b' is not written like",
        "a,b|x,1.5|y,2.5|z,about 3 => Line 4: 'about 3' in the column 'b' is not a number",
        "a,b|,ms|x,1|y,2 => may belong to the header",
        "a,b|x,$1|y,€2 => amounts in $ and €",
        "a,b|x,1|y,2|Total,3 => Line 4 may hold totals",
        "a,b|x,1|y,2,3|z,4 => Line 3 has 3 fields",
        "a,b|x,\"1|y,2|z,4 => line 2",
        "Name,,Address,|first,last,street,city|Ann,Lee,Main,Rome => may belong to the header",
        "shop,sales,costs|name,Q1,Q1|x,1,2|y,3,4 => Line 2 may belong to the header",
        "room,area|,m2|x,12 => Line 2 may belong to the header",
        "a,b|min,max|ms,ms|1,2|3,4 => Line 2 may belong to the header",
        "region,sales,|,2025,2026|north,1,2|south,3,4 => Line 2 may belong to the header",
        "region,sales,sales|,2025,2026|north,1,2 => Line 2 may belong to the header",
        "1,x|2,y => may be a header or a row",
        "alice,admin,5|bob,user,7 => holds '5', so it may be a header or a row",
        "bolts,2000,1999|nuts,35,40 => may be a header or a row",
        "ann,2026-01-05,2026-01-09|bob,2026-02-01, => may be a header or a row",
        "ann,1915,1952,1960|bob,1906,1992,1930 => may be a header or a row",
        "ann,ann@example.com|bob,bob@example.com => may be a header or a row",
        "web1,10.0.0.1|web2,10.0.0.2 => may be a header or a row",
        "bolts,2000|nuts,35 => may be a header or a row",
        "alice,2026-03-01|bob,2026-03-02 => may be a header or a row",
        "a\tb|x\t1.200|y\t3 => could be 1.200 or 1200",
        "a,Order Date|x,46094 => Line 2: '46094' in the column 'Order Date' could be a number, or a spreadsheet's date 2026-03-13",
        "a,paidAt|x,2026-03-01|y,46094.5 => date 2026-03-13T12:00:00",
        "a,b|x,6/17/47 => could be 1947 or 2047",
        "name,city|Ann,Leeds|Bob,York,UK|Cy,Bath,UK|Di,Hull,UK => may be a title or data",
        "a,b|1,2||c,d,e|1,2,3|4,5,6|7,8,9 => may be a title or data",
        "name|Ann|Lee, Bob|Ray, Cy|Fox, Di => may be a title or data",
        "Our staff,,|Ann,Leeds,UK|Bob,York,UK => may be a title or data"
      })
  void anAmbiguityIsNamed(String lines, String message) {
    assertThatThrownBy(() -> read(lines.replace('|', '\n'), NONE)).hasMessageContaining(message);
  }

  @Test
  void theOperatorSettlesAnAmbiguity() throws IOException {
    var options =
        new ImportOptions(
            null,
            null,
            null,
            0,
            1L,
            ImportOptions.DecimalMark.COMMA,
            ImportOptions.DateOrder.MDY,
            null,
            List.of(),
            List.of());
    assertThat(read("1,234;01/02/2026\nTotal;\n", options).rows)
        .hasToString("[[\"1.234\",\"2026-01-02\"]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "name,,|Ann,Leeds,UK|Bob,York,UK => [name:text, :text, :text] [\"Ann\",\"Leeds\",\"UK\"] [\"Bob\",\"York\",\"UK\"]",
        "ip,n|192.168.100.200,1.234 => [ip:text, n:decimal] [\"192.168.100.200\",\"1.234\"]",
        "a;n|x;1.200.100.200|y;5.000 => [a:text, n:integer] [\"x\",\"1200100200\"] [\"y\",\"5000\"]",
        "n|1.5|--|2.5 => [n:decimal] [\"1.5\"] [null] [\"2.5\"]",
        "{\"a\":NaN}|{\"a\":1.50} => [a:] [null] [1.50]"
      })
  void aCellKeepsItsMeaning(String lines, String table) throws IOException {
    assertThat(read(lines.replace('|', '\n'), NONE)).hasToString(table);
  }

  @Test
  void whatIsSkippedIsListed() throws IOException {
    assertThat(skipped("```csv\na,b\nx,y\n```\n"))
        .isEqualTo("[\"line 1: ```csv\",\"line 4: ```\"]");
    assertThat(skipped("Refunds,\n\nid,n\n1,2\n")).isEqualTo("[\"line 1: Refunds\"]");
    assertThat(skipped("// today\n```json\n{\"a\":\"#\"}\n```"))
        .isEqualTo("[\"line 1: // today\",\"line 2: ```json\",\"line 4: ```\"]");
  }

  private String skipped(String content) throws IOException {
    Path file = Files.writeString(folder.resolve("file"), content);
    return FileRows.read(file, NONE, new Collected(), new Cancellation())
        .path("skipped")
        .toString();
  }

  @Test
  void codesStayText() throws IOException {
    assertThat(
            read("ip,phone,version,hash,gene\n10.20.30.123,+4930123,1.2.10,12e45,1-Mar\n", NONE)
                .rows)
        .hasToString("[[\"10.20.30.123\",\"+4930123\",\"1.2.10\",\"12e45\",\"1-Mar\"]]");
  }

  @Test
  void jsonLinesKeepEveryDigitAndGainColumns() throws IOException {
    assertThat(read("\uFEFF{\"a\":0.10}\r\n\r\n{\"b\":[1],\"a\":123456789012345678901}\r\n", NONE))
        .hasToString("[a:, b:] [0.10] [123456789012345678901,[1]]");
    assertThatThrownBy(() -> read("{\"a\":1}\n{\"a\":}\n", NONE))
        .hasMessageContaining("Line 2 is not valid JSON");
  }

  @Test
  void anyTextSurvivesAnyDelimiter() throws IOException {
    var random = new Random(8);
    List<String> pieces = List.of(",", ";", "\t", "\"", "\n", " ", "é", "x", "'", "|", "=", "#");
    for (int round = 0; round < 200; round++) {
      String delimiter = pieces.get(round % 3);
      List<List<String>> rows =
          Stream.generate(
                  () ->
                      Stream.generate(
                              () ->
                                  random
                                      .ints(random.nextInt(6), 0, pieces.size())
                                      .mapToObj(pieces::get)
                                      .collect(joining("", "a", "z")))
                          .limit(3)
                          .toList())
              .limit(1 + random.nextInt(5))
              .toList();
      String content =
          String.join(delimiter, "a", "b", "c")
              + rows.stream()
                  .map(
                      row ->
                          row.stream()
                              .map(cell -> '"' + cell.replace("\"", "\"\"") + '"')
                              .collect(joining(delimiter, "\n", "")))
                  .collect(joining());
      assertThat(read(content, NONE).rows)
          .as(content)
          .isEqualTo(rows.stream().map(Json::strings).toList());
    }
  }

  @Test
  void anyAmountKeepsItsDigitsUnderEitherMark() {
    var random = new Random(8);
    for (int round = 0; round < 2000; round++) {
      BigDecimal amount =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(60), random.nextInt(6));
      String format = (random.nextBoolean() ? "%,." : "%.") + amount.scale() + "f";
      assertThat(
              Spellings.number(
                  String.format(Locale.US, format, amount), ImportOptions.DecimalMark.POINT))
          .isEqualTo(amount.toPlainString());
      assertThat(
              Spellings.number(
                  String.format(Locale.GERMANY, format, amount), ImportOptions.DecimalMark.COMMA))
          .isEqualTo(amount.toPlainString());
    }
  }
}
