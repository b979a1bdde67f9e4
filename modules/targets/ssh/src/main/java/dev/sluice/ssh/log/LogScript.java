package dev.sluice.ssh.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Shell;
import dev.sluice.core.text.TextFiles;
import dev.sluice.ssh.model.LogQuery;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Runs the functions of {@code functions.sh} on one host, for one query. Every value that it is
 * given stays one quoted word.
 */
final class LogScript {
  private static final String MARK = "sluice-log\n";
  private static final Lazy<String> PROGRAMS =
      new Lazy<>(
          () ->
              awk("formats", "fields", "levels", "times", "boundaries")
                  + Stream.of("entries", "journal", "seek", "choose", "ends")
                      .map(name -> awk(name, name))
                      .collect(joining())
                  + resource("functions.sh"));

  private final LogHost host;
  private final String settings;

  /** The files at one moment of the host's clock, which is in seconds. */
  record Listing(
      long now, ZoneOffset offset, String zone, List<LogFile> files, List<String> problems) {}

  /**
   * @param undated how many matches were left out of a time range for having no time
   * @param unlevelled how many entries were left out of a level for having none
   * @param progress how far the input was read
   */
  record Report(
      long matches, long undated, long unlevelled, String progress, List<String> problems) {}

  /** {@code keep} is how many of the latest matches of each file are wanted, or 0 for all. */
  LogScript(LogHost host, LogQuery query, int context, int keep) {
    this.host = host;
    var pattern = new GrepPattern(requireNonNullElse(query.pattern(), ""));
    String selection =
        "-v keep="
            + keep
            + " -v least="
            + (query.level() == null
                ? 0
                : List.of(LogQuery.Level.values()).indexOf(query.level()) + 1)
            + (query.since() == null ? "" : " -v since=" + query.since().toEpochMilli())
            + (query.until() == null ? "" : " -v until=" + query.until().toEpochMilli());
    var filter = LineFilter.of(query, pattern);
    // An entry's text follows \037, and a line that starts with \035 reports progress.
    String entryPattern =
        "^\035|\037" + (pattern.expression().isEmpty() ? "" : ".*(" + pattern.expression() + ")");
    settings =
        assign("entry_pattern", entryPattern)
            + assign("line_filter", filter.expression())
            + "flags=%s line_flags=%s context=%s selection='%s'\n"
                .formatted(pattern.flags(), filter.flags(), context, selection);
  }

  /**
   * Sets a variable to bytes, by way of a format for printf with nothing in it that a shell reads.
   */
  private static String assign(String variable, String bytes) {
    var format = new StringBuilder();
    for (int i = 0; i < bytes.length(); i++) {
      char c = bytes.charAt(i);
      if (c < 128 && Character.isLetter(c)) {
        format.append(c);
      } else {
        format.append('\\').append(c >> 6).append(c >> 3 & 7).append(c & 7);
      }
    }
    return variable + (bytes.isEmpty() ? "=\n" : "=$(printf '" + format + "')\n");
  }

  static String call(Object... words) {
    return Stream.of(words).map(word -> Shell.quote(word.toString())).collect(joining(" "));
  }

  Listing list(String glob, boolean withRotated) {
    var files = new LinkedHashMap<String, LogFile>();
    var clock = new ArrayList<String>();
    List<String> problems =
        run(
            call("list", glob, withRotated ? "yes" : ""),
            (tag, rest) -> {
              switch (tag) {
                case 'N' -> clock.addAll(List.of(rest.split(" ", 3)));
                case 'F' -> {
                  LogFile file = LogFile.parse(rest);
                  host.requireReadable(file.path());
                  host.requireReadable(file.realPath());
                  files.merge(
                      file.realPath(), file, (known, again) -> again.live() ? known : again);
                }
                case 'X' ->
                    throw new SluiceException(
                        ErrorCode.TOO_LARGE,
                        "'"
                            + glob
                            + "' names "
                            + rest
                            + " files, and one call reads at most 1000.");
                default -> {}
              }
            });
    return new Listing(
        Long.parseLong(clock.get(0)),
        ZoneOffset.of(clock.get(1)),
        clock.get(2),
        List.copyOf(files.values()),
        problems);
  }

  /** Runs a call for each source in turn, in one script. */
  Report read(SequencedMap<String, String> callsBySource, Consumer<LogEntry> entries) {
    var reader = new EntryReader(host.name(), entries);
    List<String> problems =
        run(
            callsBySource.entrySet().stream()
                .map(each -> call("printf", "S\\t%s\\n", each.getKey()) + "\n" + each.getValue())
                .collect(joining("\n")),
            reader::accept);
    return reader.finish(problems);
  }

  Report read(String source, String call, Consumer<LogEntry> entries) {
    return read(new LinkedHashMap<>(Map.of(source, call)), entries);
  }

  private List<String> run(String calls, BiConsumer<Character, String> tagged) {
    // The script is the shell's input, which none of its commands may read.
    String errors =
        host.run(
            "{\n" + settings + PROGRAMS.get() + calls + "\n} </dev/null\n",
            line -> {
              if (line.length() > 1 && line.charAt(1) == '\t') {
                tagged.accept(line.charAt(0), line.substring(2));
              }
            });
    if (!errors.contains(MARK)) {
      throw new SluiceException(
          ErrorCode.QUERY_ERROR,
          "'"
              + host.name()
              + "' did not run the search, which needs a POSIX shell: "
              + errors.strip());
    }
    return errors
        .substring(errors.indexOf(MARK) + MARK.length())
        .lines()
        .filter(line -> !line.isBlank())
        .map(String::strip)
        .distinct()
        .limit(10)
        .toList();
  }

  private static String awk(String program, String... files) {
    return program
        + "_awk="
        + Shell.quote(Stream.of(files).map(file -> resource(file + ".awk")).collect(joining()))
        + "\n";
  }

  private static String resource(String name) {
    return TextFiles.read(requireNonNull(LogScript.class.getResourceAsStream(name)), name);
  }
}
