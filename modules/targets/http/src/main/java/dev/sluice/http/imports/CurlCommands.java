package dev.sluice.http.imports;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Escaping;
import dev.sluice.core.text.Names;
import dev.sluice.http.model.Auth;
import dev.sluice.http.model.Body;
import dev.sluice.http.model.Imported;
import dev.sluice.http.model.Template;
import dev.sluice.http.model.Urls;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Pasted curl commands. */
final class CurlCommands {
  private static final Map<Character, String> SHORT =
      Map.ofEntries(
          Map.entry('X', "request"),
          Map.entry('H', "header"),
          Map.entry('d', "data"),
          Map.entry('F', "form"),
          Map.entry('u', "user"),
          Map.entry('A', "user-agent"),
          Map.entry('e', "referer"),
          Map.entry('b', "cookie"),
          Map.entry('G', "get"),
          Map.entry('I', "head"),
          Map.entry('g', "globoff"),
          Map.entry('k', "insecure"),
          Map.entry('o', "output"),
          Map.entry('x', "proxy"),
          Map.entry('E', "cert"),
          Map.entry('T', "upload-file"),
          Map.entry('m', "max-time"),
          Map.entry('w', "write-out"),
          Map.entry('c', "cookie-jar"),
          Map.entry('D', "dump-header"),
          Map.entry('U', "proxy-user"),
          Map.entry('r', "range"),
          Map.entry('n', "netrc"));

  /** These change only what curl prints, or ask for what Sluice does anyway. */
  private static final String HARMLESS_SHORT = "sSvLifNOJq#46";

