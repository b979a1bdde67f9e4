package dev.sluice.entities;

import static dev.sluice.testkit.Harness.code;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.call.Request;
import dev.sluice.core.saved.Secret;
import dev.sluice.testkit.Cases;
import dev.sluice.testkit.Harness;
import dev.sluice.testkit.Shop;
import dev.sluice.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"sqlite", "postgres", "mariadb", "h2"})
class EntitiesTest {
  private final String engine;
  private Harness sluice;
  private TestDatabase database;

  EntitiesTest(String engine) {
    this.engine = engine;
  }

  @BeforeEach
  void open(@TempDir Path folder) {
    sluice = new Harness(folder);
    database = Shop.open(sluice, engine, folder);
  }

  @AfterEach
  void close() {
    sluice.close();
  }

  private ObjectNode query(String dataclass, Object... more) {
    return sluice
        .gateway
        .call(
            sluice.agent, Request.of("entity_query", Cases.args(more).put("dataclass", dataclass)))
        .json();
  }

  private List<Integer> orders(String filter, Object... params) {
    ObjectNode page = query("Order", "filter", filter, "params", params);
    assertThat(code(page)).as(page.toString()).isEqualTo("done");
    return page.findValues("ID").stream().map(JsonNode::asInt).toList();
  }

  private String sql(String text) {
    return engine.equals("mariadb") ? text.replace('"', '`') : text;
  }

  @Test
  void readsByFilterPathKeyAndPage() {
    JsonNode digest = sluice.asAgent("entity_schema_digest");
    assertThat(digest.findValues("primaryKey"))
        .map(JsonNode::toString)
        .containsExactlyInAnyOrder("\"id\"", "\"id\"", "\"ID\"", "[\"order_id\",\"sku\"]", "null");
    assertThat(digest.toString())
        .contains("{\"name\":\"customer\",\"target\":\"customers\",\"kind\":\"relatedEntity\"}")
        .doesNotContain("ssn", "vaults");

    assertThat(orders("customer.name = :1", "ada")).containsExactly(1, 2);
    assertThat(orders("customer.name === 'Grace' or total >= :1", "99.75")).containsExactly(2, 3);
    assertThat(orders("customer.city = '@YOR@' | `ship to` = work")).containsExactly(2, 3);
    assertThat(orders("select in :1 and not (total < 6)", List.of("new", "pa@")))
        .containsExactly(1, 2);
    assertThat(orders("select != 'paid'")).containsExactly(1);
    assertThat(orders("not select = 'paid'")).containsExactly(1, 4);
    assertThat(orders("customer = null")).containsExactly(4);
    assertThat(orders("lines.amount > 1 and customer.active = true order by total desc"))
        .containsExactly(2, 1);
    assertThat(orders("customer.Order.lines.sku = b")).containsExactly(1, 2);
    assertThat(orders("ID < 2.5 and ID < 99999999999999999999")).containsExactly(1, 2);
    assertThat(orders("select = :1", "x' or '1'='1")).isEmpty();
    assertThat(query("customers", "filter", "name = 'o''neil 100%@'").findValuesAsText("id"))
        .containsExactly("3");
    assertThat(query("customers", "filter", "name = '%@'").path("total").asInt()).isZero();
    assertThat(code(query("customers", "params", "Ada"))).isEqualTo("BAD_PARAMS");
    assertThat(query("cities").path("total").asInt()).isEqualTo(3);

    assertThat(
            query(
                    "Order",
                    "orderBy",
                    "customer.name desc, total",
                    "attributes",
                    "total,customer.name",
                    "offset",
                    2)
                .path("entities"))
        .hasToString(
            "[{\"total\":%s,\"customer\":{\"name\":\"Ada\"}},{\"total\":%s,\"customer\":null}]"
                .formatted(
                    engine.equals("sqlite")
                        ? new Object[] {99.75, 1.25}
                        : new Object[] {"\"99.75\"", "\"1.25\""}));
    for (Object key : List.of(List.of(1, "b"), Map.of("order_id", 1, "sku", "b"), "[1,\"b\"]")) {
      assertThat(
              sluice
                  .asAgent("entity_get", "dataclass", "lines", "key", key)
                  .at("/entity/amount")
                  .asInt())
          .isEqualTo(2);
    }
    assertThat(code(sluice.asAgent("entity_get", "dataclass", "customers", "key", 99999999999L)))
        .isEqualTo("NOT_FOUND");
    assertThat(code(sluice.asAgent("entity_get", "dataclass", "customers", "key", "1abc")))
        .isEqualTo("BAD_PARAMS");

    assertThat(query("big", "limit", 500).remove(List.of("entities")))
        .hasToString(
            "{\"count\":80,\"offset\":0,\"limit\":80,\"total\":200,\"truncated\":true,\"clamped\":true,\"nextOffset\":80}");
    assertThat(query("big", "offset", 900).remove(List.of("entities")))
        .hasToString(
            "{\"count\":0,\"offset\":900,\"limit\":80,\"total\":200,\"truncated\":false,\"clamped\":false}");
    var seen = new ArrayList<String>();
    for (JsonNode next = IntNode.valueOf(0); !next.isMissingNode(); ) {
      ObjectNode page = query("big", "orderBy", "n", "offset", next, "maxBytes", 1500);
      seen.addAll(page.findValuesAsText("id"));
      next = page.path("nextOffset");
    }
    assertThat(seen).hasSize(200).doesNotHaveDuplicates().startsWith("0", "7");
  }

