package dev.sluice.shell.render;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.people.Person;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** One record of the activity log on one line: when, who, what, and what came of it. */
public final class ActivityLine {
  private static final int MIN_DETAIL = 24;
  private static final int MAX_DETAIL = 400;

  private ActivityLine() {}

  static boolean isActivityList(JsonNode list) {
    return list.isArray()
        && list.valueStream().anyMatch(event -> event.has("workspace"))
        && list.valueStream()
            .allMatch(event -> event.has("seq") && event.has("caller") && event.has("tool"));
  }

  /**
   * Arguments that do not fit end in an ellipsis; {@code --json} and {@code --vertical} show them
   * whole.
   */
  public static String of(JsonNode event, OutputStyle style) {
    String time =
        text(event, "time")
            .replaceFirst("\\.\\d+", "")
            .replace(LocalDate.now(ZoneOffset.UTC) + "T", "");
    String outcome = event.has("code") ? text(event, "code") : text(event, "status");
    String place =
        text(event, "workspace") + (event.has("target") ? "/" + text(event, "target") : "");
    String call =
        "%-10s %-17s %-12s"
            .formatted(
                who(event), (event.has("preview") ? "preview " : "") + text(event, "tool"), place);
    String result = "%-4s %7s".formatted(outcome, event.has("ms") ? text(event, "ms") + " ms" : "");
    OutputStyle.Colour colour =
        event.has("code")
            ? OutputStyle.Colour.BAD
            : event.path("effect").asText("read").equals("read")
                ? OutputStyle.Colour.GOOD
                : OutputStyle.Colour.NOTICE;
    int room =
        Math.clamp(
            style.width().getAsInt() - OutputStyle.columns(time + call + result) - 4L,
            MIN_DETAIL,
            MAX_DETAIL);
    return (style.paint(OutputStyle.Colour.FAINT, time)
            + " "
            + call
            + " "
            + style.paint(colour, result)
            + " "
            + StringUtils.abbreviate(arguments(event), "…", room))
        .stripTrailing();
  }

  /** The person is left out where it is the reader's own account. */
  private static String who(JsonNode event) {
    String person = text(event, "person");
    return text(event, "caller")
        + (person.isEmpty() || person.equals(Person.ofThisAccount().name())
            ? ""
            : " (" + person + ")");
  }

  private static String arguments(JsonNode event) {
    Stream<String> override =
        event.has("override") ? Stream.of("OVERRIDE: " + text(event, "override")) : Stream.empty();
    Stream<String> arguments =
        event
            .path("arguments")
            .propertyStream()
            .filter(each -> !(each.getKey().equals("connection") && event.has("target")))
            .map(each -> TerminalText.line(each.getKey()) + "=" + TextTable.cell(each.getValue()));
    return Stream.concat(override, arguments).collect(joining(" "));
  }

  private static String text(JsonNode event, String field) {
    return TerminalText.line(event.path(field).asText());
  }
}
