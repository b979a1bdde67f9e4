package dev.sluice.policy.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.Json;
import dev.sluice.core.text.Escaping;
import dev.sluice.core.text.LikelyCredentials;
import dev.sluice.core.text.Span;
import dev.sluice.core.text.Utf8;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Finds stored secrets and their encodings in one pass, however many there are. */
final class KnownSecrets {
  private static final int PREFIX = 4;
  private static final int FILTER_BITS = 14;

  /** One plain word or short number, which would also mask honest data wherever it appeared. */
  private static final Pattern ORDINARY =
      Pattern.compile("\\d{1,8}|(?!.*(?i:[^aeiouy]{5}))(\\p{L}\\p{Ll}{0,11}|\\p{Lu}{1,12})");

  private final Map<Integer, List<String>> formsByPrefix = new HashMap<>();
  private final boolean[] filter = new boolean[1 << FILTER_BITS];
  private final Set<String> ordinary = new HashSet<>();
  private final List<BiConsumer<String, List<Span>>> byDigest;
  private boolean hasNumbers;
  private int shortest = Integer.MAX_VALUE;

  KnownSecrets(Set<String> secrets) {
    this(secrets, List.of());
  }

  /** {@code byDigest} finds further secrets, whose text is not at hand. */
  KnownSecrets(Set<String> secrets, List<BiConsumer<String, List<Span>>> byDigest) {
    this.byDigest = byDigest;
    for (String secret : secrets) {
      if (isOrdinary(secret)) {
        ordinary.add(secret);
      } else {
        hasNumbers |= secret.chars().allMatch(Character::isDigit);
        forms(secret).forEach(this::add);
      }
    }
  }

  static boolean isOrdinary(String secret) {
    return secret.length() < PREFIX || ORDINARY.matcher(secret).matches();
  }

  boolean hasNumbers() {
    return hasNumbers;
  }

  /** Whether a field's value is one of the ordinary secrets, under a name that suggests one. */
  boolean isOrdinaryIn(String field, String value) {
    return ordinary.contains(value) && LikelyCredentials.isField(field, value);
  }

  void addTo(Clues clues) {
    ordinary.forEach(clues::add);
    formsByPrefix.values().forEach(forms -> forms.forEach(clues::add));
  }

  /** A secret whose text is not at hand gives no clue. */
  boolean hasDigestIn(Utf8 text) {
    if (byDigest.isEmpty()) {
      return false;
    }
    var found = new ArrayList<Span>();
    findByDigest(text.toString(), found);
    return !found.isEmpty();
  }

  void find(String text, char[] chars, List<Span> found) {
    findOrdinary(text, found);
    findByDigest(text, found);
    if (chars.length < shortest) {
      return;
    }
    int window = 0;
    for (int i = 0; i < chars.length - shortest + PREFIX; i++) {
      window = slide(window, chars[i]);
      if (filter[slot(window)]) {
        int start = i - PREFIX + 1;
        for (String form : formsByPrefix.getOrDefault(window, List.of())) {
          if (text.startsWith(form, start)) {
            found.add(new Span(start, start + form.length()));
          }
        }
      }
    }
  }

  private void findByDigest(String text, List<Span> found) {
    int before = found.size();
    for (int i = 0; i < byDigest.size(); i++) {
      byDigest.get(i).accept(text, found);
    }
    if (found.size() > before) {
      found
          .subList(before, found.size())
          .removeIf(span -> isOrdinary(text.substring(span.start(), span.end())));
    }
  }

  private void findOrdinary(String text, List<Span> found) {
    for (String secret : ordinary) {
      if (text.length() > secret.length() && text.contains(secret)) {
        LikelyCredentials.in(text).stream()
            .filter(span -> ordinary.contains(text.substring(span.start(), span.end())))
            .forEach(found::add);
        return;
      }
    }
  }

  private void add(String form) {
    if (form.length() >= PREFIX) {
      int window = form.chars().limit(PREFIX).reduce(0, KnownSecrets::slide);
      filter[slot(window)] = true;
      shortest = Math.min(shortest, form.length());
      formsByPrefix.computeIfAbsent(window, _ -> new ArrayList<>()).add(form);
    }
  }

  private static int slide(int window, int c) {
    return (window << 8) | (c & 0xff);
  }

  private static int slot(int window) {
    return (window * 0x9E3779B1) >>> (Integer.SIZE - FILTER_BITS);
  }

  private static Set<String> forms(String secret) {
    String url = URLEncoder.encode(secret, UTF_8);
    String strictUrl = Escaping.url(secret);

    byte[] bytes = secret.getBytes(UTF_8);
    var forms =
        new HashSet<>(
            List.of(
                secret,
                secret.strip(),
                url,
                url.replace("+", "%20"),
                strictUrl,
                Pattern.compile("%..")
                    .matcher(strictUrl)
                    .replaceAll(escape -> escape.group().toLowerCase(Locale.ROOT)),
                Json.insideString(secret),
                secret.replace("'", "''"),
                HexFormat.of().formatHex(bytes),
                HexFormat.of().withUpperCase().formatHex(bytes)));
    for (Base64.Encoder encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder())) {
      forms.add(encoder.encodeToString(bytes));
      // Inside longer Base64 the secret starts at one of three alignments; its edges vary.
      for (int skipped = 0; skipped < 3; skipped++) {
        String inner = encoder.encodeToString(Arrays.copyOfRange(bytes, skipped, bytes.length));
        int certain = (bytes.length - skipped) * 4 / 3;
        if (certain >= 6) {
          forms.add(inner.substring(0, certain));
        }
      }
    }
    return forms;
  }
}
