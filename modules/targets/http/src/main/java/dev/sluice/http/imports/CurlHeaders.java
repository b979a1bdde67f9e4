package dev.sluice.http.imports;

import dev.sluice.http.model.HeaderLine;
import dev.sluice.http.model.RequestSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The headers of a curl command, in the order in which curl sends them: its own, then those of
 * {@code -H}, then those about the body. One from {@code -H} replaces curl's own of that name.
 */
final class CurlHeaders {
  private static final Pattern TYPED =
      Pattern.compile("(?s)([^:]*):([ \\t]*+)(.*[^ \\t])?([ \\t]*)");
  private static final Pattern UNSUPPORTED =
      Pattern.compile("(?is)upgrade:.*|transfer-encoding:(?!\\s*(chunked)?\\s*$).*");
  private static final List<String> OWN =
      List.of(
          "Host",
          "Authorization",
          "Range",
          "User-Agent",
          "Accept",
          "Accept-Encoding",
          "Referer",
          "Cookie");

  /** The engine or the request's auth gives these their values. */
  private static final Set<String> FILLED_IN_LATER = Set.of("Authorization", "User-Agent");

  private record Header(HeaderLine line, @Nullable String value) {}

  private final Map<String, String> own = new TreeMap<>(Map.of("Accept", "*/*"));
  private final List<Header> typed = new ArrayList<>();
  private final Set<String> replaced = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final List<Header> ofBody = new ArrayList<>();
  private final Consumer<String> leaveOut;

  CurlHeaders(Consumer<String> leaveOut) {
    this.leaveOut = leaveOut;
  }

  /** Sets one of curl's own. An empty value takes it away. */
  void set(String name, String value) {
    own.put(name, value);
  }

  void addCookies(String cookies) {
    own.merge("Cookie", cookies, (first, second) -> first + ";" + second);
  }

  /** {@code Name;} is an empty header, and {@code Name:} takes one of curl's own away. */
  void addTyped(String text) {
    Matcher header = TYPED.matcher(text);
    if (header.matches()) {
      String name = header.group(1).strip();
      if (UNSUPPORTED.matcher(text).matches()) {
        leaveOut.accept("the header " + name);
        return;
      }
      if (header.group(3) != null) {
        var line = new HeaderLine(name, header.group(2), null, header.group(4));
        typed.add(new Header(line, header.group(3)));
      }
      replaced.add(name);
    } else if (text.endsWith(";")) {
      String name = text.substring(0, text.length() - 1);
      typed.add(new Header(new HeaderLine(name, "", null, ""), ""));
      replaced.add(name);
    } else {
      leaveOut.accept(
          text.startsWith("@")
              ? "the headers from the file " + text.substring(1)
              : "a header without a colon");
    }
  }

  void addUnlessTyped(String name, String value) {
    if (!replaced.contains(name)) {
      addTyped(name + ": " + value);
    }
  }

  /** Whether no typed header says that the data is anything but a form. */
  boolean leaveDataAForm() {
    return typed.stream()
        .filter(one -> one.line().is("Content-Type"))
        .allMatch(one -> String.valueOf(one.value()).contains("urlencoded"));
  }

  void describeData() {
    describeLength();
    describe("Content-Type", "application/x-www-form-urlencoded");
  }

  /** A typed content type moves to the end, where it gains the boundary. */
  void describeParts() {
    describeLength();
    List<Header> types = typed.stream().filter(one -> one.line().is("Content-Type")).toList();
    typed.removeAll(types);
    ofBody.add(
        new Header(
            HeaderLine.of("Content-Type"),
            types.isEmpty() ? "multipart/form-data" : types.getFirst().value()));
  }

  void describeUpload(boolean ofKnownLength) {
    if (ofKnownLength) {
      describeLength();
    } else if (!replaced.contains("Transfer-Encoding")) {
      typed.addFirst(new Header(HeaderLine.of("Transfer-Encoding"), "chunked"));
    }
    describe("Expect", "100-continue");
  }

  private void describeLength() {
    if (!RequestSpec.framesABody(typed.stream().map(Header::line).toList())) {
      ofBody.add(new Header(HeaderLine.of("Content-Length"), null));
    }
  }

  private void describe(String name, String value) {
    if (!replaced.contains(name)) {
      ofBody.add(new Header(HeaderLine.of(name), value));
    }
  }

  void writeTo(RequestBuilder built) {
    var all = new ArrayList<Header>();
    for (String name : OWN) {
      String value = own.get(name);
      if (name.equals("Host")) {
        all.add(host());
      } else if (!replaced.contains(name)
          && (value == null ? FILLED_IN_LATER.contains(name) : !value.isEmpty())) {
        all.add(new Header(HeaderLine.of(name), value));
      }
    }
    typed.stream().filter(one -> !one.line().is("Host")).forEach(all::add);
    all.addAll(ofBody);
    var layout = new ArrayList<HeaderLine>();
    all.forEach(header -> layout.add(place(header, built)));
    built.layout = layout;
  }

  private Header host() {
    return typed.stream()
        .filter(one -> one.line().is("Host"))
        .findFirst()
        .orElse(new Header(HeaderLine.of("Host"), null));
  }

  /**
   * A header about the connection stays in the layout, where no edit reaches it. So does curl's
   * {@code Accept}, which says nothing about the request.
   */
  private HeaderLine place(Header header, RequestBuilder built) {
    HeaderLine line = header.line();
    String value = header.value();
    if (value == null) {
      return line;
    }
    if (RequestSpec.isAboutTheConnection(line.name())
        || (line.is("Accept") && !replaced.contains("Accept"))) {
      return new HeaderLine(line.name(), line.before(), value, line.after());
    }
    built.headerLine(line.name(), value);
    return line;
  }
}
