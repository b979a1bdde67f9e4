package dev.sluice.core.db;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a statement's text refers to, for the catalog to judge.
 *
 * @param names every name and keyword
 * @param called the names before a bracket
 * @param qualified the names after a dot, which PostgreSQL may take for a function of what is
 *     before it
 * @param symbols its operator characters, in order
 */
public record Mentions(
    Set<String> names, Set<String> called, Set<String> qualified, String symbols) {
  public static Mentions of(List<Mentions> parts) {
    var all =
        new Mentions(
            new HashSet<>(),
            new HashSet<>(),
            new HashSet<>(),
            parts.stream().map(Mentions::symbols).distinct().collect(joining(" ")));
    for (Mentions part : parts) {
      all.names.addAll(part.names);
      all.called.addAll(part.called);
      all.qualified.addAll(part.qualified);
    }
    return all;
  }
}
