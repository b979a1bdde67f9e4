package dev.sluice.core;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** An enum whose constants users see and type in lower case. */
public interface Labelled {
  String name();

  @JsonValue
  default String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
