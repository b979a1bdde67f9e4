package dev.sluice.shell.repl;

import dev.sluice.core.text.Names;
import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.core.tool.ToolSpec;
import dev.sluice.shell.line.CommandLine;
import dev.sluice.shell.line.Flags;
import dev.sluice.shell.line.NextWords;
import dev.sluice.shell.line.ShortForms;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/**
 * Colours a line as it is typed. A command or flag that does not exist is red before Enter is
 * pressed.
 */
final class LineHighlighter extends DefaultHighlighter {
  private static final int MAX_LENGTH = 20_000;
  private static final Pattern WORD =
      Pattern.compile(
          "(?s)#[^\n]*+|\n|(?:'[^']*+'?|\"(?:\\\\.|[^\"\\\\]++)*+\"?|\\\\.?|[^\\s'\"\\\\]++)++");
  private static final Pattern SQL_KEYWORD =
      Pattern.compile(
          "(?i)\\b(?:select|from|where|and|or|not|in|is|null|as|on|join|left|right|inner|outer|cross|group|order|by|having|limit|offset|"
              + "distinct|union|all|with|case|when|then|else|end|insert|into|values|update|set|delete|returning|create|alter|drop|truncate|table|index|"
              + "view|explain|analyze|asc|desc|like|between|exists|over|partition|using)\\b");
  private static final AttributedStyle PLAIN = AttributedStyle.DEFAULT;
  private static final AttributedStyle WRONG = PLAIN.foreground(AttributedStyle.RED);
  private static final AttributedStyle FLAG = PLAIN.foreground(AttributedStyle.CYAN);
  private static final AttributedStyle QUOTED = PLAIN.foreground(AttributedStyle.GREEN);
  private static final AttributedStyle KEYWORD =
      AttributedStyle.BOLD.foreground(AttributedStyle.MAGENTA);

  private final ToolCatalog tools;
  private final BooleanSupplier typingSql;

  LineHighlighter(ToolCatalog tools, BooleanSupplier typingSql) {
    this.tools = tools;
    this.typingSql = typingSql;
  }

  @Override
  public AttributedString highlight(LineReader reader, String buffer) {
    AttributedString standard = super.highlight(reader, buffer);
    // JLine's own marks show a search, a selection and control characters.
    boolean marked =
        reader.getSearchTerm() != null
            || reader.getRegionActive() != LineReader.RegionType.NONE
            || standard.length() != buffer.length();
    if (marked || buffer.length() > MAX_LENGTH) {
      return standard;
    }
    return typingSql.getAsBoolean() ? sql(buffer, PLAIN) : command(buffer);
  }

  private AttributedString command(String buffer) {
    var painted = new AttributedStringBuilder();
    var before = new ArrayList<String>();
    Matcher words = WORD.matcher(buffer);
    while (words.find()) {
      String word = words.group();
      painted.append(buffer.substring(painted.length(), words.start()));
      if (word.startsWith("'") || word.startsWith("\"")) {
        painted.append(
            before.contains("db") || before.contains("--sql")
                ? sql(word, QUOTED)
                : new AttributedString(word, QUOTED));
      } else {
        painted.append(word, style(word, before, words.end() == buffer.length()));
      }
      if (word.equals("\n")) {
        before.clear();
      } else if (!before.isEmpty()
          || !(word.equals("preview") || word.equals("watch") || word.equals("sluice"))) {
        before.add(word);
      }
    }
    return painted.append(buffer.substring(painted.length())).toAttributedString();
  }

  private AttributedStyle style(String word, List<String> before, boolean unfinished) {
    if (word.startsWith("#")) {
      return PLAIN.faint();
    }
    if (before.isEmpty()) {
      var first = new ArrayList<>(List.of("call", "preview", "sluice", "use", "watch"));
      first.addAll(tools.areas());
      first.addAll(ShellCommand.names());
      return word.matches("\n|[\\d.]+") || ShellCommand.named(word).isPresent()
          ? AttributedStyle.BOLD
          : judged(word, first, unfinished, AttributedStyle.BOLD);
    }
    List<String> verbs = NextWords.verbs(tools, before.getFirst());
    if (before.size() == 1 && !verbs.isEmpty()) {
      return ShortForms.tool(tools, before.getFirst(), word).isPresent()
          ? AttributedStyle.BOLD
          : judged(word.replace('_', '-'), verbs, unfinished, AttributedStyle.BOLD);
    }
    if (!Flags.isFlag(word)) {
      return PLAIN;
    }
    Optional<ToolSpec> tool =
        before.size() < 2
            ? Optional.empty()
            : ShortForms.tool(tools, before.getFirst(), before.get(1));
    return tool.map(
            known ->
                Stream.concat(
                        CommandLine.flagsOf(known).keySet().stream()
                            .flatMap(flag -> Stream.of(flag, flag + "-file")),
                        CommandLine.FRONT_FLAGS.stream())
                    .toList())
        .map(flags -> judged(Names.separated(word.split("=", 2)[0], '-'), flags, unfinished, FLAG))
        .orElse(FLAG);
  }

  private static AttributedStyle judged(
      String word, List<String> valid, boolean unfinished, AttributedStyle right) {
    if (valid.contains(word)) {
      return right;
    }
    return unfinished && valid.stream().anyMatch(candidate -> candidate.startsWith(word))
        ? PLAIN
        : WRONG;
  }

  private static AttributedString sql(String text, AttributedStyle base) {
    return new AttributedString(text, base).styleMatches(SQL_KEYWORD, KEYWORD);
  }
}
