package dev.sluice.http;

import static dev.sluice.testkit.Harness.code;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.testkit.Cases;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** What reaches a server when an imported request is sent. The files are model-labelled. */
class ImportedRequestsTest extends ApiFixture {

  private ObjectNode load(String name, String text) throws IOException {
    String content = text.replace("127.0.0.1:9", api.origin().substring("http://".length()));
    return sluice.setUp(
        "api_import", "path", Files.writeString(folder.resolve(name), content).toString());
  }

  private ObjectNode load(String name) throws IOException {
    return load(name, Cases.text("api/" + name));
  }

  private String sent(String request, Object... variables) {
    ObjectNode reply = send("request", request, "variables", Cases.args(variables));
    assertThat(code(reply)).as("%s", reply).isEqualTo("done");
    return (api.last().target() + " " + api.last().body()).strip();
  }

  @Test
  void postmanVariablesAreWrittenAsTheyStandAndCommentsAreNotSent() throws IOException {
    load("postman-variables-and-comments.json");
    load("postman-graphql-comment.json");
    assertThat(sent("path")).isEqualTo("/api/v2/users");
    assertThat(sent("qs")).isEqualTo("/x?a=1&b=2");
    assertThat(sent("encv")).isEqualTo("/x?q=a%20b");
    assertThat(sent("frag")).isEqualTo("/x {\"ids\":[1,2]}");
    assertThat(sent("invalid")).isEqualTo("/x {\"a\":1,}");
    assertThat(sent("comments")).isEqualToIgnoringWhitespace("/x {\"a\":1}");
    assertThat(sent("gqlc"))
        .isEqualToIgnoringWhitespace("/x {\"query\":\"{a}\",\"variables\":{\"i\":1}}");
    sent("hdrutf");
    assertThat(api.last().header("X-Name")).isEqualTo(RawServer.bytes("José"));
    assertThat(sent("dyn")).matches("/x \\{\"e\":\"[a-z.]+@example.com\",\"u\":\"[-\\w]{36}\"}");

    assertThat(sent("path", "prefix", "a/b")).isEqualTo("/a%2Fb/users");
    assertThat(sent("frag", "ids", "1],\"x\":[2")).isEqualTo("/x {\"ids\":[\"1],\\\"x\\\":[2\"]}");
    load(
        "env.json",
        "{\"_postman_variable_scope\":\"globals\",\"values\":[{\"key\":\"prefix\",\"value\":\"api/v3\"}]}");
    assertThat(sent("path")).isEqualTo("/api/v3/users");
    sluice.asConfirmingAgent("workspace_set_variable", "name", "prefix", "value", "a/b");
    assertThat(sent("path")).isEqualTo("/a%2Fb/users");
  }

  @Test
  void httpFilesSendFormsAndGraphQlAsEditorsDo() throws IOException {
    load("http-form-and-graphql.http");
    assertThat(sent("form")).isEqualTo("/f id=999&value=content");
    assertThat(sent("graphql")).isEqualTo("/h {\"query\":\"query { a }\",\"variables\":{\"i\":1}}");
    assertThat(api.last().header("X-Request-Type")).isNull();
  }

  @Test
  void aRepeatedHeaderKeepsItsLinesAndCookiesShareOne() throws Exception {
    try (var server = new RawServer()) {
      String headers = "X-Tag: a\nx-tag: b\nCookie: c=1\ncookie: d=2\n";
      load("a.http", "### twice\nGET " + server.origin() + "\n" + headers);
      send("request", "twice");
      assertThat(server.next()).contains("X-Tag: a\r\nx-tag: b\r\nCookie: c=1; d=2\r\n");
    }
  }

  @Test
  void eachRequestGetsTheValueAboveItAndOneBadRequestSpoilsNoOther() throws IOException {
    ObjectNode summary =
        load(
            "a.http",
            """
        @host = http://127.0.0.1:9
        @id = 1
        @path = api/v2/{{id}}
        @quote = say "hi"
        ### one
        GET /{{path}}
        ### odd
        GET /a
        no header
        ### two
        @id = 2
        POST {{host}}/{{path}}
        Content-Type: application/json

        {"u":"http://a/*b", /* note */"q":"{{quote}}"}
        """);
    assertThat(summary.path("skipped").toString()).contains("line 9: expected a header");
    assertThat(sent("one")).isEqualTo("/api/v2/1");
    assertThat(sent("two"))
        .isEqualTo("/api/v2/2 {\"u\":\"http://a/*b\", \"q\":\"say \\\"hi\\\"\"}");
    assertThat(sent("two", "id", "x/y")).startsWith("/api/v2/x%2Fy ");
  }

  @Test
  void swaggerIsReadLikeOpenApi() throws IOException {
    load(
        "a.yaml",
        """
        swagger: "2.0"
        host: 127.0.0.1:9
        basePath: /v1
        securityDefinitions: {key: {type: apiKey, in: header, name: X-Key}}
        parameters: {id: {name: id, in: path, required: true}}
        definitions: {Pet: {properties: {name: {type: string, example: Rex}}}}
        paths:
          /pets/{id}:
            parameters: [{$ref: '#/parameters/id'}]
            put:
              operationId: put
              security: [{key: []}]
              parameters:
                - {name: v, in: query, required: true, type: integer, default: 2}
                - {name: pet, in: body, schema: {$ref: '#/definitions/Pet'}}
            post:
              operationId: post
              parameters: [{name: a, in: formData, type: string, default: b c}]
        """);
    assertThat(sent("put", "id", 7, "key", "k-1")).isEqualTo("/v1/pets/7?v=2 {\"name\":\"Rex\"}");
    assertThat(api.last().header("X-Key")).isEqualTo("k-1");
    assertThat(sent("post", "id", 7)).isEqualTo("/v1/pets/7 a=b%20c");
  }
}
