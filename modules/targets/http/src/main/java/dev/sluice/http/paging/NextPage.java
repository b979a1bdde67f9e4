package dev.sluice.http.paging;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.http.model.JsonPath;
import dev.sluice.http.model.Paging;
import java.util.Locale;
import java.util.Optional;

/**
 * Where the next page is.
 *
 * @param reference a URL, which may be relative
 * @param promised false if only asking for it shows whether it exists
 */
record NextPage(String reference, boolean promised) {
  private static final String PAGE = "page(number|num|no|index)?|currentpage";
  private static final String OFFSET = "(page)?offset|skip|startat|startindex";
  private static final String CURSOR =
      "(page|next|start)?cursor|(page)?after|(page|next|pagination|continuation)token|continuation|continue|bookmark|marker";

  /** Whether a request asks for the first page, so that a total counts the rows from there on. */
  static boolean isFirst(Query query, Optional<String> declared) {
    return query.nameLike(CURSOR + "|startingafter").isEmpty()
        && query.nameLike(PAGE).or(() -> declared).flatMap(query::number).orElse(0L) <= 1
        && query.nameLike(OFFSET).flatMap(query::number).orElse(0L) <= 1;
  }

  /** A {@code limit} is not a page's size, since it may be all that the caller wants. */
  static boolean fillsPage(Query query, JsonNode list) {
    return query.nameLike("perpage|pagesize").flatMap(query::number).orElse(-1L) == list.size();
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
    long next =
        paging.type() == Paging.Type.PAGE
            ? query.number(param).orElse(1L) + 1
            : query.number(param).orElse(0L) + list.size();
    return list.isEmpty()
        ? Optional.empty()
        : Optional.of(new NextPage(query.with(param, next), false));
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
   * Where neither numbers this page, page 1 is next, since some APIs count from 0.
   */
  static Optional<NextPage> counted(PageSigns signs, Query query, JsonNode list, boolean promised) {
    Optional<String> askedPage = query.nameLike(PAGE);
    Optional<String> askedOffset = query.nameLike(OFFSET);
    Optional<String> byPage =
        askedPage.flatMap(name -> query.number(name).map(page -> query.with(name, page + 1)));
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
        .or(() -> byOffset)
        .or(
            () ->
                signs
                    .page()
                    .map(
                        page ->
                            query.with(
                                page.key().equals("pagenumber") ? page.name() : "page",
                                PageSigns.number(page) + 1)))
        .or(
            () ->
                signs
                    .offset()
                    .map(
                        offset ->
                            query.with(offset.name(), PageSigns.number(offset) + list.size())))
        .or(() -> signs.pages().filter(pages -> pages > 1).map(_ -> query.with("page", 1)))
        // Stripe's form, which other APIs have taken up.
        .or(
            () ->
                Optional.ofNullable(list.path(list.size() - 1).get("id"))
                    .filter(_ -> signs.more().orElse(false))
                    .map(id -> query.with("starting_after", id.asText())))
        .or(() -> Optional.of(query.with("page", 1)).filter(_ -> fillsPage(query, list)))
        .map(reference -> new NextPage(reference, promised));
  }
}
