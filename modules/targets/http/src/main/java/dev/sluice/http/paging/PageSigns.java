package dev.sluice.http.paging;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.http.engine.WireResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one response says of the pages after it, in its headers and in the fields around its list.
 */
final class PageSigns {
  private static final Pattern LINK = Pattern.compile("<([^<>]*+)>([^<]*+)");
  private static final Pattern RELATION =
      Pattern.compile("(?i);\\s*rel\\s*=\\s*(\"[^\"]*\"|[^\\s;,]+)");
  private static final Pattern ABOUT_PAGES =
      Pattern.compile(
          "meta(data)?|pagination|paging|page(info)?|pages|links|cursors?|responsemetadata|(result)?info");
  private static final Pattern NEXT =
      Pattern.compile(
          "(odata)?next(page|records)?(ur[il]|link|href|cursor|token|offset|marker|key|number)?"
              + "|.*continuation.*|continue|bookmark|scrollid|endcursor|after(cursor|url)?|cursor");
  private static final Pattern MORE =
      Pattern.compile(
          "(has)?more(results|items|pages)?|hasnext(page)?|(is)?truncated|incompleteresults|exceededtransferlimit");
  private static final Pattern LAST = Pattern.compile("(is)?last(page)?|done|endofstream");
  private static final Pattern TOTAL =
      Pattern.compile(
          "(wp)?total(count|items|results|records|elements|entries|size|rows|hits)?|(odata)?count|numfound|recordstotal");
  private static final Pattern PAGES =
      Pattern.compile("(wp)?totalpages|pages|pagecount|lastpage|nbpages");
  private static final Pattern PAGE = Pattern.compile("(current)?page(number)?|number");
  private static final Pattern SIZE = Pattern.compile("perpage|(page)?size|limit|maxresults");
  private static final Pattern OFFSET = Pattern.compile("offset|skip|startat");

  /** {@code name} is as the API spells it. */
  record Field(String name, JsonNode value) {
    String key() {
      return PageSigns.key(name);
    }

    String text() {
      return value.isBoolean() ? "" : value.asText("");
    }

    boolean isUrl() {
      return name.equals("Link")
          || text().matches("(?is)(https?://|\\?).*")
          || (text().matches("(?s)/.*|.*\\?.*=.*") && !key().matches(".*(cursor|token|key)"));
    }
  }

  private final List<Field> fields = new ArrayList<>();
  private final List<MatchResult> links;

  PageSigns(WireResponse response, JsonNode body, JsonNode list) {
    links =
        LINK.matcher(String.join(",", response.headers().getOrDefault("link", List.of())))
            .results()
            .toList();
    collect(body, list);
    // Some APIs send a pair: what they say of the pages, and the list.
    if (body.isArray() && body.valueStream().anyMatch(part -> holds(part, list))) {
      body.forEach(part -> collect(part, list));
    }
    response
        .headers()
        .forEach(
            (name, values) -> {
              if (name.equals("x-pagination") && values.getFirst().startsWith("{")) {
                collect(Json.parse(values.getFirst(), "The header X-Pagination"), list);
              } else if (name.startsWith("x-")) {
                fields.add(
                    new Field(
                        name.replaceFirst("^x-(pagination-)?", "").replace('-', '_'),
                        TextNode.valueOf(values.getFirst())));
              }
            });
    response
        .header("content-range")
        .ifPresent(
            range ->
                fields.add(
                    new Field("total", TextNode.valueOf(range.substring(range.indexOf('/') + 1)))));
  }

  /** The same for {@code next_page}, {@code nextPage} and {@code NextPage}. */
  static String key(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
  }

  private void collect(JsonNode holder, JsonNode list) {
    holder.forEachEntry(
        (name, value) -> {
          if (value.isValueNode()) {
            fields.add(new Field(name, value));
          } else if (value.isArray()) {
            value
                .valueStream()
                .filter(
                    link ->
                        key(name).matches("links?")
                            && link.path(link.has("rel") ? "rel" : "relation")
                                .asText()
                                .equals("next"))
                .forEach(link -> fields.add(inner("next", link)));
          } else if (key(name).matches("next(page)?|total|lastevaluatedkey")) {
            fields.add(inner(name, value));
          } else if (ABOUT_PAGES.matcher(key(name)).matches() || holds(value, list)) {
            collect(value, list);
          }
        });
  }

