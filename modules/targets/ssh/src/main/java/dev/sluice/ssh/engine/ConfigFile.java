package dev.sluice.ssh.engine;

import dev.sluice.core.SluiceException;
import dev.sluice.core.text.TextFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Reads an OpenSSH client configuration into lines, with the files that it includes. */
final class ConfigFile {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_FILES = 10_000;
  private static final Pattern SETTING =
      Pattern.compile("(?s)([A-Za-z0-9]+)(?:\\s*=\\s*|\\s+)(.*)");

  /**
   * @param keyword in lower case
   * @param included the lines of each file that an Include names
   */
  record Line(String keyword, List<String> values, List<List<Line>> included) {}

  private final LocalUser user;
  private final Path includeFolder;
  private int files;

  private ConfigFile(LocalUser user, Path includeFolder) {
    this.user = user;
    this.includeFolder = includeFolder;
  }

  /** A relative Include starts in {@code includeFolder}. */
  static List<Line> read(Path file, Path includeFolder, LocalUser user) {
    return new ConfigFile(user, includeFolder).read(file, 0);
  }

  private List<Line> read(Path file, int depth) {
    if (depth > MAX_DEPTH || ++files > MAX_FILES) {
      throw SluiceException.badParams(file + " is included without end.");
    }
    var lines = new ArrayList<Line>();
    int number = 0;
    for (String text : TextFiles.read(file).lines().map(String::strip).toList()) {
      String place = "Line " + ++number + " of " + file;
      if (text.isEmpty() || text.startsWith("#")) {
        continue;
      }
      Matcher setting = SETTING.matcher(text);
      List<String> values = setting.matches() ? values(setting.group(2), place) : List.of();
      if (values.isEmpty()) {
        throw SluiceException.badParams(place + " is not a keyword with a value.");
      }
      String keyword = setting.group(1).toLowerCase(Locale.ROOT);
      Stream<Path> included =
          keyword.equals("include") ? values.stream().flatMap(this::matching) : Stream.empty();
      lines.add(new Line(keyword, values, included.map(each -> read(each, depth + 1)).toList()));
    }
    return lines;
  }

  /** Words with quotes and escapes removed, up to any comment. */
  static List<String> values(String text, String place) {
    var values = new ArrayList<String>();
    int at = 0;
    while (at < text.length() && text.charAt(at) != '#') {
      var value = new StringBuilder();
      char quote = 0;
      for (; at < text.length() && (quote != 0 || !Character.isWhitespace(text.charAt(at))); at++) {
        char c = text.charAt(at);
        if (c == '\\'
            && at + 1 < text.length()
            && (quote == 0 ? "\\\"' " : "\\\"'").indexOf(text.charAt(at + 1)) >= 0) {
          value.append(text.charAt(++at));
        } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
          quote = quote == 0 ? c : 0;
        } else {
          value.append(c);
        }
      }
      if (quote != 0) {
        throw SluiceException.badParams(place + " has a quote that is not closed.");
      }
      values.add(value.toString());
      while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
        at++;
      }
    }
    return values;
  }

  /** The files that a glob names, in order. */
  private Stream<Path> matching(String glob) {
    Path pattern = includeFolder.resolve(user.resolve(glob)).toAbsolutePath();
    Stream<Path> found = Stream.of(pattern.getRoot());
    for (Path name : pattern) {
      found = found.flatMap(folder -> children(folder, name.toString()));
    }
    return found.filter(Files::isRegularFile);
  }

  private static Stream<Path> children(Path folder, String glob) {
    if (!glob.matches(".*[*?\\[].*") || !Files.isDirectory(folder)) {
      return Stream.of(folder.resolve(glob));
    }
    var children = new TreeSet<Path>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      entries.forEach(children::add);
    } catch (IOException e) {
      throw SluiceException.io("list " + folder, e);
    } catch (PatternSyntaxException e) {
      throw SluiceException.badParams("'" + glob + "' in an Include is not a valid pattern.");
    }
    return children.stream()
        .filter(
            child -> glob.startsWith(".") || !String.valueOf(child.getFileName()).startsWith("."));
  }
}