  @Test
  void writesOnlyWhatIsSwitchedOn() {
    Object[] grace = {
      "dataclass", "customers", "key", 2, "values", Map.of("id", 2, "city", "Arlington")
    };
    assertThat(code(sluice.asAgent("entity_update", grace))).isEqualTo("CAP_DENIED");
    sluice.setUp("entity_expose", "connection", "shop", "allowWrite", true);
    ObjectNode updated = sluice.asAgent("entity_update", grace);
    assertThat(sluice.asAgent("db_undo", "undo", updated.remove("undo")).path("exact").asBoolean())
        .isTrue();
    assertThat(updated).hasToString("{\"key\":2,\"updated\":true}");
    assertThat(code(sluice.asAgent("entity_update", grace))).isEqualTo("done");
    assertThat(database.value(sql("select \"city\" from \"customers\" where \"id\" = 2")))
        .isEqualTo("Arlington");

    JsonNode key =
        sluice
            .asAgent(
                "entity_create",
                "dataclass",
                "Order",
                "values",
                Map.of("select", "new", "total", "7.50"))
            .path("key");
    assertThat(orders("total = 7.5")).containsExactly(key.asInt());
    assertThat(
            sluice
                .asAgent(
                    "entity_create",
                    "dataclass",
                    "lines",
                    "values",
                    Map.of("order_id", key, "sku", "z"))
                .toString())
        .startsWith("{\"key\":[" + key + ",\"z\"],\"created\":true,\"undo\":");
    Object[] line = {"dataclass", "lines", "key", List.of(key, "z")};
    assertThat(code(sluice.asAgent("entity_delete", line))).isEqualTo("CAP_DENIED");
    sluice.setUp("entity_expose", "connection", "shop", "allowDelete", true);
    assertThat(sluice.asAgent("entity_delete", line).path("deleted").asBoolean()).isTrue();
    assertThat(code(sluice.asAgent("entity_delete", line))).isEqualTo("NOT_FOUND");

    for (Map<String, Object> bad :
        List.<Map<String, Object>>of(
            Map.of("id", 9, "city", "x"),
            Map.of("city", Secret.MASK),
            Map.of("vault_id", 1.5),
            Map.of("active", "maybe"))) {
      assertThat(
              code(
                  sluice.asAgent(
                      "entity_update", "dataclass", "customers", "key", 2, "values", bad)))
          .as(bad.toString())
          .isEqualTo("BAD_PARAMS");
    }
    sluice.policy("guarded");
    assertThat(code(sluice.asAgent("entity_update", grace))).isEqualTo("CONFIRMATION_REQUIRED");
    assertThat(code(sluice.asConfirmingAgent("entity_update", grace))).isEqualTo("done");
    sluice.policy("read_only");
    assertThat(code(sluice.asAgent("entity_update", grace))).isEqualTo("POLICY_DENIED");
  }

