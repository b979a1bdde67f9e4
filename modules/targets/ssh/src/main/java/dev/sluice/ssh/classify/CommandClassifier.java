package dev.sluice.ssh.classify;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.text.Names;
import dev.sluice.core.text.Shell;
import dev.sluice.ssh.classify.NamedFile.Access;
import dev.sluice.ssh.model.AllowedRead;
import dev.sluice.ssh.model.RemoteCommand;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a remote command its effect: that of the gravest thing in it. What it cannot follow is
 * risky.
 */
public final class CommandClassifier {
  private static final int MAX_WRAPPERS = 10;
  private static final int MAX_WORDS = 200_000;

  /** What find puts in place of {}: paths that may be any file, but never look like a flag. */
  private static final Word FOUND_PATHS = new Word("./**/{}", false, true, Word.Certainty.EXACT);

  private static final String OTHER_WAYS =
      "ssh_exec runs other commands under the workspace's policy, and the operator can add a read with ssh_allow_read.";
  static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*)\\+?=(.*)");
  private static final Pattern HARMLESS_SETTING =
      Pattern.compile("LANG|LC_[A-Z]+|TZ|COLUMNS|LINES|NO_COLOR|SYSTEMD_COLORS");
  private static final Pattern HARMLESS_VALUE =
      Pattern.compile("[\\w+:@-][\\w.+:@-]*(/\\w[\\w+-]*)*|");
  private static final Pattern STEERS_PROGRAMS =
      Pattern.compile(
          "(?i).*(PATH|PAGER|EDITOR|OPTS|OPTIONS|CONFIG|PROXY)|(LD|DYLD|GIT|BASH|SSH|LESS|PERL|PYTHON).*|ENV|IFS|HOME|SHELL|VISUAL|PS4|ZDOTDIR");
  private static final Pattern PUBLIC_VARIABLE =
      Pattern.compile("HOME|USER|LOGNAME|PWD|PATH|SHELL|HOSTNAME|LANG|TZ|UID|[?$!0]");
  static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "zsh", "ksh");

  /** A command's effect as far as its text shows, and the files that it names. */
  public record Reading(Classification classification, List<NamedFile> files) {}

  /**
   * Where a command stands.
   *
   * @param depth how many wrappers are around it
   * @param outermost the command as the shell runs it, with those wrappers
   */
  private record Context(int depth, Access access, ShellLine.Command outermost) {
    Context wrapped(Access inner) {
      return new Context(depth + 1, inner, outermost);
    }
  }

  private final ProgramRules programRules;
  private final FileUses files = new FileUses();
  private final Set<String> loopVariables = new HashSet<>();
  private Classification gravest = Classification.READ;
  private boolean privileged;
  private long wordsJudged;

  private CommandClassifier(List<AllowedRead> additions) {
    programRules = new ProgramRules(additions);
  }

  public static Classification classify(
      RemoteCommand command, List<AllowedRead> additions, RemotePaths paths) {
    return read(command, additions, paths).classification();
  }

  public static Reading read(
      RemoteCommand command, List<AllowedRead> additions, RemotePaths paths) {
    var classifier = new CommandClassifier(additions);
    try {
      command.env().forEach(classifier::setting);
      classifier.line(command.text(), 0, Access.DIRECT);
    } catch (ShellLine.NotUnderstood e) {
      classifier.note(
          Classification.risky("it holds " + e.getMessage() + ", which Sluice does not follow")
              .withHint("Use plain commands, pipes, && and quotes. " + OTHER_WAYS));
    }
    Classification found =
        classifier.gravest.orGraver(classifier.files.classify(paths, command.cwd()));
    return new Reading(
        classifier.privileged && found.effect() == Effect.WRITE
            ? new Classification(Effect.RISKY, found.reason() + " as another user", found.hint())
            : found,
        classifier.files.named());
  }

  private void line(String text, int depth, Access access) {
    ShellLine line = ShellParser.parse(text);
    if (line.filters()) {
      files.pipe();
    }
    loopVariables.addAll(line.loopVariables());
    files.add(line.readFiles(), NamedFile.Use.FILTERED, access);
    files.add(line.writtenFiles(), NamedFile.Use.WRITTEN, access);
    line.commands().forEach(each -> command(each.words(), new Context(depth, access, each)));
    line.variables().stream()
        .filter(PUBLIC_VARIABLE.asMatchPredicate().negate())
        .forEach(
            name ->
                note(
                    Classification.write(
                            "it expands '$"
                                + name
                                + "' from the environment, which may hold secrets")
                        .withHint(
                            "Write the value out, or put a $ that is text in single quotes.")));
    if (line.background()) {
      note(
          Classification.write("it leaves a process running with '&'")
              .withHint("Leave out the &, or use ssh_start_job."));
    }
  }

  private void command(List<Word> all, Context context) {
    if (context.depth() > MAX_WRAPPERS) {
      throw new ShellLine.NotUnderstood(
          "more than " + MAX_WRAPPERS + " commands inside one another");
    }
    List<Word> words = all.stream().dropWhile(this::isSetting).toList();
    if (words.isEmpty()) {
      return;
    }
    Word first = words.getFirst();
    if (!first.isExact()) {
      note(
          Classification.risky("it runs " + first.shown() + ", which is known only when it runs")
              .withHint("Write the program's name out."));
      return;
    }
    String program = ProgramRules.nameOf(first);
    for (List<Word> arguments : Word.outcomesOf(words.subList(1, words.size()))) {
      wordsJudged += arguments.size() + 1;
      if (wordsJudged > MAX_WORDS) {
        throw new ShellLine.NotUnderstood("loops that give more than " + MAX_WORDS + " words");
      }
      if (SHELLS.contains(program) && startsWithScript(arguments)) {
        line(arguments.get(1).text(), context.depth() + 1, context.access().inside());
      } else {
        program(
            program,
            program.equals("find") ? withoutActions(arguments, context) : arguments,
            context);
      }
    }
  }

  private static boolean startsWithScript(List<Word> arguments) {
    return arguments.size() > 1
        && arguments.getFirst().matches("-[eul]*c[eul]*")
        && arguments.get(1).isExact()
        && !arguments.get(1).text().matches("(?s)[-+].*");
  }

  /** The first rule that fits decides. Reads come before writes. */
  private void program(String program, List<Word> words, Context context) {
    List<Rule> rules = programRules.of(program);
    Rule global =
        rules.stream().filter(rule -> rule.role() == Rule.Role.GLOBAL).findFirst().orElse(null);
    Classification refusal =
        Classification.risky(
                "it runs '" + Names.abbreviate(program) + "', which is not known to be harmless")
            .withHint(
                "Reads include cat, tail, grep, ls, find, ps, df, ss, journalctl, systemctl status, docker logs and kubectl get. "
                    + OTHER_WAYS);
    int nearest = -1;
    for (Rule rule :
        rules.stream()
            .filter(rule -> rule.role() != Rule.Role.GLOBAL)
            .sorted(comparing(Rule::role))
            .toList()) {
      try {
        if (!rule.isInert()) {
          apply(program, rule, new Arguments(program, rule, global, words), context);
        }
        if (rule.role() == Rule.Role.WRITE) {
          Stream<String> subcommands =
              words.stream()
                  .map(Word::text)
                  .filter(
                      word ->
                          rule.subcommands().stream().anyMatch(choices -> choices.contains(word)));
          String name = Stream.concat(Stream.of(program), subcommands).collect(joining(" "));
          note(Classification.write("it runs '" + name + "'").withHint(OTHER_WAYS));
        }
        return;
      } catch (Arguments.Mismatch mismatch) {
        int nearness = mismatch.fitted * 2 + (mismatch.sameSubcommand ? 1 : 0);
        if (nearness > nearest) {
          nearest = nearness;
          refusal =
              Classification.risky("it " + mismatch.getMessage())
                  .withHint(
                      permitted(program, rules, mismatch.sameSubcommand ? rule : null)
                          + OTHER_WAYS);
        }
      }
    }
    note(refusal);
  }

  private void apply(String program, Rule rule, Arguments arguments, Context context) {
    if (rule.jqFilter() != null && !isJq(context.outermost().pipedInto(), rule.jqFilter())) {
      throw arguments.mismatch(
          "shows all that "
              + program
              + " knows, environments too; pick a field such as the state or status, with a format or with jq");
    }
    if (rule.operands().equals("folder")
        && context.outermost().repeats()
        && arguments.operands().stream().anyMatch(folder -> !folder.matches("[/~].*"))) {
      throw arguments.mismatch(
          "repeats a cd to a relative path; put it in a subshell, or give the whole path");
    }
    if (rule.role() == Rule.Role.WRAP) {
      wrapper(program, rule, arguments, context);
    } else {
      new Operands(program, rule, arguments, files, context.access()).check();
    }
  }

  private static boolean isJq(List<Word> command, String filter) {
    return command.size() > 1
        && command.stream().allMatch(Word::isExact)
        && command.getFirst().text().equals("jq")
        && command.subList(1, command.size() - 1).stream()
            .allMatch(flag -> flag.matches("-[cMrS]+"))
        && command.getLast().matches(filter);
  }

  private void wrapper(String program, Rule rule, Arguments arguments, Context context) {
    List<Word> operands = arguments.operands();
    int own = Integer.parseInt(rule.operands());
    List<Word> inner = operands.stream().skip(own).toList();
    if (program.equals("kubectl")) {
      // Without the --, kubectl would take the inner command's flags for its own.
      inner =
          inner.isEmpty() || !inner.getFirst().text().equals("--")
              ? List.of()
              : inner.subList(1, inner.size());
    }
    if (inner.stream().allMatch(word -> ASSIGNMENT.matcher(word.text()).matches())
        && !program.equals("xargs")) {
      throw arguments.mismatch(
          "runs '"
              + program
              + "' with no command, which may show the environment or start a shell");
    }
    List<Word> before = arguments.words().subList(0, arguments.words().size() - inner.size());
    boolean otherUser = program.equals("sudo") || program.equals("doas");
    boolean container = !rule.subcommands().isEmpty();
    // The files of the inner command are looked up through these wrappers, with the same words.
    boolean repeated = otherUser || container;
    if (before.stream().anyMatch(word -> word.glob() || (repeated && !word.isExact()))) {
      throw arguments.mismatch(
          "passes " + program + " a glob, or a value that is known only when it runs");
    }
    privileged |= otherUser;
    if (program.equals("xargs")) {
      files.pipe();
      inner = inner.isEmpty() ? inner : withInput(inner);
    }
    Access through =
        context
            .access()
            .through(
                program
                    + before.stream()
                        .map(word -> " " + Shell.quote(word.text()))
                        .collect(joining()));
    command(
        inner,
        context.wrapped(container ? through.inside() : otherUser ? through : context.access()));
  }

  /** Judges the commands of find's -exec, and returns its other arguments. */
  private List<Word> withoutActions(List<Word> words, Context context) {
    var rest = new ArrayList<Word>();
    for (int i = 0; i < words.size(); i++) {
      Word word = words.get(i);
      if (!word.text().equals("-exec")) {
        rest.add(word);
        continue;
      }
      int start = ++i;
      while (i < words.size()
          && !words.get(i).text().equals(";")
          && !(words.get(i).text().equals("+") && words.get(i - 1).text().equals("{}"))) {
        // It might expand to ";" followed by an action such as -delete.
        if (words.get(i).dynamic() || words.get(i).glob()) {
          rest.add(Word.unknown(words.get(i).text()));
        }
        i++;
      }
      command(
          words.subList(start, i).stream()
              .map(each -> each.text().equals("{}") ? FOUND_PATHS : withoutPlaceholder(each))
              .toList(),
          context.wrapped(context.access()));
      // If -exec was really the value of the flag before it, that flag now gets -true and is
      // refused.
      rest.add(Word.literal("-true"));
    }
    return rest;
  }

  private static List<Word> withInput(List<Word> words) {
    return Stream.concat(
            words.stream().map(CommandClassifier::withoutPlaceholder),
            Stream.of(Word.unknown("its input")))
        .toList();
  }

  private static Word withoutPlaceholder(Word word) {
    return word.possibleWords().anyMatch(each -> each.text().contains("{}"))
        ? Word.unknown(word.text())
        : word;
  }

  private boolean isSetting(Word word) {
    Matcher assignment = ASSIGNMENT.matcher(word.text());
    if (!assignment.matches()) {
      return false;
    }
    setting(assignment.group(1), assignment.group(2));
    return true;
  }

  private void setting(String name, String value) {
    if (loopVariables.contains(name)) {
      throw new ShellLine.NotUnderstood("an assignment to the loop variable '" + name + "'");
    }
    if (!HARMLESS_SETTING.matcher(name).matches()
        || value.length() > 100
        || !HARMLESS_VALUE.matcher(value).matches()
        || (value.contains("/") && !name.equals("TZ"))) {
      Effect effect = STEERS_PROGRAMS.matcher(name).matches() ? Effect.RISKY : Effect.WRITE;
      note(
          new Classification(
              effect,
              "it sets '" + Names.abbreviate(name) + "', which can change what a program does",
              "A read may set LANG, LC_*, TZ, COLUMNS, LINES and NO_COLOR. " + OTHER_WAYS));
    }
  }

  /** The flags of the rule that came nearest, or else the program's subcommands. */
  private static String permitted(String program, List<Rule> rules, @Nullable Rule nearest) {
    String choices =
        nearest != null && nearest.role() == Rule.Role.READ && !nearest.flags().isEmpty()
            ? String.join(" ", nearest.flags().keySet())
            : rules.stream()
                .filter(rule -> rule.role() == Rule.Role.READ && !rule.subcommands().isEmpty())
                .map(
                    rule ->
                        rule.subcommands().stream()
                            .map(words -> String.join("|", words))
                            .collect(joining(" ")))
                .distinct()
                .collect(joining(", "));
    return choices.isEmpty() ? "" : "As a read, " + program + " takes: " + choices + ". ";
  }

  private void note(Classification found) {
    gravest = gravest.orGraver(found);
  }
}
