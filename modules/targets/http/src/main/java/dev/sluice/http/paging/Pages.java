package dev.sluice.http.paging;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.RowSink;
import dev.sluice.http.engine.WireResponse;
import dev.sluice.http.model.JsonPath;
import dev.sluice.http.model.Paging;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of a request's pages, and fails rather than end with only some of them. */
public final class Pages {
  private static final long MAX_BYTES = 64 << 20;

  private final @Nullable Paging paging;
  private final @Nullable String select;
  private final int maxPages;
  private final Query first;
  private final boolean fromStart;
  private final List<JsonNode> rows = new ArrayList<>();
  private final Set<JsonNode> lists = new HashSet<>();
  private final SeenRows seen = new SeenRows();
  private int count;
  private long bytes;
  private long listed;
  private long repeated;
  private long firstTotal;
  private long total;
  private long statedPages;
  private boolean promised = true;
  private @Nullable String ifRepeated;
  private boolean linked;
  private boolean byPlace;
  private Optional<Long> statedNumber = Optional.empty();

  /**
   * One response.
   *
   * @param selected what {@code select} picks from the body, or else the body
   * @param declaredIn the body as whoever declared the paging may see it
   */
  public record Page(
      URI uri, WireResponse response, JsonNode body, JsonNode selected, JsonNode declaredIn) {}

  public Pages(URI first, @Nullable Paging paging, @Nullable String select, int maxPages) {
    this.paging = paging;
    this.select = select;
    this.maxPages = maxPages;
    this.first = new Query(first);
    fromStart = NextPage.isFirst(this.first, Optional.ofNullable(paging).map(Paging::param));
  }

  public static SluiceException incomplete(String why) {
    return new SluiceException(
            ErrorCode.QUERY_ERROR,
            "The API shows signs of more rows, but " + why + ". Nothing was kept.")
        .hint(
            "Declare the request's 'paging', or make it {\"type\":\"none\"} to keep this one page.");
  }

  public List<JsonNode> rows() {
    return rows;
  }

  public int count() {
    return count;
  }

  /** Takes a page, and gives the URL of the next, which may be relative. */
  public Optional<String> add(Page page) {
    if (page.response().status() == 404 && !promised) {
      return end();
    }
    requireSuccess(page);
    Optional<JsonNode> picked = Envelope.list(page.selected());
    JsonNode list =
        picked.isEmpty() ? MissingNode.getInstance() : wholeList(page.body()).orElse(picked.get());
    var signs = new PageSigns(page.response(), page.body(), list);
    if (picked.isEmpty() && !leavesEmptyListOut(page, signs)) {
      if (count > 0) {
        throw incomplete("page " + (count + 1) + " holds no list");
      }
      return single(page, signs);
    }
    var query = new Query(page.uri());
    String instead = ifRepeated;
    ifRepeated = null;
    Optional<Long> number = signs.page().map(PageSigns::number);
    if (instead != null && isFirstAgain(number, list)) {
      return Optional.of(instead);
    }
    statedNumber = number;
    byPlace |= NextPage.isByPlace(query);
    if (!list.isEmpty() && !lists.add(list)) {
      // Some APIs repeat their last page. A repeated first one may have ignored the parameter.
      boolean full = signs.isFull(list) || NextPage.fillsPage(query, list);
      if (promised || (count == 1 && (paging != null || linked || full))) {
        throw incomplete("it gave the same page twice");
      }
      return end();
    }
    count++;
    listed += list.size();
    bytes += page.response().body().length;
    if (bytes > MAX_BYTES) {
      throw new SluiceException(
          ErrorCode.TOO_LARGE, "The pages are larger than 64 MiB together, so nothing was kept.");
    }
    picked.ifPresent(items -> keep(items, list));
    if (paging != null && paging.type() == Paging.Type.NONE) {
      return Optional.empty();
    }
    total = signs.count() > 0 ? signs.count() : total;
    firstTotal = count == 1 ? total : firstTotal;
    statedPages = signs.pages().orElse(statedPages);
    Optional<NextPage> next = next(page, signs, list);
    if (next.isEmpty()) {
      return end();
    }
    promised = next.get().promised();
    ifRepeated = next.get().ifRepeated();
    if (count >= maxPages + (promised ? 0L : 1L)) {
      throw RowSink.tooManyPages(maxPages);
    }
    return next.map(NextPage::reference);
  }

  /** The number that a response states may only echo the request, so its rows count too. */
  private boolean isFirstAgain(Optional<Long> number, JsonNode list) {
    return number.isPresent()
        ? number.equals(statedNumber) || seen.sharesMostRows(list)
        : seen.isPreviousAgain(list);
  }