  @Test
  void whatIsHiddenLooksLikeWhatIsNotThere() {
    sluice.setUp("entity_expose", "connection", "shop", "allowWrite", true);
    List<Function<String, JsonNode>> probes =
        List.of(
            name -> query("customers", "attributes", name),
            name -> query("customers", "filter", name + " = 'ssn@'"),
            name -> query("customers", "orderBy", name),
            name -> query("Order", "filter", "customer." + name + " != null"),
            name -> query("Order", "attributes", "customer." + name),
            this::query,
            name ->
                sluice.asAgent(
                    "entity_update",
                    "dataclass",
                    "customers",
                    "key",
                    1,
                    "values",
                    Map.of(name, "x")));
    for (var probe : probes) {
      assertThat(probe.apply("ssn")).isEqualTo(probe.apply("sin")).asString().contains("error");
      assertThat(probe.apply("vault.combination")).isEqualTo(probe.apply("vbult.combination"));
      assertThat(probe.apply("vaults")).isEqualTo(probe.apply("vbults"));
    }
    for (Map<String, Object> refused :
        List.<Map<String, Object>>of(
            Map.of("name", "ssn-111"), Map.of("vault_id", 404), Map.of("name", "Grace"))) {
      ObjectNode reply =
          sluice.asAgent("entity_update", "dataclass", "customers", "key", 1, "values", refused);
      assertThat(code(reply)).isEqualTo("QUERY_ERROR");
      assertThat(reply.toString()).doesNotContain("ssn", "vaults", "activity log");
    }
    assertThat(sluice.asAgent("activity_list").findValues("cause")).isEmpty();
    assertThat(sluice.asOperator("activity_list").findValues("cause")).hasSize(3);

    database.run(sql("alter table \"big\" add \"added\" int"));
    sluice.setUp("entity_expose", "connection", "shop", "allowWrite", false);
    assertThat(query("big").toString()).contains("word").doesNotContain("added");
    sluice.setUp("entity_expose", "connection", "shop", "tables", "big,customers");
    assertThat(sluice.asAgent("entity_schema_digest").toString())
        .contains("added")
        .doesNotContain("ssn", "Order");
    assertThat(
            code(
                sluice.asOperator(
                    "entity_expose", "connection", "shop", "hiddenColumns", "customers.snn")))
        .isEqualTo("NOT_FOUND");
  }

  @Test
  void methodsAreAWhitelistThatShowsNoSql() {
    sluice.setUp(
        "entity_define_method",
        "connection",
        "shop",
        "name",
        "spent",
        "args",
        "customer:number",
        "returns",
        "collection",
        "sql",
        sql("select \"ID\", \"select\" from \"Order\" where \"customer_id\" = ? order by 1"));
    sluice.setUp(
        "entity_define_method",
        "connection",
        "shop",
        "name",
        "stamp",
        "args",
        "ssn:text?,id:number",
        "sql",
        sql("update \"customers\" set \"ssn\" = ? where \"id\" = ?"));
    assertThat(code(sluice.asAgent("entity_call_method", "name", "spent", "args", List.of(2))))
        .isEqualTo("CAP_DENIED");
    sluice.setUp("entity_expose", "connection", "shop", "allowCall", true);
    assertThat(sluice.asAgent("entity_call_method", "name", "spent", "args", List.of("2")))
        .hasToString("{\"name\":\"spent\",\"result\":[{\"ID\":3,\"select\":\"paid\"}]}");
    for (List<?> bad : List.of(List.of(), List.of("two"), List.of(1, 2))) {
      assertThat(code(sluice.asAgent("entity_call_method", "name", "spent", "args", bad)))
          .isEqualTo("BAD_PARAMS");
    }
    assertThat(
            code(
                sluice.asOperator(
                    "entity_define_method",
                    "connection",
                    "shop",
                    "name",
                    "other",
                    "sql",
                    "select * from nowhere")))
        .isEqualTo("QUERY_ERROR");
    assertThat(
            code(
                sluice.asOperator(
                    "entity_define_method",
                    "connection",
                    "shop",
                    "name",
                    "other",
                    "sql",
                    "select ?")))
        .isEqualTo("BAD_PARAMS");
    assertThat(code(sluice.asAgent("entity_call_method", "name", "other"))).isEqualTo("CAP_DENIED");
    assertThat(
            sluice
                .asAgent("entity_call_method", "name", "stamp", "args", List.of("x", 1))
                .at("/result/affected")
                .asInt())
        .isOne();
    ObjectNode failed =
        sluice.asAgent("entity_call_method", "name", "stamp", "args", Arrays.asList(null, 1));
    assertThat(code(failed)).isEqualTo("QUERY_ERROR");
    sluice.policy("guarded");
    ObjectNode asked =
        sluice.asAgent("entity_call_method", "name", "stamp", "args", List.of("y", 1));
    assertThat(code(asked)).isEqualTo("CONFIRMATION_REQUIRED");
    assertThat(
            "" + failed + asked + sluice.asAgent("entity_schema_digest").path("callable_actions"))
        .doesNotContain("customers", "update", "Order");
    sluice.policy("read_only");
    assertThat(code(sluice.asAgent("entity_call_method", "name", "spent", "args", List.of(2))))
        .isEqualTo("done");
  }

