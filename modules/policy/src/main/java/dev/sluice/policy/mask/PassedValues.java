package dev.sluice.policy.mask;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.Json;
import dev.sluice.core.text.Escaping;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.core.text.Span;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values that a call has put in for pseudonyms, wherever its reply repeats them. No
 * pattern would find a name, or an address in Base64.
 */
final class PassedValues {
  private static final int MIN_ENCODED_LENGTH = 6;

  private final Map<String, Pseudonym> byForm = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final @Nullable Pattern forms;

  PassedValues(Map<String, Pseudonym> passed) {
    passed.forEach(
        (value, pseudonym) -> formsOf(value).forEach(form -> byForm.put(form, pseudonym)));
    forms =
        byForm.isEmpty()
            ? null
            : Pattern.compile(
                byForm.keySet().stream()
                    .sorted(comparingInt(String::length).reversed())
                    .map(Pattern::quote)
                    .collect(joining("|")),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  private static Stream<String> formsOf(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    Stream<String> encoded =
        bytes.length < MIN_ENCODED_LENGTH
            ? Stream.empty()
            : Stream.of(Base64.getEncoder().encodeToString(bytes), HexFormat.of().formatHex(bytes));
    return Stream.concat(
            Stream.of(
                value,
                Escaping.url(value),
                URLEncoder.encode(value, UTF_8),
                Escaping.xml(value),
                Json.insideString(value),
                value.replace("'", "''")),
            encoded)
        .filter(form -> !form.isBlank());
  }

  String replaceIn(String text) {
    if (forms == null) {
      return text;
    }
    String shown = replace(text, forms.matcher(text), text, span -> span);
    PlainText plain = PlainText.of(shown);
    return plain == null
        ? shown
        : replace(shown, forms.matcher(plain.text()), plain.text(), plain::asWritten);
  }

  /** Replaces in {@code written} what stands in {@code text}, which is one form of it. */
  private String replace(
      String written, Matcher matcher, String text, UnaryOperator<Span> asWritten) {
    List<Span> spans =
        matcher
            .results()
            .map(found -> new Span(found.start(), found.end()))
            .filter(span -> standsAlone(text, span))
            .toList();
    if (spans.isEmpty()) {
      return written;
    }
    // What is recognised anyway, or is a pseudonym already, must not be broken up.
    var whole = new BitSet();
    var recognised = new HashSet<Span>();
    Stream.concat(
            Pseudonym.in(text).stream(), PersonalValue.in(text).stream().map(PersonalValue::span))
        .forEach(
            span -> {
              whole.set(span.start() + 1, span.end());
              recognised.add(span);
            });
    var pseudonyms = new LinkedHashMap<Span, Pseudonym>();
    for (Span span : spans) {
      if (!whole.get(span.start()) && !whole.get(span.end()) && !recognised.contains(span)) {
        pseudonyms.put(asWritten.apply(span), byForm.get(text.substring(span.start(), span.end())));
      }
    }
    return Span.replace(
        written, List.copyOf(pseudonyms.keySet()), span -> String.valueOf(pseudonyms.get(span)));
  }

  private static boolean standsAlone(String text, Span span) {
    return (span.start() == 0
            || !Character.isLetterOrDigit(text.charAt(span.start() - 1))
            || Words.startsAt(text, span.start()))
        && (span.end() == text.length() || !Character.isLetterOrDigit(text.charAt(span.end())));
  }
}
