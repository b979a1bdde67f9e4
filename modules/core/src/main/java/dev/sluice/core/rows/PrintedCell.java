package dev.sluice.core.rows;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.text.Utf8;
import org.jspecify.annotations.Nullable;

/** A cell that is still the bytes that a server printed. It holds until the next row is read. */
public interface PrintedCell {
  /** Its exact JSON form. */
  JsonNode value();

  /**
   * The text of its {@link #value}, where that is a scalar and need not be made to know it.
   * Otherwise null.
   */
  @Nullable Utf8 text();

  /** For a cell with a {@link #text}: false if its value may be a number or a boolean. */
  boolean isString();
}