  @Test
  void anEntityOfEveryTypeCanBeWrittenBackAsItWasRead() {
    List<String> typed =
        switch (engine) {
          case "postgres" ->
              List.of(
                  "bytea",
                  "'\\x00ff'",
                  "jsonb",
                  "'{\"a\": [1.10, null]}'",
                  "text[]",
                  "'{a,\"b c\",NULL}'",
                  "timestamptz",
                  "'2024-02-29 23:59:59.5+02'",
                  "uuid",
                  "gen_random_uuid()",
                  "interval",
                  "'1 day 2 hours'",
                  "bit(3)",
                  "b'101'",
                  "real",
                  "0.1");
          case "mariadb" ->
              List.of(
                  "blob",
                  "x'00ff'",
                  "json",
                  "'{\"a\": [1.10, null]}'",
                  "timestamp(3)",
                  "'2024-02-29 23:59:59.5'",
                  "enum('a','b')",
                  "'b'",
                  "bit(3)",
                  "b'101'",
                  "year",
                  "2024");
          case "h2" ->
              List.of(
                  "varbinary",
                  "x'00ff'",
                  "json",
                  "json '{\"a\": [1.10, null]}'",
                  "int array",
                  "array[1, 2]",
                  "timestamp with time zone",
                  "'2024-02-29 23:59:59.5+02'",
                  "uuid",
                  "random_uuid()");
          default ->
              List.of(
                  "blob",
                  "x'00ff'",
                  "json",
                  "'{\"a\": [1.10, null]}'",
                  "",
                  "7",
                  "datetime",
                  "'2024-02-29 23:59:59'");
        };
    var pairs =
        new ArrayList<>(
            List.of(
                "bigint",
                "9007199254740993",
                "double precision",
                "1e-7",
                "date",
                "'2024-02-29'",
                "boolean",
                "true",
                "varchar(9)",
                "'007'",
                "varchar(9)",
                "'[1]'",
                "decimal(9,3)",
                "1.250"));
    pairs.addAll(typed);
    IntFunction<Stream<Integer>> each =
        first -> IntStream.range(0, pairs.size() / 2).mapToObj(i -> 2 * i + first);
    database.run(
        sql("create table \"kinds\" (\"id\" int primary key, ")
            + each.apply(0).map(i -> "c" + i + " " + pairs.get(i)).collect(joining(", "))
            + ")");
    database.run(
        sql("insert into \"kinds\" values (1, ")
            + each.apply(1).map(pairs::get).collect(joining(", "))
            + ")");
    sluice.setUp("entity_expose", "connection", "shop", "tables", "kinds", "allowWrite", true);
    ObjectNode copy =
        (ObjectNode)
            Json.parse(
                sluice
                    .asAgent("entity_get", "dataclass", "kinds", "key", 1)
                    .path("entity")
                    .toString(),
                "It");
    copy.put("id", 2);
    ObjectNode created = sluice.asAgent("entity_create", "dataclass", "kinds", "values", copy);
    assertThat(created.remove("undo")).isNotNull();
    assertThat(created).hasToString("{\"key\":2,\"created\":true}");
    assertThat(sluice.asAgent("entity_get", "dataclass", "kinds", "key", 2).path("entity"))
        .hasToString(copy.toString());
    ObjectNode updated =
        sluice.asAgent("entity_update", "dataclass", "kinds", "key", 2, "values", copy);
    assertThat(updated.path("updated").asBoolean())
        .as(() -> sluice.asOperator("activity_list").findValuesAsText("cause").toString())
        .isTrue();
    assertThat(sluice.asAgent("db_undo", "undo", updated.path("undo")).path("restored"))
        .hasToString("0");
    assertThat(sluice.asAgent("entity_get", "dataclass", "kinds", "key", 2).path("entity"))
        .hasToString(copy.toString());
  }

