package dev.sluice.tools.system;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.TextFiles;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pages under {@code docs/}, as they were when the image was built. */
final class Manual {
  private static final int SECTIONS_SHOWN = 4;
  private static final int SECTIONS_NAMED = 12;

  private final SortedMap<String, String> pages = new TreeMap<>();

  private record Section(String page, String heading, String text) {
    String topic() {
      return page + "#" + anchor(heading);
    }
  }

  Manual() {
    try {
      URI first = requireNonNull(Manual.class.getResource("policy.md")).toURI();
      synchronized (Manual.class) {
        // A jar is a file system only while it is open; the image and a folder always are.
        try (var _ =
                first.getScheme().equals("jar")
                    ? FileSystems.newFileSystem(first, Map.of())
                    : null;
            DirectoryStream<Path> files =
                Files.newDirectoryStream(Path.of(first).getParent(), "*.md")) {
          files.forEach(
              file ->
                  pages.put(
                      file.getFileName().toString().replace(".md", ""), TextFiles.read(file)));
        }
      }
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("The manual is missing from the image", e);
    }
  }

  /** A topic that names no page or section is searched for. */
  ObjectNode answer(@Nullable String topic, @Nullable String search) {
    String name =
        requireNonNullElse(topic, "")
            .strip()
            .toLowerCase(Locale.ROOT)
            .replaceAll("^docs/|\\.md(?=#|$)", "");
    if (search != null) {
      return search(search, pages.containsKey(name) ? Set.of(name) : pages.keySet());
    }
    if (name.isEmpty()) {
      return Json.listing("topics", pages.keySet(), this::outline);
    }
    if (pages.containsKey(name)) {
      return Json.object().put("topic", name).set("text", new Json.Verbatim(pages.get(name)));
    }
    return pages.keySet().stream()
        .flatMap(page -> sections(page).stream())
        .filter(section -> section.topic().equals(name))
        .findFirst()
        .map(Manual::describe)
        .orElseGet(() -> search(name, pages.keySet()));
  }

  private ObjectNode outline(String page) {
    Stream<String> anchors =
        sections(page).stream().skip(1).map(section -> anchor(section.heading()));
    return Json.object().put("topic", page).put("sections", anchors.collect(joining(", ")));
  }

  private ObjectNode search(String query, Set<String> within) {
    List<String> words =
        Stream.of(query.toLowerCase(Locale.ROOT).split("[^\\p{L}\\p{N}_]+"))
            .filter(word -> word.length() > 1)
            .limit(16)
            .toList();
    record Match(Section section, double score) {}
    List<Section> best =
        within.stream()
            .flatMap(page -> sections(page).stream())
            .map(section -> new Match(section, score(section, words)))
            .filter(match -> match.score() > 0)
            .sorted(Comparator.comparingDouble(Match::score).reversed())
            .map(Match::section)
            .toList();
    if (best.isEmpty()) {
      throw SluiceException.unknown(ErrorCode.NOT_FOUND, "topic", query, pages.keySet());
    }
    ObjectNode found =
        Json.listing("sections", best.stream().limit(SECTIONS_SHOWN).toList(), Manual::describe);
    return found.set(
        "more",
        Json.strings(
            best.stream().skip(SECTIONS_SHOWN).limit(SECTIONS_NAMED).map(Section::topic).toList()));
  }

  /** Each word that is there counts most; then its being in the heading; then how dense it is. */
  private static double score(Section section, List<String> words) {
    String text = section.text().toLowerCase(Locale.ROOT);
    double score = 0;
    for (String word : words) {
      int uses = text.split(Pattern.quote(word), -1).length - 1;
      score +=
          (uses > 0 ? 10 : 0)
              + (section.topic().contains(word) ? 5 : 0)
              + Math.min(4, uses * 400.0 / (text.length() + 400));
    }
    return score;
  }

  private List<Section> sections(String page) {
    return Stream.of(requireNonNull(pages.get(page)).split("(?m)^(?=#{2,3} )"))
        .map(
            text ->
                new Section(
                    page,
                    text.lines().findFirst().orElse("").replaceFirst("^#+ ", ""),
                    text.strip()))
        .toList();
  }

  /** The manual's examples show credentials, which are no one's and must not be masked. */
  private static ObjectNode describe(Section section) {
    return Json.object()
        .put("topic", section.topic())
        .set("text", new Json.Verbatim(section.text()));
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip().replace(' ', '-');
  }
}
