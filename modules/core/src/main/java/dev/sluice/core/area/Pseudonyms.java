package dev.sluice.core.area;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import dev.sluice.core.text.Pseudonym;

/**
 * The pseudonyms of a call's workspace. The gateway replaces the values that it can recognise by
 * itself, so an area needs this only for the others, and to take a pseudonym back.
 */
public interface Pseudonyms {
  /** The pseudonym for a value of a marked column. Its kind is what its form shows, if anything. */
  String of(String value);

  /** Whether its value has been read from a marked column, whatever its kind. */
  boolean isMarked(Pseudonym pseudonym);

  /** The kind that {@link #of} would give, without keeping the value. */
  Pseudonym.Kind kindOf(String value);

  /**
   * The real value, to be sent only where it cannot be computed on. Wherever the call's reply
   * repeats it, the caller sees the pseudonym again. An unknown pseudonym is an error.
   */
  String valueOf(Pseudonym pseudonym);

  /** A cell of any type as its pseudonym. A null stays null. */
  default JsonNode ofCell(JsonNode cell) {
    return cell.isNull()
        ? cell
        : new Pseudonym.Cell(of(cell.isValueNode() ? cell.asText() : Json.write(cell)));
  }
}
