package dev.sluice.ssh.classify;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a line into simple commands. It knows the part of the language on which sh, bash and zsh
 * agree, and gives up on the rest.
 */
final class ShellParser implements WordReader.Expansions {
  private static final int MAX_DEPTH = 20;
  private static final Pattern REDIRECTION =
      Pattern.compile("(\\d*)(<<<|<<-|<<|<>|<&|<|&>>|&>|>>|>&|>\\||>)");
  private static final Pattern OPERATOR = Pattern.compile("[<>&|;(\n]");

  /**
   * Keywords only decide whether a command runs. They are skipped, since every command is judged.
   */
  private static final Set<String> KEYWORDS =
      Set.of("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}");

  private static final Set<String> GROUP_ENDS = Set.of("fi", "done", "}");

  private final String line;
  private final List<ShellLine.Command> commands = new ArrayList<>();
  private final List<Integer> programStarts = new ArrayList<>();
  private final List<Word> readFiles = new ArrayList<>();
  private final List<Word> writtenFiles = new ArrayList<>();
  private final Set<String> variables = new LinkedHashSet<>();
  private final Loops loops = new Loops();
  private boolean filters;
  private boolean background;
  private int depth;

  private ShellParser(String line) {
    this.line = line;
  }

  static ShellLine parse(String source) {
    var parser = new ShellParser(source);
    parser.new CommandList(source, 0).read(false);
    return new ShellLine(
        parser.commands,
        parser.programStarts,
        parser.readFiles,
        parser.writtenFiles,
        parser.variables,
        parser.loops.variables(),
        parser.filters,
        parser.background);
  }

  @Override
  public List<Word> variable(String name) {
    Optional<List<Word>> values = loops.valuesOf(name);
    if (values.isEmpty()) {
      variables.add(name);
    }
    return values.orElse(List.of());
  }

  @Override
  public Substitution substitution(String source, int from) {
    filters = true;
    int before = commands.size();
    int end = nested(source, from);
    boolean oneCommand =
        commands.size() == before + 1
            && !OPERATOR.matcher(source.substring(from, end - 1).strip()).find();
    return new Substitution(
        end, oneCommand ? KnownOutputs.of(commands.getLast().words()) : List.of());
  }

  private int nested(String source, int from) {
    if (++depth > MAX_DEPTH) {
      throw new ShellLine.NotUnderstood("more than " + MAX_DEPTH + " levels of nesting");
    }
    int end = new CommandList(source, from).read(true);
    depth--;
    return end;
  }

  private record Document(Word delimiter, boolean stripsTabs) {}

  /** The commands up to the end of the text, or up to a closing parenthesis. */
  private final class CommandList {
    private final String source;
    private final List<Document> awaited = new ArrayList<>();
    private final int outerLoops = loops.depth();
    private List<Word> words = new ArrayList<>();

    /** The index of the command that pipes all its output into the one being read, or -1. */
    private int piping = -1;

    private int programStart = -1;
    private boolean awaitsDo;
    private boolean redirected;
    private boolean outputRedirected;
    private boolean wordsEnded;
    private int at;

    CommandList(String source, int from) {
      this.source = source;
      at = from;
    }

    int read(boolean parenthesized) {
      while (skipBlanks()) {
        char c = source.charAt(at);
        Matcher redirection = REDIRECTION.matcher(source).region(at, source.length());
        if (c == '#') {
          at = lineEnd();
        } else if (c == ')') {
          require(parenthesized, "a ) that closes nothing");
          endList();
          return at + 1;
        } else if (c == '(') {
          require(
              words.isEmpty()
                  && !redirected
                  && awaited.isEmpty()
                  && !source.startsWith("(", at + 1)
                  && !source.startsWith("\\", at + 1),
              "a function, an array or arithmetic");
          require(!awaitsDo, "a loop without 'do'");
          at = nested(source, at + 1);
          piping = -1;
          wordsEnded = true;
        } else if (source.startsWith("<(", at)) {
          at = substitution(source, at + 2).end();
          require(
              at == source.length() || " \t\n;|)".indexOf(source.charAt(at)) >= 0,
              "text joined to <(…)");
          add(Word.literal("/dev/stdin"));
        } else if (redirection.lookingAt()) {
          redirect(redirection);
        } else if (";&|\n".indexOf(c) >= 0) {
          separator(c);
        } else {
          int start = at;
          add(word());
          if (programStart < 0
              && !words.isEmpty()
              && !CommandClassifier.ASSIGNMENT.matcher(words.getLast().text()).matches()) {
            programStart = start;
          }
        }
      }
      require(!parenthesized, "a ( that is not closed");
      endList();
      return at;
    }

    private void endList() {
      endCommand();
      require(loops.depth() == outerLoops, "a loop that is not closed");
    }

