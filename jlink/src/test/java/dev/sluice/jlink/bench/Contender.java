package dev.sluice.jlink.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.testkit.McpClient;
import dev.sluice.testkit.Programs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * An MCP server under test.
 *
 * @param call the params of the {@code tools/call} that runs a statement or command
 */
record Contender(String name, ProcessBuilder command, Function<String, ObjectNode> call) {

  /** What to run, and text that only a right answer holds. */
  record Question(String text, String expected) {}

  /** A running contender. Requests are built before the clock starts and checked after it stops. */
  record Running(Contender contender, McpClient client) implements AutoCloseable {
    /** The milliseconds for each question, with all of them in flight at once. */
    double time(List<Question> questions) {
      String requests =
          IntStream.range(0, questions.size())
              .mapToObj(i -> request(1000 + i, questions.get(i)))
              .collect(joining("\n"));
      var replies = new ArrayList<String>();
      long start = System.nanoTime();
      client.send(requests);
      while (replies.size() < questions.size()) {
        replies.add(client.receiveLine().orElseThrow());
      }
      double millis = Samples.millisSince(start);
      for (Question question : questions) {
        if (replies.stream().noneMatch(reply -> reply.contains(question.expected()))) {
          throw new AssertionError(
              contender.name() + " answered " + question + " with " + replies.getFirst());
        }
      }
      return millis / questions.size();
    }

    double replyKilobytes(Question question) {
      client.send(request(1000, question));
      return client.receiveLine().orElseThrow().getBytes(UTF_8).length / 1000.0;
    }

    double toolListKilobytes() {
      return client
              .request("tools/list", Json.object())
              .at("/result/tools")
              .toString()
              .getBytes(UTF_8)
              .length
          / 1000.0;
    }

    double peakMegabytes() {
      return Programs.status(client.process(), "VmHWM") / 1024.0;
    }

    private String request(int id, Question question) {
      return McpClient.message(id, "tools/call", contender.call().apply(question.text()));
    }

    @Override
    public void close() {
      client.process().destroy();
      client.close();
    }
  }

  Running start() {
    var client = new McpClient(command.redirectError(ProcessBuilder.Redirect.DISCARD));
    client.initialize();
    return new Running(this, client);
  }
}
