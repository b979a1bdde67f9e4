package dev.sluice.core.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Pseudonym;
import java.util.BitSet;
import java.util.List;

/**
 * Notes the columns in which rows that are being stored hold a mask or a pseudonym, so that the
 * result can name them.
 */
public final class MaskedColumns {
  private final BitSet masks = new BitSet();
  private final BitSet pseudonyms = new BitSet();
  private List<String> names = List.of();

  /** A sink that notes each row and hands it on. */
  public RowSink watching(RowSink sink) {
    return new RowSink() {
      @Override
      public void columns(List<Rows.Column> columns) {
        named(columns.stream().map(Rows.Column::name).toList());
        sink.columns(columns);
      }

      @Override
      public boolean row(ArrayNode values) {
        note(values);
        return sink.row(values);
      }
    };
  }

  public void named(List<String> columns) {
    names = columns;
  }

  public void note(ArrayNode row) {
    for (int i = 0; i < row.size(); i++) {
      note(i, row.get(i));
    }
  }

  public void note(int column, JsonNode cell) {
    if (cell.isTextual()) {
      note(column, cell.textValue());
    } else if (cell.isContainerNode()) {
      cell.fieldNames().forEachRemaining(name -> note(column, name));
      cell.forEach(part -> note(column, part));
    }
  }

  private void note(int column, String text) {
    if (text.indexOf('[') >= 0) {
      masks.set(column, masks.get(column) || text.contains(Secret.MASK));
      pseudonyms.set(column, pseudonyms.get(column) || Pseudonym.isIn(text));
    }
  }

  /** The fields for a result. There are none if every value is exact. */
  public ObjectNode describe() {
    ObjectNode fields = Json.object();
    if (!masks.isEmpty()) {
      fields.put("masked", true).set("maskedColumns", namesOf(masks));
    }
    if (!pseudonyms.isEmpty()) {
      fields.set("pseudonymColumns", namesOf(pseudonyms));
    }
    return fields.isEmpty()
        ? fields
        : fields.put(
            "warning",
            "In these columns a mask or a pseudonym was stored in place of the real value. Do not load them back into a database.");
  }

  private ArrayNode namesOf(BitSet columns) {
    return Json.strings(columns.stream().mapToObj(names::get).toList());
  }
}
