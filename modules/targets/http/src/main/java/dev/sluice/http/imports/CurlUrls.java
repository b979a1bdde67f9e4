package dev.sluice.http.imports;

import dev.sluice.core.text.Escaping;
import dev.sluice.http.model.Template;
import dev.sluice.http.model.Urls;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What curl does to a URL before it sends it. */
final class CurlUrls {
  private static final Pattern GLOB =
      Pattern.compile("\\\\([\\[\\]{}])|\\{([^{},\\\\]++)}|\\{[^{}]*+}|\\[\\w++-\\w++(?::\\d++)?]");

  private static final Pattern ENCODED = Pattern.compile("%\\p{XDigit}{2}");

  private CurlUrls() {}

  /**
   * Without {@code -g}, braces list alternatives and brackets hold a range, unless a backslash
   * precedes them, as browsers write it. A glob that stands for several requests stays as text.
   */
  static String withoutGlobs(String url, Consumer<String> leaveOut) {
    return Template.mapLiterals(
        url,
        text ->
            GLOB.matcher(text)
                .replaceAll(
                    found -> {
                      if (found.group(1) != null) {
                        return "$1";
                      }
                      boolean single = found.group(2) != null;
                      leaveOut.accept(
                          single
                              ? "a pair of braces in the URL, which curl drops too without -g"
                              : "the further requests for a list or range in the URL");
                      return single ? "$2" : Matcher.quoteReplacement(found.group());
                    }));
  }

  static String withoutDotSegments(String url) {
    return withPath(
        url,
        path -> {
          var kept = new ArrayDeque<String>();
          for (String segment : path.replaceFirst("/\\.\\.?$", "$0/").split("/", -1)) {
            if (segment.equals("..") && kept.size() > 1) {
              kept.removeLast();
            } else if (!segment.matches("\\.\\.?")) {
              kept.add(segment);
            }
          }
          return String.join("/", kept);
        });
  }

  /** A URL that names a folder gains the file's name. */
  static String forUpload(String url, String file) {
    String name =
        added(Template.mapLiterals(file.replaceFirst("(?s).*[/\\\\]", ""), Escaping::url));
    return withPath(
        url, path -> path.isEmpty() ? "/" + name : path.endsWith("/") ? path + name : path);
  }

  /** In what curl itself adds to a URL, it writes the percent-encoding in lower case. */
  static String added(String text) {
    return ENCODED.matcher(text).replaceAll(found -> found.group().toLowerCase(Locale.ROOT));
  }

  private static String withPath(String url, UnaryOperator<String> change) {
    String start = Urls.start(url);
    String path = url.substring(start.length()).split("[?#]", 2)[0];
    return start + change.apply(path) + url.substring(start.length() + path.length());
  }
}
