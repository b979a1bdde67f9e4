package dev.sluice.core.area;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.rows.PrintedCell;
import dev.sluice.core.text.Span;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Masks stored secrets and whatever looks like a credential, in text and in JSON. A call's masker
 * may also replace personal values by pseudonyms.
 */
public interface Masker {
  String mask(String text);

  JsonNode mask(JsonNode value);

  /** One part of the text. A value that only reaches into that part is masked as well. */
  String maskPart(String text, Span part);

  /** This masker without pseudonyms, to ask whether something holds a secret. */
  Masker secretsOnly();

  /** The result, masked; if anything was, it says {@code "masked":true}. The original is kept. */
  ObjectNode maskResult(ObjectNode result);

  /** Masks rows under these column names. A row with nothing to mask comes back itself. */
  UnaryOperator<ArrayNode> forRows(List<String> columns);

  /** Whether, under any of these names, the other cells of a column decide what is masked. */
  boolean judgesWholeColumns(List<String> columns);

  /** Masks one column's cells as {@link #forRows} would, mostly without making their values. */
  Cells forCells(String column);

  interface Cells {
    /** The value to show, or null to show the cell's own text, which then holds no mask. */
    @Nullable JsonNode mask(PrintedCell cell);
  }

  /** The secrets that would be masked, in order and without overlap. */
  List<Span> spans(String text);

  /** Where known secrets stand, with no guessing by patterns. The spans may overlap. */
  List<Span> knownSpans(String text);

  /** Whether any text in the value holds a known secret, with no guessing by patterns. */
  boolean holdsKnown(JsonNode value);

  /** A masker that also knows {@code secrets}, such as access tokens fetched during a call. */
  Masker with(Collection<String> secrets);

  /**
   * A masker that also knows a run's secret inputs. A run puts them where no pattern sees a
   * credential, so those that are ordinary words are masked too.
   */
  Masker withInputs(Collection<String> secrets);
}