  private static final Set<String> SWITCHES = Set.of("get", "head", "globoff");
  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*)=(.*)");
  private static final Set<String> HARMLESS =
      Set.of(
          "silent",
          "show-error",
          "verbose",
          "location",
          "include",
          "fail",
          "fail-with-body",
          "disable",
          "no-keepalive",
          "no-buffer",
          "remote-name",
          "progress-bar",
          "no-progress-meter",
          "http1.1",
          "http2",
          "basic",
          "ipv4",
          "ipv6");
  private static final Set<String> LEFT_OUT =
      Set.of(
          "insecure",
          "digest",
          "ntlm",
          "negotiate",
          "anyauth",
          "netrc",
          "location-trusted",
          "http1.0",
          "http3",
          "tlsv1.2",
          "tlsv1.3",
          "ssl-no-revoke");
  private static final Set<String> LEFT_OUT_WITH_VALUE =
      Set.of(
          "output",
          "proxy",
          "proxy-user",
          "noproxy",
          "cert",
          "cert-type",
          "key",
          "cacert",
          "capath",
          "max-time",
          "connect-timeout",
          "write-out",
          "cookie-jar",
          "dump-header",
          "retry",
          "retry-delay",
          "max-redirs",
          "resolve",
          "connect-to",
          "aws-sigv4",
          "limit-rate");

  private final RequestBuilder built = new RequestBuilder();
  private final FileVariables variables;
  private final Deque<String> words;
  private final @Nullable String input;
  private boolean pathAsIs;
  private boolean globs = true;
  private @Nullable String upload;
  private boolean hasData;
  private final StringBuilder data = new StringBuilder();
  private final List<String> query = new ArrayList<>();
  private final List<String> left = new ArrayList<>();
  private final CurlHeaders headers = new CurlHeaders(left::add);
  private boolean hasParts;
  private @Nullable String method;
  private String impliedMethod = "GET";
  private boolean dataInQuery;
  private boolean json;

  private CurlCommands(List<String> words, @Nullable String input, FileVariables variables) {
    this.variables = variables;
    this.input = input;
    this.words = new ArrayDeque<>(words);
  }

  static Imported read(String text, String fileName) {
    var requests = new ArrayList<Imported.Entry>();
    var skipped = new ArrayList<String>();
    var variables = new FileVariables();
    String output = null;
    for (ShellWords.Command command : ShellWords.commands(text, fileName)) {
      List<String> words =
          command.words().stream().dropWhile(word -> word.matches("[$%>]|export")).toList();
      String place = fileName + ", line " + command.line();
      String input = command.input() == null && command.piped() ? output : command.input();
      output = output(words, input);
      Matcher assignment = ASSIGNMENT.matcher(words.size() == 1 ? words.getFirst() : "");
      if (assignment.matches()) {
        variables.set(
            assignment.group(1), Importer.at(place, () -> Template.of(assignment.group(2))));
      } else if (!words.isEmpty() && words.getFirst().matches("curl(\\.exe)?")) {
        var curl = new CurlCommands(words.subList(1, words.size()), input, variables);
        Imported.Entry entry = Importer.at(place, curl::request);
        requests.add(
            new Imported.Entry(
                entry.name(),
                null,
                entry.spec().map((_, _, template) -> variables.current(template))));
        curl.left.forEach(what -> skipped.add(entry.name() + ": " + what));
      } else if (!words.isEmpty() && words.getFirst().startsWith("-")) {
        throw SluiceException.badParams(
            place
                + ": it starts with an option, so the line before it needs a backslash at its end.");
      } else if (!words.isEmpty() && output == null) {
        skipped.add("line " + command.line() + ": a command other than curl");
      }
    }
    return new Imported(
        Imported.Format.CURL,
        new Imported.Group("curl", null, null, variables.defaults(), List.of(), requests),
        null,
        List.of(),
        skipped);
  }

  /** What a command writes into a pipe, where that is plain to see. */
  private static @Nullable String output(List<String> words, @Nullable String input) {
    if (words.equals(List.of("cat"))) {
      return input;
    }
    if (words.size() < 2 || !words.getFirst().equals("echo") || words.get(1).matches("-n?[eE]n?")) {
      return null;
    }
    boolean ended = !words.get(1).equals("-n");
    return String.join(" ", words.subList(ended ? 1 : 2, words.size())) + (ended ? "\n" : "");
  }

  private Imported.Entry request() {
    while (!words.isEmpty()) {
      String word = words.remove();
      if (word.matches("[12]?>.*")) {
        words.clear();
      } else if (word.startsWith("<")) {
        if (word.equals("<")) {
          words.poll();
        }
      } else if (word.startsWith("--")) {
        option(word.substring(2));
      } else if (word.startsWith("-") && word.length() > 1) {
        shortOptions(word);
      } else {
        url(word);
      }
    }
    if (built.url.isEmpty()) {
      throw SluiceException.badParams("the command has no URL.");
    }
    built.url = globs ? CurlUrls.withoutGlobs(built.url, left::add) : built.url;
    built.url = pathAsIs ? built.url : CurlUrls.withoutDotSegments(built.url);
    body();
    headers.writeTo(built);
    query.forEach(
        piece ->
            built.url =
                Urls.withQuery(built.url, variables.encoded(piece, "lower", CurlUrls::added)));
    built.method = requireNonNullElse(method, dataInQuery ? "GET" : impliedMethod);
    return new Imported.Entry(built.defaultName(), null, built.build());
  }

  private void body() {
    if (json) {
      headers.addUnlessTyped("Content-Type", "application/json");
      headers.addUnlessTyped("Accept", "application/json");
    }
    if (dataInQuery) {
      query.addFirst(data.toString());
    } else if (hasData) {
      built.body =
          headers.leaveDataAForm()
              ? variables.encoded(data.toString(), "raw", UnaryOperator.identity())
              : data.toString();
      headers.describeData();
    } else if (hasParts) {
      headers.describeParts();
    } else if (upload != null) {
      impliedMethod = "PUT";
      headers.describeUpload(!upload.equals("-"));
      built.url = upload.equals("-") ? built.url : CurlUrls.forUpload(built.url, upload);
      built.body = read(upload).orElse("");
    }
  }

  /** Standard input, where the command shows it. No file is ever opened. */
  private Optional<String> read(String file) {
    if (input == null || !List.of("-", "/dev/stdin").contains(file)) {
      left.add("the data from the file " + file);
      return Optional.empty();
    }
    return Optional.of(input);
  }

  private void url(String url) {
    if (!built.url.isEmpty()) {
      throw SluiceException.badParams(
          "the command has two URLs, or a value that lacks its quotes.");
    }
    built.url = url;
  }

  /** In {@code -sXPOST} the first option that takes a value takes the rest. */
  private void shortOptions(String word) {
    for (int i = 1; i < word.length(); i++) {
      String name = SHORT.get(word.charAt(i));
      if (name == null && HARMLESS_SHORT.indexOf(word.charAt(i)) < 0) {
        throw unknown("-" + word.charAt(i));
      }
      boolean takesValue = name != null && !LEFT_OUT.contains(name) && !SWITCHES.contains(name);
      if (takesValue && i + 1 < word.length()) {
        words.push(word.substring(i + 1));
      }
      if (name != null) {
        option(name);
      }
      if (takesValue) {
        return;
      }
    }
  }

  private void option(String name) {
    switch (name) {
      case "url" -> url(value(name));
      case "request" -> method = value(name);
      case "path-as-is" -> pathAsIs = true;
      case "get" -> dataInQuery = true;
      case "head" -> method = "HEAD";
      case "globoff" -> globs = false;
      case "upload-file" -> upload = value(name);
      case "header" -> headers.addTyped(value(name));
      case "compressed" -> headers.set("Accept-Encoding", "deflate, gzip, br, zstd");
      case "user-agent" -> headers.set("User-Agent", value(name));
      case "referer" -> headers.set("Referer", value(name).replaceFirst(";auto$", ""));
      case "range" -> headers.set("Range", "bytes=" + value(name));
      case "cookie" -> {
        String cookies = value(name);
        if (cookies.contains("=")) {
          headers.addCookies(cookies);
        } else {
          left.add("the cookie file");
        }
      }
      case "oauth2-bearer" -> built.auth = Auth.of(Auth.Type.BEARER, "token", value(name));
      case "user" -> {
        String[] user = value(name).split(":", 2);
        built.auth =
            Auth.of(
                Auth.Type.BASIC,
                "username",
                user[0],
                "password",
                user.length > 1 ? user[1] : "{{password}}");
      }
      case "data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json" ->
          data(name, value(name));
      case "url-query" -> {
        String field = value(name);
        query.add(field.startsWith("+") ? field.substring(1) : urlEncoded(field));
      }
      case "form", "form-string" -> part(value(name), name.equals("form"));
      default -> {
        if (LEFT_OUT_WITH_VALUE.contains(name)) {
          var _ = value(name);
        } else if (!LEFT_OUT.contains(name) && !HARMLESS.contains(name)) {
          throw unknown("--" + name.split("=", 2)[0]);
        }
        if (!HARMLESS.contains(name)) {
          left.add("the option --" + name);
        }
      }
    }
  }

  private void data(String option, String value) {
    hasData = true;
    impliedMethod = "POST";
    json |= option.equals("json");
    boolean encodes = option.equals("data-urlencode");
    boolean fromFile =
        encodes
            ? value.matches("(?s)[^=]*@[^=]*")
            : value.startsWith("@") && !option.equals("data-raw");
    String text = value;
    if (fromFile) {
      String content = read(value.substring(value.indexOf('@') + 1)).orElse(null);
      if (content == null) {
        return;
      }
      text =
          switch (option) {
            case "data-urlencode" -> value.substring(0, value.indexOf('@')) + "=" + content;
            case "data", "data-ascii" -> content.replace("\n", "");
            default -> content;
          };
    }
    data.append(data.isEmpty() || option.equals("json") ? "" : "&")
        .append(encodes ? urlEncoded(text) : text);
  }

  private String urlEncoded(String field) {
    int equals = field.indexOf('=');
    return (equals > 0 ? field.substring(0, equals + 1) : "")
        + variables.encoded(
            field.substring(equals + 1), "encoded", text -> Escaping.url(text).replace("%20", "+"));
  }

  private void part(String field, boolean interpreted) {
    impliedMethod = "POST";
    hasParts = true;
    String[] pair = field.split("=", 2);
    if (pair.length < 2) {
      throw SluiceException.badParams("a form field needs the form name=value.");
    }
    if (interpreted && pair[1].matches("(?s)[@<].*")) {
      left.add("the file in the field " + pair[0]);
    } else {
      built.parts.add(
          interpreted
              ? CurlParts.read(pair[0], pair[1], left::add)
              : new Body.Part(pair[0], Template.of(pair[1]), null, null, null));
    }
  }

  private String value(String option) {
    if (words.isEmpty()) {
      throw SluiceException.badParams("--" + option + " needs a value.");
    }
    return words.remove();
  }

  private static SluiceException unknown(String option) {
    return SluiceException.badParams(
        "the option " + Names.abbreviate(option) + " is not known. Take it out.");
  }
}
