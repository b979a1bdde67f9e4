package dev.sluice.sql.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import dev.sluice.core.Json;
import dev.sluice.core.rows.PrintedCell;
import dev.sluice.core.text.Csv;
import dev.sluice.core.text.Utf8;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Lays out an export's masked rows in one of the text formats, a cell at a time. */
sealed interface ExportLines {
  void add(int column, JsonNode value) throws IOException;

  /** Adds a cell that has a {@link PrintedCell#text}. */
  default void add(int column, PrintedCell cell) throws IOException {
    add(column, cell.value());
  }

  void endRow() throws IOException;

  /** Hands on what is still buffered. */
  default void finish() throws IOException {}

  final class CsvLines implements ExportLines {
    private final Csv csv = new Csv();
    private final OutputStream out;

    CsvLines(List<String> names, OutputStream out) {
      this.out = out;
      Json.strings(names).forEach(csv::add);
      csv.endRecord();
    }

    @Override
    public void add(int column, JsonNode value) {
      csv.add(value);
    }

    @Override
    public void add(int column, PrintedCell cell) {
      csv.add(requireNonNull(cell.text()));
    }

    @Override
    public void endRow() throws IOException {
      csv.endRecord();
      if (csv.size() >= ExportWriter.BUFFER_BYTES) {
        csv.moveTo(out);
      }
    }

    @Override
    public void finish() throws IOException {
      csv.moveTo(out);
    }
  }

  final class JsonLines implements ExportLines {
    private final SerializerProvider serializers = Json.MAPPER.getSerializerProviderInstance();
    private final SerializedString[] keys;
    private final JsonGenerator json;

    JsonLines(List<String> keys, OutputStream out) throws IOException {
      this.keys = keys.stream().map(SerializedString::new).toArray(SerializedString[]::new);
      json = Json.MAPPER.createGenerator(out).setRootValueSeparator(null);
    }

    @Override
    public void add(int column, JsonNode value) throws IOException {
      name(column);
      value.serialize(json, serializers);
    }

    @Override
    public void add(int column, PrintedCell cell) throws IOException {
      if (cell.isString()) {
        Utf8 text = requireNonNull(cell.text());
        name(column);
        json.writeUTF8String(text.bytes(), text.start(), text.length());
      } else {
        add(column, cell.value());
      }
    }

    private void name(int column) throws IOException {
      if (column == 0) {
        json.writeStartObject();
      }
      json.writeFieldName(keys[column]);
    }

    @Override
    public void endRow() throws IOException {
      if (keys.length == 0) {
        json.writeStartObject();
      }
      json.writeEndObject();
      json.writeRaw('\n');
    }

    @Override
    public void finish() throws IOException {
      json.flush();
    }
  }

  /** Its values are SQL literals. */
  final class Inserts implements ExportLines {
    private final StringBuilder line;
    private final int headLength;
    private final OutputStream out;

    /** {@code head} is the statement up to its first value. */
    Inserts(String head, OutputStream out) {
      this.out = out;
      line = new StringBuilder(head);
      headLength = head.length();
    }

    @Override
    public void add(int column, JsonNode value) {
      line.append(column == 0 ? "" : ", ").append(value.textValue());
    }

    @Override
    public void endRow() throws IOException {
      out.write(line.append(");\n").toString().getBytes(UTF_8));
      line.setLength(headLength);
    }
  }
}
