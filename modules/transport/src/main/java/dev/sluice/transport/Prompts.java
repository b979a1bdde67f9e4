package dev.sluice.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.ToolSpec;
import java.util.List;

/** Starting points for the common investigations, which a client offers to its user. */
final class Prompts {
  private static final String EVIDENCE =
      " Report what you found with its evidence, and say what you could not check.";
  private static final Parameter DATABASE =
      new Parameter("connection", "The database connection.", false);

  private record Parameter(String name, String description, boolean required) {
    ObjectNode describe() {
      return Json.object()
          .put("name", name)
          .put("description", description)
          .put("required", required);
    }
  }

  /** A prompt is offered only to a caller who may use {@code needs}, its main tool. */
  private record Prompt(
      String name, String description, String needs, List<Parameter> parameters, String steps) {
    ObjectNode describe() {
      ObjectNode prompt = Json.object().put("name", name).put("description", description);
      return prompt.set("arguments", Json.array(parameters, Parameter::describe));
    }
  }

  private static final List<Prompt> ALL =
      List.of(
          new Prompt(
              "slow_query",
              "Find why a query is slow",
              "db_explain",
              List.of(new Parameter("sql", "The query, if you know which.", false), DATABASE),
              """
          Find why this query is slow. If none is given, db_explain without sql advises on the busiest ones. \
          Run db_explain on it, then db_schema on the tables of its costly part, to see their sizes and indexes. \
          Propose the smallest index or rewrite that helps. Change nothing."""
                  + EVIDENCE),
          new Prompt(
              "database_health",
              "Find what blocks or overloads a database",
              "db_health",
              List.of(DATABASE),
              """
          Find what is wrong with this database. Run db_health through tool_call, and begin with its findings and root blockers. \
          Then look at long transactions, the use of connections and the slowest statements. End no session yourself."""
                  + EVIDENCE),
          new Prompt(
              "fix_row",
              "Correct data, with a check and an undo",
              "db_execute",
              List.of(
                  new Parameter("change", "What is wrong, and what it should be.", true), DATABASE),
              """
          Make this change to the data. Read the table with db_schema, and the rows as they are with db_query_readonly. \
          Then run one db_execute that names them by primary key, with values in params and with expectedRows. \
          If it needs confirmation or approval, show me the preview and wait. Afterwards read the rows again, and give me the undo id."""),
          new Prompt(
              "log_errors",
              "Find the errors in a host's logs",
              "log_search",
              List.of(
                  new Parameter("symptom", "What went wrong, and when.", false),
                  new Parameter("connection", "The SSH connection.", false),
                  new Parameter("path", "The log file, or a glob.", false)),
              """
          Find the errors behind this symptom with log_search. Group similar lines first, then read the earliest of the likely cause with its context. \
          If you do not know where the logs are, look with ssh_run_diagnostic. Change nothing."""
                  + EVIDENCE),
          new Prompt(
              "api_failure",
              "Find why an API request fails",
              "api_send_request",
              List.of(new Parameter("request", "The saved request, or what it does.", true)),
              """
          Find why this request fails. Find it with api_list_requests, and look at earlier sends with api_list_history, through tool_call. \
          Send it with api_send_request only if it is a GET or I agree. Sluice adds the credentials, so never ask for them."""
                  + EVIDENCE),
          new Prompt(
              "incident",
              "Investigate an incident across databases, hosts and APIs",
              "workspace_current",
              List.of(new Parameter("symptom", "What users see, and since when.", true)),
              """
          Investigate this incident, with reads only. See what you can reach with workspace_current, and whether flow_list has a runbook for it. \
          Look at the logs with log_search, the hosts with ssh_run_diagnostic, and the databases with db_health, through tool_call. \
          Put the events in order of time, chart the one measure that shows it best with chart_create, and propose a fix without running it."""
                  + EVIDENCE));

  private Prompts() {}

  static ObjectNode list(List<ToolSpec> callable) {
    return Json.listing("prompts", offered(callable), Prompt::describe);
  }

  static ObjectNode get(JsonNode params, List<ToolSpec> callable) {
    String name = params.path("name").asText();
    List<Prompt> offered = offered(callable);
    List<String> names = offered.stream().map(Prompt::name).toList();
    Names.requireAmong(names, "prompt", name);
    Prompt prompt = offered.get(names.indexOf(name));
    var text = new StringBuilder(prompt.steps()).append('\n');
    for (Parameter parameter : prompt.parameters()) {
      String value = params.path("arguments").path(parameter.name()).asText("");
      if (!value.isBlank()) {
        text.append('\n').append(parameter.name()).append(": ").append(value);
      } else if (parameter.required()) {
        throw SluiceException.badParams(
            "Missing argument '" + parameter.name() + "'. " + parameter.description());
      } else if (parameter.name().equals("connection")) {
        text.append("\nconnection: see workspace_current");
      }
    }
    ObjectNode result = Json.object().put("description", prompt.description());
    result
        .putArray("messages")
        .addObject()
        .put("role", "user")
        .putObject("content")
        .put("type", "text")
        .put("text", text.toString().strip());
    return result;
  }

  private static List<Prompt> offered(List<ToolSpec> callable) {
    return ALL.stream()
        .filter(prompt -> callable.stream().anyMatch(tool -> tool.name().equals(prompt.needs())))
        .toList();
  }
}
