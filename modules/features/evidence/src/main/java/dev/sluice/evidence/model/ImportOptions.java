package dev.sluice.evidence.model;

import dev.sluice.core.Labelled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the operator says about a file, where the file itself does not. */
public record ImportOptions(
    @Nullable Format format,
    @Nullable String encoding,
    @Nullable String delimiter,
    @Nullable Integer headerLine,
    @Nullable Long lastLine,
    @Nullable DecimalMark decimal,
    @Nullable DateOrder dateOrder,
    @Nullable Integer firstYear,
    List<String> serialDateColumns,
    List<String> textColumns) {
  public enum Format implements Labelled {
    CSV,
    TSV,
    JSONL,
    PARQUET
  }

  public enum DecimalMark implements Labelled {
    POINT,
    COMMA
  }

  public enum DateOrder implements Labelled {
    DMY,
    MDY
  }
}
