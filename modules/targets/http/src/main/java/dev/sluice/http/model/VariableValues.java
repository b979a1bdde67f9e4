package dev.sluice.http.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.Variable;
import dev.sluice.core.text.Origins;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The variables that one call sees: its own, then its environment's, the workspace's and a
 * collection's defaults.
 */
public record VariableValues(
    Scope scope,
    @Nullable String environment,
    Map<String, String> given,
    Map<String, Template> defaults) {
  private static final String ENCODINGS = "(--(raw|encoded|lower))";
  private static final Pattern SUFFIX = Pattern.compile("(--\\d+)?" + ENCODINGS + "*$");
  private static final Pattern ENCODED = Pattern.compile(".+" + ENCODINGS);

  private static final int MAX_NESTING = 8;
  private static final int MAX_PIECES = 1_000;

  public enum Source {
    OPERATOR,
    AGENT,
    CALL
  }

  /**
   * Text and secrets. Only a default may refer to other variables, and those are already filled in.
   */
  public record Value(List<Part> parts, Source source) {
    public List<Template.Piece> pieces() {
      return parts.stream().map(Part::piece).toList();
    }

    private static Value of(Template.Piece piece, boolean verbatim, Source source) {
      return new Value(List.of(new Part(piece, verbatim)), source);
    }
  }

  /** {@code verbatim} is text of an imported file, which is sent as its author wrote it. */
  public record Part(Template.Piece piece, boolean verbatim) {}

  /** The default that holds a file's second or later value of a variable. */
  public static String redefinition(String name, int number) {
    return name + "--" + number;
  }

  /**
   * Whether a default holds a script's value as curl sends it in a form, such as {@code
   * q--encoded}. No other value of the variable is taken to be encoded.
   */
  public static boolean isEncoded(String defaultName) {
    return ENCODED.matcher(defaultName).matches();
  }

  /** The variable that a default belongs to. */
  public static String variableOf(String defaultName) {
    return SUFFIX.matcher(defaultName).replaceFirst("");
  }

  /** The value of every variable in these templates. It names all that are missing. */
  public SortedMap<String, Value> of(Stream<Template> templates) {
    if (environment != null && !Variable.environments(scope).contains(environment)) {
      throw SluiceException.unknown(
          ErrorCode.NOT_FOUND, "environment", environment, Variable.environments(scope));
    }
    var values = new TreeMap<String, Value>();
    var missing = new LinkedHashSet<String>();
    templates
        .flatMap(template -> template.variables().stream())
        .distinct()
        .filter(name -> !GeneratedValues.has(name))
        .forEach(name -> values.put(name, find(name, 0, missing)));
    if (!missing.isEmpty()) {
      throw SluiceException.badParams(
              "No value for "
                  + missing.stream()
                      .limit(20)
                      .map(name -> "{{" + name + "}}")
                      .collect(joining(", "))
                  + (environment == null ? "." : " in the environment '" + environment + "'."))
          .hint(
              "Pass it in 'variables', or set it with workspace_set_variable."
                  + (environment == null && !Variable.environments(scope).isEmpty()
                      ? " Or name an environment: "
                          + String.join(", ", Variable.environments(scope))
                          + "."
                      : ""));
    }
    return values;
  }

  private Value find(String name, int depth, Set<String> missing) {
    String variable =
        defaults.containsKey(name) && !given.containsKey(name) ? variableOf(name) : name;
    String own = given.get(variable);
    if (own != null) {
      return Value.of(
          new Template.Literal(Template.of(own, null, "The variable '" + variable + "'").text()),
          false,
          Source.CALL);
    }
    Optional<Saved<Variable>> saved =
        scope
            .find(Variable.class, Variable.key(variable, environment))
            .or(() -> scope.find(Variable.class, variable));
    if (saved.isPresent()) {
      return stored(saved.get(), isEncoded(name));
    }
    Template fallback = defaults.get(name);
    if (fallback == null) {
      missing.add(name);
      return new Value(List.of(), Source.OPERATOR);
    }
    var parts = new ArrayList<Part>();
    Source source = Source.OPERATOR;
    for (Template.Piece piece : fallback.pieces()) {
      if (depth == MAX_NESTING || parts.size() > MAX_PIECES) {
        throw SluiceException.badParams(
            "The variable {{" + name + "}} refers to itself, or nests too deeply.");
      }
      if (piece instanceof Template.Reference(String inner) && !GeneratedValues.has(inner)) {
        Value value = find(inner, depth + 1, missing);
        parts.addAll(value.parts());
        source =
            source == Source.AGENT || value.source() == Source.OPERATOR ? source : value.source();
      } else {
        parts.add(new Part(piece, !(piece instanceof Template.Reference)));
      }
    }
    return new Value(parts, source);
  }

  private static Value stored(Saved<Variable> saved, boolean asText) {
    Variable variable = saved.value();
    Secret secret = variable.secret();
    return Value.of(
        secret == null
            ? new Template.Literal(requireNonNull(variable.text()))
            : new Template.Hidden(
                new BoundSecret(
                    secret,
                    variable.origins(),
                    !saved.operatorMade() && variable.origins().contains(Variable.ANY_ORIGIN))),
        Boolean.TRUE.equals(variable.verbatim()) && !saved.agentEdited() && !asText,
        saved.agentEdited() ? Source.AGENT : Source.OPERATOR);
  }

  /**
   * The origins that the start of a URL leads to: none if a variable is missing or was set by an
   * agent, unless {@code trustAgents}.
   */
  public List<String> origins(String start, boolean trustAgents) {
    var url = new StringBuilder();
    var missing = new HashSet<String>();
    try {
      for (Template.Piece piece : Template.of(start).pieces()) {
        Value value =
            piece instanceof Template.Reference(String name)
                ? find(name, 0, missing)
                : Value.of(piece, true, Source.OPERATOR);
        if (!missing.isEmpty() || (value.source() == Source.AGENT && !trustAgents)) {
          return List.of();
        }
        for (Template.Piece part : value.pieces()) {
          if (part instanceof Template.Literal(String text)) {
            url.append(text);
          } else if (Urls.start(url.toString()).length() == url.length()) {
            // A secret URL, such as a webhook's, leads only to where it is bound.
            return url.isEmpty() && part instanceof Template.Hidden(BoundSecret secret)
                ? secret.origins().stream()
                    .filter(origin -> !origin.equals(Variable.ANY_ORIGIN))
                    .toList()
                : List.of();
          }
        }
      }
      return List.of(Origins.normalized(Urls.start(Urls.withScheme(url.toString().strip()))));
    } catch (SluiceException namesNoOrigin) {
      return List.of();
    }
  }

  /** Whether one of these origins, or starts of URLs, stands for {@code origin}. */
  public boolean anyLeadsTo(List<String> entries, String origin) {
    return entries.contains(origin)
        || entries.stream()
            .anyMatch(entry -> entry.contains("{{") && origins(entry, false).contains(origin));
  }
}
