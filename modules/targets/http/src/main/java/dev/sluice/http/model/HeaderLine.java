package dev.sluice.http.model;

import org.jspecify.annotations.Nullable;

/**
 * One header's place among the others, and its spelling. It holds no value of the request's own, so
 * those can be secrets or be edited, and still go out where they were typed.
 *
 * @param before the white space between the colon and the value
 * @param fallback what is sent if the request has no such header; null to leave the line out
 * @param after the white space that ends the line
 */
public record HeaderLine(String name, String before, @Nullable String fallback, String after) {
  public static HeaderLine of(String name) {
    return of(name, null);
  }

  public static HeaderLine of(String name, @Nullable String fallback) {
    return new HeaderLine(name, " ", fallback, "");
  }

  public boolean is(String otherName) {
    return name.equalsIgnoreCase(otherName);
  }

  public String with(String value) {
    return name + ":" + before + value + after;
  }
}