  private void keep(JsonNode picked, JsonNode list) {
    List<JsonNode> fresh = seen.add(list);
    repeated += list.size() - fresh.size();
    if (picked.equals(list)) {
      rows.addAll(fresh);
    } else if (fresh.size() == list.size()) {
      picked.forEach(rows::add);
    } else {
      throw SeenRows.overlap("some came on two pages");
    }
  }

  private boolean leavesEmptyListOut(Page page, PageSigns signs) {
    if (count == 0) {
      return page.selected().isNull() && signs.total().equals(Optional.of(0L));
    }
    JsonNode body = page.body();
    return page.response().status() == 204
        || (body.isObject() && !body.has("message") && !body.has("detail"));
  }

  private Optional<NextPage> next(Page page, PageSigns signs, JsonNode list) {
    if (!signs.more().orElse(true)) {
      return Optional.empty();
    }
    boolean flagged = signs.more().isPresent();
    var query = new Query(page.uri());
    Optional<NextPage> named =
        signs
            .next()
            .map(field -> NextPage.named(field, query))
            .filter(found -> found.promised() || !list.isEmpty());
    linked |= named.isPresent();
    Optional<NextPage> next =
        paging != null
            ? NextPage.declared(paging, query, page.declaredIn(), list)
            : linked ? named : counted(signs, query, list);
    if (next.isEmpty()
        && (flagged || (!list.isEmpty() && named.filter(NextPage::promised).isPresent()))) {
      throw incomplete(
          paging == null
              ? "it does not show how to ask for them"
              : "the declared paging does not find them");
    }
    return next.map(found -> found.promisedIf(flagged));
  }

  /** With nothing to say how many pages there are, it goes on until one is empty. */
  private Optional<NextPage> counted(PageSigns signs, Query query, JsonNode list) {
    boolean more =
        signs.more().isPresent()
            || (fromStart && (listed < total || count < signs.pages().orElse(0L)));
    boolean showsEnd =
        signs.hasPlaceForNext()
            || (fromStart
                ? signs.total().isPresent() || signs.pages().isPresent()
                : signs.isLastByNumber());
    return list.isEmpty() || (showsEnd && !more)
        ? Optional.empty()
        : NextPage.counted(signs, first, query, list).map(next -> next.promisedIf(more));
  }

  private Optional<String> end() {
    if (!fromStart) {
      return Optional.empty();
    }
    // A row that is deleted meanwhile moves another one back to a page that was already read.
    long expected = Math.max(total - repeated, byPlace ? firstTotal : 0);
    if (listed - repeated < expected) {
      throw incomplete(
          "it gave only " + (listed - repeated) + " of the " + expected + " that it counts");
    }
    // Page 1 was then the second of an API that counts from 0.
    if (total == 0
        && NextPage.asksForPageOne(first)
        && !linked
        && !lists.isEmpty()
        && lists.size() < statedPages) {
      throw incomplete("it gave only " + lists.size() + " of its " + statedPages + " pages");
    }
    return Optional.empty();
  }

  /** A response that is one record is one row. */
  private Optional<String> single(Page page, PageSigns signs) {
    if (!page.selected().isObject()) {
      throw SluiceException.badParams("The response is not a JSON list.")
          .hint("Name the list with 'select'.");
    }
    if (select == null
        && paging == null
        && (signs.more().orElse(false) || signs.next().filter(PageSigns.Field::isUrl).isPresent())
        && !page.body().has("id")) {
      throw incomplete("its list was not found; name it with 'select'");
    }
    count++;
    rows.add(page.selected());
    return Optional.empty();
  }

  private void requireSuccess(Page page) {
    String place = count == 0 ? "" : " on page " + (count + 1) + ", so nothing was kept";
    if (page.response().status() / 100 != 2) {
      throw new SluiceException(
          ErrorCode.QUERY_ERROR,
          "The API answered with status " + page.response().status() + place + ".");
    }
    Envelope.failure(page.body())
        .filter(field -> select == null || !select.matches("\\$|\\W*" + field + "\\b.*"))
        .ifPresent(
            field -> {
              throw new SluiceException(
                      ErrorCode.QUERY_ERROR,
                      "The API reported a failure in '" + field + "'" + place + ".")
                  .hint("To keep such a response as it is, select $ or that field.")
                  .detail("reported", page.body().get(field));
            });
  }

  /** The list that {@code select} picks from, since offsets and totals count all of it. */
  private Optional<JsonNode> wholeList(JsonNode body) {
    if (select == null) {
      return Optional.empty();
    }
    String start = select.split("\\[\\s*(?:[*?]|-?\\d*\\s*:)|\\.[.*]", 2)[0];
    Optional<JsonNode> found =
        start.isEmpty() ? Optional.of(body) : new JsonPath(start).select(body);
    return start.equals(select) ? found.flatMap(Envelope::list) : found.filter(JsonNode::isArray);
  }
}
