package dev.sluice.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.transport.http.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The activity log of one workspace. */
final class ActivityPage extends Page {
  private static final int PAGE_SIZE = 50;

  /** More are read than are shown, since the console's own reads are left out. */
  private static final int READ_AT_ONCE = 500;

  private static final String[] FILTERS = {"since", "until", "person", "target", "outcome"};

  private record Activity(
      String since,
      String until,
      String person,
      String target,
      List<Choice> outcomes,
      List<EventView> events,
      @Nullable String older) {}

  private record Choice(String word, boolean chosen) {}

  ActivityPage() {
    super("activity", "Activity");
  }

  @Override
  Reply get(Visit visit, List<String> rest) {
    ObjectNode filters = visit.values(FILTERS);
    ObjectNode arguments = visit.values("before").put("limit", READ_AT_ONCE).setAll(filters);
    JsonNode read = visit.call("activity_list", arguments).path("events");
    List<JsonNode> shown =
        read.valueStream().filter(event -> !isPageView(event)).limit(PAGE_SIZE).toList();
    JsonNode last = shown.size() == PAGE_SIZE ? shown.getLast() : read.path(READ_AT_ONCE - 1);
    return visit.page(
        title(),
        "activity",
        new Activity(
            filters.path("since").asText(),
            filters.path("until").asText(),
            filters.path("person").asText(),
            filters.path("target").asText(),
            Stream.of("done", "failed", "denied", "waiting")
                .map(word -> new Choice(word, word.equals(visit.value("outcome"))))
                .toList(),
            shown.stream().map(event -> EventView.of(visit, event)).toList(),
            last.isMissingNode()
                ? null
                : visit.link(path(), filters.deepCopy().set("before", last.path("seq")))));
  }

  private static boolean isPageView(JsonNode event) {
    return event.path("caller").asText().equals("console")
        && event.path("effect").asText("read").equals("read")
        && !event.has("target")
        && !event.has("code");
  }
}
