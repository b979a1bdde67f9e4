package dev.sluice.sql.model;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * A piece of SQL with its parameters, from which queries are put together. SQL without parameters
 * is sent as it is, so a question mark that is no parameter has two spellings.
 *
 * @param plain the text where the whole query has no parameters
 * @param marked the text where it has some
 */
public record Fragment(String plain, String marked, List<JsonNode> params) {
  public static final Fragment EMPTY = of("");

  /** Text that has no question mark outside quotes. */
  public static Fragment of(String text) {
    return new Fragment(text, text, List.of());
  }

  public static Fragment join(String separator, List<Fragment> parts) {
    return new Fragment(
        parts.stream().map(Fragment::plain).collect(joining(separator)),
        parts.stream().map(Fragment::marked).collect(joining(separator)),
        parts.stream().flatMap(part -> part.params.stream()).toList());
  }

  public Fragment then(String text) {
    return new Fragment(plain + text, marked + text, params);
  }

  public Fragment then(Fragment next) {
    return new Fragment(
        plain + next.plain,
        marked + next.marked,
        next.params.isEmpty()
            ? params
            : Stream.concat(params.stream(), next.params.stream()).toList());
  }

  /** This between two texts, or nothing if it is empty. */
  public Fragment between(String before, String after) {
    return isEmpty() ? this : new Fragment(before + plain + after, before + marked + after, params);
  }

  public boolean isEmpty() {
    return plain.isEmpty();
  }

  public Sql sql() {
    return new Sql(params.isEmpty() ? plain : marked, params);
  }
}
