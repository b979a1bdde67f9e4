package dev.sluice.http.imports;

import dev.sluice.http.model.Template;
import dev.sluice.http.model.VariableValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The variables that a file sets as it goes. Each value becomes a default of its own, so that a
 * request gets the one that was set last above it.
 */
final class FileVariables {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w.~-]*");

  private final Map<String, Template> written = new HashMap<>();
  private final Map<String, Integer> timesSet = new HashMap<>();
  private final Map<String, Template> defaults = new LinkedHashMap<>();

  /** Other variables that are built from it change with it. */
  void set(String name, Template value) {
    Template earlier = written.put(name, value);
    if (value.equals(earlier)) {
      return;
    }
    var changed = new ArrayList<>(List.of(name));
    for (int i = 0; earlier != null && i < changed.size(); i++) {
      String used = changed.get(i);
      written.forEach(
          (other, template) -> {
            if (template.variables().contains(used) && !changed.contains(other)) {
              changed.add(other);
            }
          });
    }
    changed.forEach(variable -> timesSet.merge(variable, 1, Integer::sum));
    changed.forEach(
        variable ->
            defaults.put(defaultName(variable), current(written.getOrDefault(variable, value))));
  }

  boolean has(String name) {
    return written.containsKey(name);
  }

  /** The template with each variable named by the default that holds its present value. */
  Template current(Template template) {
    return new Template(renamed(template.text(), this::defaultName), template.secrets());
  }

  /**
   * Text in an encoding. A variable in it whose value is more than a plain word gets a further
   * default, named by {@code suffix}, which holds the value in that encoding.
   */
  String encoded(String text, String suffix, UnaryOperator<String> encoding) {
    return renamed(
        Template.mapLiterals(text, encoding),
        variable -> {
          String name = defaultName(variable);
          Template value = defaults.get(name);
          if (value == null || PLAIN_WORD.matcher(value.text()).matches()) {
            return variable;
          }
          String variant = name + "--" + suffix;
          // It is entered first, so that a variable which refers to itself ends the descent.
          if (defaults.putIfAbsent(variant, value) == null) {
            defaults.put(variant, Template.of(encoded(value.text(), suffix, encoding)));
          }
          return variant;
        });
  }

  private static String renamed(String text, UnaryOperator<String> newName) {
    return Template.PLACEHOLDER
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) == null
                        ? found.group()
                        : "{{" + newName.apply(found.group(1)) + "}}"));
  }

  Map<String, Template> defaults() {
    return defaults;
  }

  private String defaultName(String variable) {
    int times = timesSet.getOrDefault(variable, 1);
    return times == 1 ? variable : VariableValues.redefinition(variable, times);
  }
}
