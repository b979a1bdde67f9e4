package dev.sluice.evidence;

import static dev.sluice.testkit.Cases.args;
import static dev.sluice.testkit.Harness.code;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.testkit.LocalCase;
import dev.sluice.testkit.WebServer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WholeCaptureTest extends LocalCase {
  private static final int TOTAL = 23;
  private static final int SIZE = 5;
  private static final String ALL = "[[23,23]]";
  private static final String COUNTS = "select count(*), count(distinct id) from t";

  @AutoClose final WebServer api = new WebServer();

  @BeforeEach
  void allow() {
    sluice.setUp("api_allow_origin", "origin", api.origin());
  }

  /**
   * Serves 23 rows, five at a time. {@code param} takes a page number if its name ends in "age",
   * and else an offset. In the forms, ROWS is the list, AT the value of the parameter, NEXT its
   * next value and MORE a flag; what stands in «» is left out of the last page.
   */
  private void serve(String param, String link, String body) {
    boolean numbered = param.endsWith("age");
    api.on(
        "/a",
        (request, exchange) -> {
          Matcher given = Pattern.compile("[?&]" + param + "=c?(\\d+)").matcher(request.target());
          int at = given.find() ? Integer.parseInt(given.group(1)) : numbered ? 1 : 0;
          int from = numbered ? (at - 1) * SIZE : at;
          int to = Math.min(TOTAL, from + SIZE);
          String[] filled =
              (link + "\n" + body)
                  .replaceAll("«([^»]*)»", to < TOTAL ? "$1" : "")
                  .replace('\'', '"')
                  .replace(
                      "ROWS",
                      IntStream.rangeClosed(from + 1, to)
                          .mapToObj(id -> "{\"id\":" + id + "}")
                          .collect(joining(",", "[", "]")))
                  .replace("AT", "" + at)
                  .replace("NEXT", "" + (numbered ? at + 1 : to))
                  .replace("MORE", "" + (to < TOTAL))
                  .split("\n", 2);
          if (!filled[0].isEmpty()) {
            exchange.getResponseHeaders().add("Link", filled[0]);
          }
          WebServer.reply(exchange, 200, "application/json", filled[1].getBytes(UTF_8));
        });
  }

  private ObjectNode capture(String query, Object... more) {
    return sluice.asAgent(
        "data_capture",
        "table",
        "t",
        "tool",
        "api_send_request",
        "arguments",
        args(more).put("url", api.url("/a" + query)));
  }

  @Test
  void theUsualFormsOfPagingAreFollowed() {
    String[][] forms = {
      {"p", "", "<?p=0>; rel='first'«, </a?p=NEXT>; rel='next'»", "ROWS"},
      {"p", "", "", "{'count':23,'results':ROWS«,'next':'" + api.url("/a?p=NEXT") + "'»}"},
      {"p", "", "", "{'_embedded':{'orders':ROWS},'_links':{«'next':{'href':'/a?p=NEXT'}»}}"},
      {"p", "", "", "{'value':ROWS«,'@odata.nextLink':'/a?p=NEXT'»}"},
      {"p", "", "", "{'orders':ROWS,'links':[«{'rel':'next','href':'/a?p=NEXT'}»]}"},
      {
        "cursor", "", "", "{'ok':true,'members':ROWS,'response_metadata':{'next_cursor':'«cNEXT»'}}"
      },
      {"pageToken", "", "", "{'items':ROWS«,'nextPageToken':'cNEXT'»}"},
      {
        "after",
        "",
        "",
        "{'data':{'orders':{'nodes':ROWS,'pageInfo':{'endCursor':'cNEXT','hasNextPage':MORE}}}}"
      },
      {"offset", "", "", "{'records':ROWS«,'offset':'cNEXT'»}"},
      {"continue", "", "", "{'items':ROWS,'metadata':{'continue':'«cNEXT»'}}"},
      {"bookmark", "", "", "{'docs':ROWS,'bookmark':'cNEXT'}"},
      {"starting_after", "", "", "{'object':'list','data':ROWS,'has_more':MORE}"},
      {"page", "", "", "{'items':ROWS,'page':AT,'total_pages':5}"},
      {"page", "", "", "{'items':ROWS,'meta':{'current_page':AT,'total':23}}"},
      {"page", "", "", "{'items':ROWS«,'next_page':NEXT»}"},
      {"page", "?page=1&per_page=100", "", "ROWS"},
      {"page", "?per_page=5", "", "ROWS"},
      {"page", "", "", "{'items':ROWS,'total_pages':5}"},
      {"page", "", "", "{'content':ROWS,'number':AT,'hasNext':MORE}"},
      {"startAt", "", "", "{'issues':ROWS,'startAt':AT,'total':23}"},
      {"offset", "", "", "{'deals':ROWS,'hasMore':MORE,'offset':NEXT}"},
      {"offset", "?offset=0", "", "{'items':ROWS,'count':5}"}
    };
    for (String[] form : forms) {
      serve(form[0], form[2], form[3]);
      ObjectNode reply = capture(form[1]);
      assertThat(reply.path("rowCount").asInt()).as("%s %s", form[3], reply).isEqualTo(TOTAL);
      assertThat(local(COUNTS)).as(form[3]).isEqualTo(ALL);
    }
    assertThat(capture("?offset=0", "select", "$.items[?(@.id > 20)]").path("rowCount").asInt())
        .isEqualTo(3);
    serve("page", "", "[{'page':AT,'pages':5,'total':23},ROWS]");
    assertThat(capture("", "select", "$[1]").path("rowCount").asInt()).isEqualTo(TOTAL);
  }

  /**
   * Serves numbered pages, which count from {@code base}. For the nth request, {@code list} gives
   * the numbers of all rows, and {@code row} writes a row from its number and n.
   */
  private void serveNumbered(
      int base,
      String body,
      IntFunction<IntStream> list,
      BiFunction<Integer, Integer, String> row) {
    var requests = new AtomicInteger();
    api.on(
        "/a",
        (request, exchange) -> {
          int n = requests.getAndIncrement();
          Matcher page = Pattern.compile("[?&]page(?:Number)?=(\\d+)").matcher(request.target());
          long before = page.find() ? Math.max(0, Long.parseLong(page.group(1)) - base) : 0;
          String rows =
              list.apply(n)
                  .skip(before * SIZE)
                  .limit(SIZE)
                  .mapToObj(number -> row.apply(number, n))
                  .collect(joining(",", "[", "]"));
          String filled =
              body.replace("ROWS", rows)
                  .replace("AT", "" + (before + base))
                  .replace("COUNT", "" + list.apply(n).count());
          WebServer.reply(
              exchange, 200, "application/json", filled.replace('\'', '"').getBytes(UTF_8));
        });
  }

  private static IntStream newestFirst(int newest) {
    return IntStream.iterate(newest, number -> number > 0, number -> number - 1);
  }

  private void assertWhole(ObjectNode reply, String what) {
    assertThat(reply.path("rowCount").asInt()).as("%s %s", what, reply).isEqualTo(TOTAL);
    assertThat(local("select count(*), count(distinct n) from t")).as(what).isEqualTo(ALL);
  }

  @Test
  void pagesMayCountFromZeroOrOneWhateverTheirRowsHold() {
    List<BiFunction<Integer, Integer, String>> rows =
        List.of(
            (number, _) -> "{'n':" + number + "}",
            (number, n) -> "{'n':%d,'_id':'u%d','url':'/f?sig=%d'}".formatted(number, number, n),
            (number, _) -> "{'id':'sensor%d','n':%d}".formatted(number % 2, number));
    for (int base = 0; base <= 1; base++) {
      for (var row : rows) {
        String what = base + " " + row.apply(1, 1);
        serveNumbered(base, "ROWS", _ -> newestFirst(TOTAL), row);
        assertWhole(capture("?per_page=5"), what);
        assertWhole(capture("?pageNumber=0"), what);
        assertWhole(capture("", "paging", args("type", "page", "param", "page")), what);
      }
    }
  }

  @Test
  void aPageThatTheServerCutToARoundSizeIsFollowed() {
    api.on(
        "/a",
        (request, exchange) -> {
          Matcher page = Pattern.compile("&page=(\\d+)").matcher(request.target());
          int from = page.find() ? (Integer.parseInt(page.group(1)) - 1) * 100 : 0;
          String rows =
              IntStream.range(from, Math.min(230, from + 100))
                  .mapToObj(id -> "{\"id\":" + id + "}")
                  .collect(joining(",", "[", "]"));
          WebServer.reply(exchange, 200, "application/json", rows.getBytes(UTF_8));
        });
    capture("?per_page=200");
    assertThat(local(COUNTS)).isEqualTo("[[230,230]]");
  }

  @Test
  void aRedirectThatRemovesThePageNumberDoesNotEndTheList() {
    serve("page", "", "ROWS");
    api.on(
        "/old",
        (_, exchange) -> {
          exchange.getResponseHeaders().add("Location", "/a");
          WebServer.reply(exchange, 301, "text/plain", new byte[0]);
        });
    sluice.asAgent(
        "data_capture",
        "table",
        "t",
        "tool",
        "api_send_request",
        "arguments",
        args("url", api.url("/old?page=1")));
    assertThat(local(COUNTS)).isEqualTo(ALL);
  }

  @Test
  void aValueThatEveryPageHoldsOnceIsNoKey() {
    serveNumbered(
        0,
        "{'items':ROWS,'page':AT}",
        _ -> newestFirst(TOTAL),
        (number, _) -> "{'store_id':%d,'n':%d}".formatted(number % SIZE, number));
    assertWhole(capture(""), "stated");
    assertWhole(capture("?page=0"), "asked for");
    serveNumbered(
        0,
        "ROWS",
        _ -> newestFirst(TOTAL),
        (number, _) -> "{'store_id':%d,'n':%d}".formatted(number % SIZE, number));
    assertWhole(capture("?page=0", "paging", args("type", "page", "param", "page")), "declared");
  }

  @Test
  void aRowThatNewOnesPushOntoTheNextPageIsKeptOnce() {
    for (String body : List.of("ROWS", "{'items':ROWS,'total':COUNT}")) {
      for (String query : List.of("?per_page=5", "?page=1")) {
        serveNumbered(
            1,
            body,
            n -> newestFirst(TOTAL + n),
            (number, _) -> "{'id':%d,'n':%d}".formatted(number, number));
        assertWhole(capture(query), body + query);
      }
    }
  }

  @Test
  void pagesThatMayHaveMissedARowKeepNothing() {
    BiFunction<Integer, Integer, String> plain = (number, _) -> "{'id':" + number + "}";
    serveNumbered(1, "{'items':ROWS,'total':COUNT}", n -> newestFirst(TOTAL - n), plain);
    assertThat(capture("?page=1").toString()).contains("of the 23");
    serveNumbered(
        1, "ROWS", n -> n == 0 ? IntStream.range(0, 9) : IntStream.of(9, 8, 7, 6, 5, 10, 3), plain);
    assertThat(capture("?page=1").toString()).contains("order changed");
    serveNumbered(0, "{'items':ROWS,'nbPages':5}", _ -> newestFirst(TOTAL), plain);
    assertThat(capture("?page=1").toString()).contains("only 4 of its 5 pages");
    serveNumbered(
        1,
        "ROWS",
        n -> newestFirst(TOTAL + n),
        (number, n) -> "{'id':%d,'age':%d}".formatted(number, n));
    assertThat(capture("?page=1").toString()).contains("came on two pages");
    serveNumbered(
        1,
        "ROWS",
        _ -> newestFirst(TOTAL),
        (number, n) -> "{'n':%d,'age':%d}".formatted(number, n));
    assertThat(capture("?per_page=5").toString()).contains("from 0 or from 1");
  }

  @Test
  void aTotalInAHeaderOfJsonCounts() {
    api.on(
        "/a",
        (_, exchange) -> {
          exchange.getResponseHeaders().add("X-Pagination", "{\"TotalCount\":23}");
          WebServer.reply(exchange, 200, "application/json", "[{\"id\":1}]".getBytes(UTF_8));
        });
    assertThat(capture("").toString()).contains("only 1 of the 23");
  }

  @Test
  void whatCannotBeFollowedOrHasFailedKeepsNothing() {
    sluice.asAgent("data_capture", capturing("t", "shop", "select id from orders"));
    try (var other = new WebServer()) {
      String[][] forms = {
        {"<" + other.url("/a") + ">; rel=next", "ROWS", "another origin"},
        {"</a?p=5&_method=DELETE>; rel=next", "ROWS", "more than read"},
        {"", "{'Items':[{'a':1}],'LastEvaluatedKey':{'a':1}}", "signs of more"},
        {"", "{'rows':[{'a':1}],'continuationMarker':'x'}", "same page twice"},
        {"</gone>; rel=next", "ROWS", "status 500 on page 2"},
        {"</busy>; rel=next", "ROWS", "page 2 holds no list"},
        {"", "{'items':ROWS,'page':1,'per_page':5}", "same page twice"},
        {"", "{'items':ROWS,'total':23}", "only 5 of the 23"},
        {"", "{'items':ROWS,'next_cursor':'cNEXT'}", "same page twice"},
        {"", "{'items':[{'a':1}],'hasMore':true}", "how to ask"},
        {"", "{'data':ROWS,'recordsTotal':23}", "only 5 of the 23"},
        {"", "{'features':[{'a':1}],'exceededTransferLimit':true}", "how to ask"},
        {"", "{'timed_out':true,'hits':{'hits':ROWS}}", "timed_out"},
        {"", "{'_shards':{'failed':2},'hits':{'hits':ROWS}}", "_shards"},
        {"", "{'data':[],'errors':[{'message':'no access'}]}", "no access"},
        {"", "{'ok':false,'error':'rate_limited'}", "rate_limited"}
      };
      api.json("/gone", 500, "{}").json("/busy", 200, "{\"message\":\"Slow down\"}");
      for (String[] form : forms) {
        serve("p", form[0], form[1]);
        assertThat(capture("").toString()).contains("QUERY_ERROR", form[2]);
      }
      assertThat(other.received()).isEmpty();
    }
    serve("p", "", "ROWS");
    assertThat(capture("?pageSize=5").toString()).contains("same page twice");
    serve("p", "", "{'ok':false,'books':ROWS}");
    assertThat(capture("", "select", "$.books").toString()).contains("reported a failure");
    serve("p", "", "{'result':{'items':ROWS,'total':23}}");
    assertThat(capture("", "select", "$.result").toString()).contains("only 5 of the 23");
    serve("p", "«</a?p=NEXT>; rel=next»", "ROWS");
    assertThat(capture("", "paging", args("type", "url", "path", "$.wrong")).toString())
        .contains("declared paging");
    assertThat(capture("", "paging", args("type", "page", "param", "wrong")).toString())
        .contains("same page twice");
    Object[] call = {
      "table",
      "t",
      "tool",
      "api_send_request",
      "arguments",
      args("url", api.url("/a")),
      "maxPages",
      4
    };
    assertThat(sluice.asAgent("data_capture", call).toString()).contains("TOO_LARGE", "maxPages");
    assertThat(local("select * from t")).isEqualTo("[[1],[2]]");
    call[call.length - 1] = 5;
    assertThat(sluice.asAgent("data_capture", call).path("pages").asInt()).isEqualTo(5);
  }

  @Test
  void anEmptyListIsNoRowsAndARecordIsOne() {
    for (String body :
        new String[] {
          "{'items':[],'total':0}", "[]", "{'orders':[],'errors':[]}", "{'data':{'items':[]}}"
        }) {
      serve("p", "", body);
      ObjectNode reply = capture("");
      assertThat(local("select count(*) from t")).as("%s %s", body, reply).isEqualTo("[[0]]");
    }
    serve("p", "", "{'id':7,'tags':[],'total':120,'error':null}");
    assertThat(capture("").path("rowCount").asInt()).isEqualTo(1);
    serve("p", "", "[]");
    capture("");
    assertThat(local("select id from t")).isEqualTo("[]");
  }

  @Test
  void aSavedRequestDeclaresItsFormAndEachPageCarriesItsKey() {
    serve("from", "", "{'orders':ROWS«,'resume':'cNEXT'»}");
    sluice.setUp(
        "api_save_request",
        "name",
        "r",
        "url",
        api.url("/a"),
        "auth",
        args("type", "api_key", "name", "key", "value", "marker-7f3a-9c1d", "in", "query"),
        "paging",
        args("type", "cursor", "param", "from", "path", "$.resume"));
    Object[] call = {"table", "t", "tool", "api_send_request", "arguments", args("request", "r")};
    sluice.asAgent("data_capture", call);
    assertThat(local(COUNTS)).isEqualTo(ALL);

    serve("p", "«</a?p=NEXT>; rel=next»", "ROWS");
    sluice.setUp("api_save_request", "request", "r", "paging", args("type", "none"));
    assertThat(sluice.asAgent("data_capture", call).path("rowCount").asInt()).isEqualTo(SIZE);
    sluice.setUp("api_save_request", "request", "r", "paging", args("type", "auto"));
    assertThat(sluice.asAgent("data_capture", call).path("rowCount").asInt()).isEqualTo(TOTAL);
    assertThat(api.received())
        .allMatch(request -> request.target().contains("key=marker-7f3a-9c1d"));
    assertThat(
            code(
                sluice.asOperator(
                    "api_save_request", "request", "r", "paging", args("type", "page"))))
        .isEqualTo("BAD_PARAMS");
  }

  @Test
  void entitiesAreReadToTheEnd() {
    shop.run(
        "with recursive n(i) as (select 3 union all select i + 1 from n limit 498) insert into orders(id) select i from n");
    sluice.setUp("entity_expose", "connection", "shop", "tables", "orders");
    sluice.asAgent(
        "data_capture",
        "table",
        "t",
        "tool",
        "entity_query",
        "arguments",
        args("dataclass", "orders"));
    assertThat(local(COUNTS)).isEqualTo("[[500,500]]");
    sluice.asAgent(
        "data_capture",
        "table",
        "t",
        "tool",
        "entity_query",
        "arguments",
        args("dataclass", "orders", "limit", 200));
    assertThat(local(COUNTS)).isEqualTo("[[200,200]]");
  }

  @Test
  void rowsMoveOnlyIntoAWorkspaceThatIsAsStrict() {
    sluice.setUp("workspace_create", "name", "live");
    sluice.setUp("workspace_set_policy", "workspace", "live", "environmentType", "prod");
    ObjectNode source = query("shop", "select * from orders").put("workspace", "default");
    assertThat(
            sluice
                .asOperator(
                    "data_capture",
                    "workspace",
                    "live",
                    "table",
                    "t",
                    "tool",
                    "db_query_readonly",
                    "arguments",
                    source)
                .path("rowCount")
                .asInt())
        .isEqualTo(2);
    sluice.setUp("db_hide", "connection", "shop", "columns", "orders.email");
    assertThat(
            sluice
                .asOperator("data_list", "workspace", "live")
                .at("/tables/0/withheld")
                .asBoolean())
        .isTrue();

    Object[] back = {
      "table",
      "t",
      "tool",
      "db_query_readonly",
      "arguments",
      query("local", "select 1").put("workspace", "live")
    };
    assertThat(sluice.asOperator("data_capture", back).toString())
        .contains("POLICY_DENIED", "laxer");
    sluice.policy("read_only");
    assertThat(code(sluice.asOperator("data_capture", back))).isEqualTo("POLICY_DENIED");
    assertThat(code(sluice.asAgent("data_capture", back))).isNotEqualTo("done");
  }

  @Test
  void aPageOfAQueryWithoutAnOrderWarns() {
    for (String sql :
        new String[] {
          "select * from orders",
          "select row_number() over (order by id) from orders",
          "select * from orders order by id"
        }) {
      assertThat(
              sluice
                  .asAgent("db_query_readonly", "connection", "shop", "sql", sql, "limit", 1)
                  .toString()
                  .contains("may overlap"))
          .as(sql)
          .isEqualTo(!sql.endsWith("by id"));
      assertThat(
              sluice.asAgent("db_query_readonly", "connection", "shop", "sql", sql).has("notices"))
          .isFalse();
    }
  }
}