  /** What an object such as {@code "next":{"href":…}} stands for. */
  private static Field inner(String name, JsonNode object) {
    return Stream.of("href", "url", "uri", "link", "value", "after", "cursor")
        .filter(object::hasNonNull)
        .map(part -> new Field(part.matches("after|cursor") ? part : name, object.path(part)))
        .findFirst()
        .orElseGet(
            () ->
                new Field(
                    "more", BooleanNode.valueOf(!key(name).equals("total") && !object.isEmpty())));
  }

  @SuppressWarnings("ReferenceEquality") // Another list may be equal to it.
  private static boolean holds(JsonNode value, JsonNode list) {
    return value == list
        || (value.isObject() && value.valueStream().anyMatch(inner -> holds(inner, list)));
  }

  /** The next page's URL, or else its cursor or number. */
  Optional<Field> next() {
    // An offset that is not a number is a cursor.
    List<Field> found =
        Stream.concat(named(NEXT), named(OFFSET).filter(field -> !field.text().matches("-?\\d+")))
            .filter(field -> !field.text().isEmpty() && !field.text().equals("0"))
            .toList();
    return link("next")
        .map(url -> new Field("Link", TextNode.valueOf(url)))
        .or(() -> found.stream().filter(Field::isUrl).findFirst())
        .or(() -> found.stream().filter(field -> field.key().startsWith("next")).findFirst())
        // Beside an empty "next", a plain "cursor" is this page's own.
        .or(
            () ->
                found.stream()
                    .filter(_ -> named(NEXT).noneMatch(field -> field.key().startsWith("next")))
                    .findFirst());
  }

  /** Whether it has a place for the next page, even an empty one. */
  boolean hasPlaceForNext() {
    return named(NEXT)
            .anyMatch(field -> field.key().contains("next") && !field.value().booleanValue())
        || link("prev|previous|first|last").isPresent();
  }

  /** What a flag such as {@code has_more} says. */
  Optional<Boolean> more() {
    return Stream.concat(
            named(MORE)
                .filter(field -> field.value().isBoolean())
                // That nothing was cut says nothing of further pages.
                .filter(
                    field ->
                        field.value().booleanValue()
                            || !field.key().matches(".*(truncated|incomplete).*"))
                .map(field -> field.value().booleanValue()),
            named(LAST)
                .filter(field -> field.value().isBoolean())
                .map(field -> !field.value().booleanValue()))
        .reduce(Boolean::logicalOr);
  }

  Optional<Long> total() {
    return numbers(TOTAL)
        .filter(field -> !field.key().equals("count"))
        .map(PageSigns::number)
        .max(Long::compare);
  }

  /** It may count this page or all of them. */
  long count() {
    return numbers(TOTAL).mapToLong(PageSigns::number).max().orElse(0);
  }

  Optional<Long> pages() {
    return numbers(PAGES).map(PageSigns::number).findFirst();
  }

  boolean isFull(JsonNode list) {
    return numbers(SIZE).anyMatch(size -> number(size) == list.size());
  }

  boolean isLastByNumber() {
    return page().flatMap(page -> pages().map(pages -> number(page) >= pages)).orElse(false);
  }

  Optional<Field> page() {
    // A plain "number" is the page's only beside a count of pages or a flag such as "last".
    return numbers(PAGE)
        .filter(field -> !field.key().equals("number") || pages().isPresent() || more().isPresent())
        .findFirst();
  }

  Optional<Field> offset() {
    return numbers(OFFSET).findFirst();
  }

  static long number(Field field) {
    return Long.parseLong(field.text());
  }

  private Optional<String> link(String relations) {
    return links.stream()
        .filter(
            link ->
                RELATION
                    .matcher(link.group(2))
                    .results()
                    .anyMatch(
                        rel -> rel.group(1).matches("(?i)(.*[\" ])?(" + relations + ")([\" ].*)?")))
        .map(link -> link.group(1))
        .findFirst();
  }

  private Stream<Field> numbers(Pattern name) {
    return named(name).filter(field -> field.text().matches("\\d{1,18}"));
  }

  private Stream<Field> named(Pattern name) {
    return fields.stream().filter(field -> name.matcher(field.key()).matches());
  }
}