    private void add(Word word) {
      require(!awaitsDo || (word.is("do") && !redirected), "a loop without 'do'");
      awaitsDo = false;
      if (!words.isEmpty() || redirected || word.quoted() || !KEYWORDS.contains(word.text())) {
        require(!wordsEnded, word.shown() + " where a command has ended");
        words.add(word);
      } else {
        keyword(word.text());
      }
    }

    private void keyword(String keyword) {
      wordsEnded = GROUP_ENDS.contains(keyword);
      piping = -1;
      if (keyword.equals("while") || keyword.equals("until")) {
        loops.openWhile();
      } else if (keyword.equals("done")) {
        require(loops.depth() > outerLoops, "a 'done' that closes nothing");
        loops.close();
      }
    }

    private void separator(char c) {
      boolean doubled = (c == '&' || c == '|') && source.startsWith(String.valueOf(c), at + 1);
      boolean pipesAll = c == '|' && !doubled && !outputRedirected;
      if (c == '|' && doubled) {
        programStart = -1;
      }
      piping = endCommand() && pipesAll ? commands.size() - 1 : -1;
      filters |= c == '|' && !doubled;
      background |= c == '&' && !doubled;
      at += doubled || source.startsWith("|&", at) ? 2 : 1;
      if (c == '\n') {
        awaited.forEach(this::skipDocument);
        awaited.clear();
      }
    }

    /** Tells whether there was a simple command to end. */
    private boolean endCommand() {
      // zsh would run cat or a pager.
      require(!redirected || wordsEnded || !words.isEmpty(), "a redirection with no command");
      boolean simple = !words.isEmpty() && !words.getFirst().is("for");
      if (simple) {
        if (piping >= 0) {
          commands.set(piping, commands.get(piping).pipedInto(words));
        }
        commands.add(new ShellLine.Command(words, List.of(), loops.depth() > outerLoops));
        if (programStart >= 0 && source.equals(line)) {
          programStarts.add(programStart);
        }
      } else if (!words.isEmpty()) {
        require(awaited.isEmpty(), "a loop that starts before a here-document's text");
        loops.openFor(words);
        awaitsDo = true;
      }
      words = new ArrayList<>();
      programStart = -1;
      redirected = false;
      outputRedirected = false;
      wordsEnded = false;
      return simple;
    }

    private void redirect(Matcher redirection) {
      String operator = redirection.group(2);
      require(
          redirection.group(1).length() < (operator.startsWith("&") ? 1 : 2),
          "the redirection '" + redirection.group() + "'");
      at = redirection.end();
      skipBlanks();
      Word target = word();
      require(
          (target.quoted() || !target.text().isEmpty())
              && (target.quoted() || !target.text().startsWith("#")),
          "a redirection with no target");
      boolean descriptor = operator.endsWith("&") && target.text().matches("\\d|-");
      switch (operator) {
        case "<<", "<<-" -> {
          require(
              depth == 0 && target.text().matches("[\\w.-]+"),
              "a nested here-document, or one with an odd delimiter");
          awaited.add(new Document(target, operator.equals("<<-")));
        }
        case "<<<" -> {}
        case "<" -> readFiles.add(target);
        default -> {
          if (!descriptor) {
            writtenFiles.add(target);
          }
        }
      }
      redirected = true;
      outputRedirected |= !redirection.group(1).equals("2");
      // For dash, &> ends the command, and any words after it are another one.
      wordsEnded |= operator.startsWith("&");
    }

    private void skipDocument(Document document) {
      int start = at;
      int end = source.length();
      while (at < source.length() && end == source.length()) {
        String line = source.substring(at, lineEnd());
        if ((document.stripsTabs() ? line.replaceFirst("^\t+", "") : line)
            .equals(document.delimiter().text())) {
          end = at;
        }
        at = Math.min(source.length(), lineEnd() + 1);
      }
      if (!document.delimiter().quoted()) {
        String body = source.substring(start, end);
        require(!body.contains("\\\n"), "a joined line in a here-document");
        new WordReader(body, 0, ShellParser.this).document();
      }
    }

    private Word word() {
      var reader = new WordReader(source, at, ShellParser.this);
      Word word = reader.word();
      require(
          word.quoted()
              || !word.text().matches("\\d+")
              || !(source.startsWith("<", reader.end()) || source.startsWith(">", reader.end()))
              || source.startsWith(word.text(), at),
          "a joined line before a redirection");
      at = reader.end();
      return word;
    }

    /** Tells whether any text is left after the blanks. */
    private boolean skipBlanks() {
      while (at < source.length()
          && (source.charAt(at) == ' '
              || source.charAt(at) == '\t'
              || source.startsWith("\\\n", at))) {
        at += source.charAt(at) == '\\' ? 2 : 1;
      }
      return at < source.length();
    }

    private int lineEnd() {
      int end = source.indexOf('\n', at);
      return end < 0 ? source.length() : end;
    }
  }

  private static void require(boolean understood, String what) {
    if (!understood) {
      throw new ShellLine.NotUnderstood(what);
    }
  }
}
