package dev.sluice.http.paging;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.http.model.JsonPath;
import dev.sluice.http.model.Paging;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the next page is.
 *
 * @param reference a URL, which may be relative
 * @param promised false if only asking for it shows whether it exists
 * @param ifRepeated what to ask for instead if it turns out to be the first page again
 */
record NextPage(String reference, boolean promised, @Nullable String ifRepeated) {
  private static final String PAGE = "page(number|num|no|index)?|currentpage";
  private static final String OFFSET = "(page)?offset|skip|startat|startindex";
  private static final String CURSOR =
      "(page|next|start)?cursor|(page)?after|(page|next|pagination|continuation)token|continuation|continue|bookmark|marker";

  /** Servers cut a page's size to a round number, such as 100. */
  private static final int ROUND_SIZE = 50;

  NextPage(String reference, boolean promised) {
    this(reference, promised, null);
  }

  NextPage promisedIf(boolean sign) {
    return new NextPage(reference, promised || sign, ifRepeated);
  }

  private static NextPage possible(String reference) {
    return new NextPage(reference, false);
  }

  /** Page 1 is the second where an API counts from 0, and else the first. */
  private static NextPage numbered(Query query, String param, long number) {
    return new NextPage(
        query.with(param, number), false, number == 1 ? query.with(param, 2) : null);
  }

  /** Whether a request asks for the first page, so that a total counts the rows from there on. */
  static boolean isFirst(Query query, Optional<String> declared) {
    return query.nameLike(CURSOR + "|startingafter").isEmpty()
        && query.nameLike(PAGE).or(() -> declared).flatMap(query::number).orElse(0L) <= 1
        && query.numberLike(OFFSET).orElse(0L) <= 1;
  }

  /** A {@code limit} is not a page's size, since it may be all that the caller wants. */
  static boolean fillsPage(Query query, JsonNode list) {
    return list.size() == askedSize(query);
  }

  private static boolean mayBeFull(Query query, JsonNode list) {
    return fillsPage(query, list)
        || (list.size() < askedSize(query) && list.size() % ROUND_SIZE == 0);
  }

  private static long askedSize(Query query) {
    return query.numberLike("perpage|pagesize").orElse(-1L);
  }

  /** Whether it asks for rows by their place in the list, which a change to the list moves. */
  static boolean isByPlace(Query query) {
    return query.numberLike(PAGE + "|" + OFFSET).isPresent();
  }

  static boolean asksForPageOne(Query query) {
    return query.numberLike(PAGE).orElse(0L) == 1;
  }

  static Optional<NextPage> declared(Paging paging, Query query, JsonNode body, JsonNode list) {
    if (paging.path() != null) {
      return new JsonPath(paging.path())
          .select(body)
          .map(value -> value.asText(""))
          .filter(text -> !text.isEmpty())
          .map(
              text ->
                  new NextPage(
                      paging.param() == null ? text : query.with(paging.param(), text), true));
    }
    String param = requireNonNull(paging.param());
    Optional<Long> asked = query.number(param);
    NextPage next =
        paging.type() == Paging.Type.PAGE
            ? asked
                .map(page -> possible(query.with(param, page + 1)))
                .orElseGet(() -> numbered(query, param, 1))
            : possible(query.with(param, asked.orElse(0L) + list.size()));
    return list.isEmpty() ? Optional.empty() : Optional.of(next);
  }

  /** The link or cursor that the response gives. */
  static NextPage named(PageSigns.Field next, Query query) {
    if (next.isUrl()) {
      return new NextPage(next.text(), true);
    }
    // An API takes next_cursor back as cursor, and nextPageToken as pageToken.
    String rest = next.name().replaceFirst("(?i)^next[_-]?", "");
    String param =
        switch (next.key()) {
          case "next" -> next.value().isNumber() ? query.nameLike(OFFSET).orElse("page") : "cursor";
          case "endcursor" -> "after";
          case "nexttoken" -> next.name();
          default ->
              Character.isUpperCase(next.name().charAt(0))
                  ? rest
                  : rest.substring(0, 1).toLowerCase(Locale.ROOT) + rest.substring(1);
        };
    String key = PageSigns.key(param);
    String kind = key.matches(PAGE) ? PAGE : key.matches(OFFSET) ? OFFSET : CURSOR;
    return new NextPage(
        query.with(query.nameLike(kind).orElse(param), next.text()), next.key().contains("next"));
  }

  /**
   * One page number or one page's offset further, if the request or the response counts either.
   * Where neither numbers this page, page 1 is next. A redirect may have removed the number of the
   * {@code first} request.
   */
  static Optional<NextPage> counted(PageSigns signs, Query first, Query query, JsonNode list) {
    Optional<String> askedPage = query.nameLike(PAGE);
    Optional<String> askedOffset = query.nameLike(OFFSET);
    Optional<NextPage> byPage =
        askedPage.flatMap(name -> query.number(name).map(page -> numbered(query, name, page + 1)));
    Optional<Long> asked = askedOffset.flatMap(query::number);
    // Beyond the one that was asked for, a response's offset says where to resume.
    Optional<String> byOffset =
        signs
            .offset()
            .filter(offset -> PageSigns.number(offset) > asked.orElse(list.size() == 1 ? 0L : 1L))
            .map(offset -> query.with(askedOffset.orElse(offset.name()), offset.text()))
            .or(
                () ->
                    askedOffset.flatMap(
                        name -> asked.map(at -> query.with(name, at + list.size()))));
    return byPage
        .or(() -> byOffset.map(NextPage::possible))
        .or(
            () ->
                signs
                    .page()
                    .map(
                        page ->
                            numbered(
                                query,
                                page.key().equals("pagenumber") ? page.name() : "page",
                                PageSigns.number(page) + 1)))
        .or(
            () ->
                signs
                    .offset()
                    .map(
                        offset -> query.with(offset.name(), PageSigns.number(offset) + list.size()))
                    .map(NextPage::possible))
        .or(() -> signs.pages().filter(pages -> pages > 1).map(_ -> numbered(query, "page", 1)))
        // Stripe's form, which other APIs have taken up.
        .or(
            () ->
                Optional.ofNullable(list.path(list.size() - 1).get("id"))
                    .filter(_ -> signs.more().orElse(false))
                    .map(id -> possible(query.with("starting_after", id.asText()))))
        .or(
            () ->
                first
                    .nameLike(PAGE)
                    .filter(name -> first.number(name).orElse(2L) <= 1)
                    .map(name -> numbered(query, name, 1)))
        .or(() -> Optional.of(numbered(query, "page", 1)).filter(_ -> mayBeFull(query, list)));
  }
}
