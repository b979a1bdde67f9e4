package dev.sluice.core.rows;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.SluiceException;
import java.util.List;

/** Takes rows one at a time, so that a result of any size needs little memory. */
public interface RowSink {
  int USUAL_MAX_PAGES = 100;

  void columns(List<Rows.Column> columns);

  /** Returns false when it wants no more. */
  boolean row(ArrayNode values);

  /** How many pages a source may fetch to give all of its rows. */
  default int maxPages() {
    return USUAL_MAX_PAGES;
  }

  static SluiceException tooManyPages(int maxPages) {
    return SluiceException.tooLarge(
            "There is more after " + maxPages + " pages, so nothing was kept.")
        .hint("Raise 'maxPages', ask for larger pages, or narrow the call.");
  }

  /** For a call that must be judged as streaming, but is only previewed. */
  RowSink NONE =
      new RowSink() {
        @Override
        public void columns(List<Rows.Column> columns) {}

        @Override
        public boolean row(ArrayNode values) {
          return false;
        }
      };
}
