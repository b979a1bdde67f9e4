package dev.sluice.tools.system;

import dev.sluice.core.tool.ToolSpec;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ranks tools by the words of a query. A word counts for more the fewer tools have it. */
final class ToolSearch {
  private static final int MAX_WORDS = 32;
  private static final int IN_NAME = 4;
  private static final int IN_DESCRIPTION = 3;
  private static final int IN_ARGUMENTS = 1;
  private static final Pattern NOT_A_WORD = Pattern.compile("[^a-z0-9]+");
  private static final Pattern ENDING = Pattern.compile("(?<=...)(ies|ing|est|ers?|ed|es|[esy])$");
  private static final Set<String> FILLER =
      Set.of(
          "", "a", "an", "the", "to", "of", "in", "on", "for", "and", "is", "my", "how", "what",
          "why", "from", "with", "i", "do", "it", "that", "this");

  /** Callers' words, as the tools say them. */
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "database",
          "db",
          "remove",
          "delete",
          "add",
          "create",
          "http",
          "api",
          "show",
          "get",
          "revert",
          "undo",
          "rollback",
          "undo",
          "audit",
          "activity",
          "runbook",
          "flow",
          "plot",
          "chart");

  record Match(ToolSpec tool, double score) {}

  private ToolSearch() {}

  /** The tools that match at all, best first. */
  static List<Match> rank(String query, List<ToolSpec> tools) {
    List<Map<String, Integer>> indexed = tools.stream().map(ToolSearch::index).toList();
    double[] scores = new double[tools.size()];
    for (String word : stems(query).distinct().limit(MAX_WORDS).toList()) {
      long having =
          indexed.stream().filter(words -> words.getOrDefault(word, 0) > IN_ARGUMENTS).count();
      double rarity = Math.log(1 + (double) tools.size() / (1 + having));
      Arrays.setAll(scores, i -> scores[i] + rarity * indexed.get(i).getOrDefault(word, 0));
    }
    return IntStream.range(0, scores.length)
        .mapToObj(i -> new Match(tools.get(i), scores[i]))
        .filter(match -> match.score() > 0)
        .sorted(Comparator.comparingDouble(Match::score).reversed())
        .toList();
  }

  private static Map<String, Integer> index(ToolSpec tool) {
    var weights = new HashMap<String, Integer>();
    tool.shape().arguments().stream()
        .filter(argument -> !argument.operatorOnly())
        .flatMap(argument -> stems(argument.flag() + " " + argument.description()))
        .forEach(word -> weights.put(word, IN_ARGUMENTS));
    stems(tool.declaration().about()).forEach(word -> weights.put(word, IN_DESCRIPTION));
    stems(tool.name()).forEach(word -> weights.put(word, IN_NAME));
    return weights;
  }

  private static Stream<String> stems(String text) {
    return NOT_A_WORD
        .splitAsStream(text.toLowerCase(Locale.ROOT))
        .filter(word -> !FILLER.contains(word))
        .map(word -> ENDING.matcher(SYNONYMS.getOrDefault(word, word)).replaceFirst(""));
  }
}