  @Test
  void whatTheDatabaseToolsHideIsHiddenHereToo() {
    sluice.setUp("db_hide", "connection", "shop", "columns", "customers.city");
    assertThat(query("customers").toString()).contains("Ada").doesNotContain("city", "London");
    assertThat(code(query("cities"))).isEqualTo("CAP_DENIED");
  }

  @Test
  void aMethodCallsAStoredProcedureWhereThereIsOne() {
    switch (engine) {
      case "postgres" ->
          database.run(
              "create procedure grow(step int, inout grown int default null) language sql as 'update big set n = n + step where id = 1 returning n'");
      case "mariadb" ->
          database.run(
              "create procedure grow(step int) begin update big set n = n + step where id = 1; select n as grown from big where id = 1; end");
      default -> {
        assertThat(
                sluice
                    .asOperator(
                        "entity_define_method",
                        "connection",
                        "shop",
                        "name",
                        "more",
                        "procedure",
                        "grow")
                    .has("error"))
            .isTrue();
        return;
      }
    }
    sluice.setUp(
        "entity_define_method",
        "connection",
        "shop",
        "name",
        "more",
        "procedure",
        "grow",
        "args",
        "step:number");
    sluice.setUp("entity_expose", "connection", "shop", "allowCall", true);
    assertThat(sluice.asConfirmingAgent("entity_call_method", "name", "more", "args", List.of(4)))
        .hasToString("{\"name\":\"more\",\"result\":{\"grown\":5}}");
  }

  @Test
  void anAtSignInsideAValueIsPlainText() {
    database.run(
        "update "
            + (engine.equals("h2") ? "\"customers\" set \"city\"" : "customers set city")
            + " = 'anna.smith@fox.com'");
    Function<String, Integer> matches =
        value ->
            query("customers", "filter", "city = :1", "params", List.of(value))
                .path("total")
                .asInt();
    assertThat(
            Stream.of(
                    "ann@x.com", "@@x.com", "Anna.Smith@fox.com", "@@fox.com", "anna.smith@@", "@")
                .map(matches))
        .containsExactly(0, 0, 3, 3, 3, 3);
  }

  /** A random filter, and the rows of {@code big} that it is meant to keep. */
  private record Meant(String text, IntPredicate keeps) {
    static Meant random(Random random, int depth) {
      if (depth > 0 && random.nextInt(4) > 0) {
        Meant a = random(random, depth - 1);
        Meant b = random(random, depth - 1);
        return switch (random.nextInt(3)) {
          case 0 -> new Meant("(" + a.text + " and " + b.text + ")", a.keeps.and(b.keeps));
          case 1 -> new Meant("(" + a.text + " or " + b.text + ")", a.keeps.or(b.keeps));
          default -> new Meant("not(" + a.text + ")", a.keeps.negate());
        };
      }
      int k = random.nextInt(5);
      List<Meant> leaves =
          List.of(
              new Meant("n < " + k, id -> Shop.n(id) != null && Shop.n(id) < k),
                  new Meant("n # " + k, id -> Shop.n(id) != null && Shop.n(id) != k),
              new Meant("n = null", id -> Shop.n(id) == null),
                  new Meant("n in [null, " + k + "]", id -> Shop.n(id) == null || Shop.n(id) == k),
              new Meant("word = 'ANT'", id -> "ant".equalsIgnoreCase(Shop.word(id))),
                  new Meant("word = 'a_@'", id -> "a_t".equals(Shop.word(id))),
              new Meant("word != '@t'", id -> "b%".equals(Shop.word(id))),
                  new Meant("id >= " + k * 40, id -> id >= k * 40));
      return leaves.get(random.nextInt(leaves.size()));
    }
  }

  @Test
  void randomFiltersKeepTheRowsThatTheyMean() {
    var random = new Random(7);
    for (int i = 0; i < 100; i++) {
      Meant meant = Meant.random(random, 3);
      ObjectNode page = query("big", "filter", meant.text(), "attributes", "id");
      List<String> kept =
          IntStream.range(0, 200).filter(meant.keeps()).mapToObj(String::valueOf).toList();
      assertThat(page.path("total").asInt(-1)).as(meant.text()).isEqualTo(kept.size());
      assertThat(page.findValuesAsText("id"))
          .as(meant.text())
          .isEqualTo(kept.stream().limit(80).toList());
    }
  }
}
