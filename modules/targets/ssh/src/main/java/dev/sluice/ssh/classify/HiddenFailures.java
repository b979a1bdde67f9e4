package dev.sluice.ssh.classify;

import static java.util.Comparator.reverseOrder;

import dev.sluice.core.SluiceException;
import dev.sluice.ssh.model.RemoteCommand;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A pipeline or list has only its last program's exit code. If it also hides its errors, nothing
 * shows that another program failed, and that part of the output is missing.
 */
public final class HiddenFailures {
  /** A redirection, or the option that silences grep, rg or curl. */
  private static final Pattern HIDES_ERRORS =
      Pattern.compile("[2&]>|>&\\s*/|\\|&|(grep|curl)\\b[^|;]* -\\w*s|--no-messages|--silent");

  private static final Pattern BACKTICKS = Pattern.compile("`[^`]*`");

  /**
   * Runs a program, and names its failure on the standard error that the line began with. Unlike
   * pipefail, it works in any shell and tells one program's exit code from another's. 141 and 269
   * mean that a reader such as head had enough, and some programs answer "no" with 1.
   */
  private static final String CHECKED =
      """
      exec 9>&2
      checked() {
        "$@"
        set -- "$?" "${1##*/}"
        case $1:$2 in
        0:* | 141:* | 269:* | 1:*grep | 1:rg | 1:diff | 1:cmp | 1:test | '1:[' | 1:false) ;;
        1:which | 1:type | 1:pidof) ;;
        *) echo "$2 ended with exit code $1." >&9 ;;
        esac
        return "$1"
      }
      """;

  private HiddenFailures() {}

  /** The same read, in which each program that fails says so on standard error. */
  public static RemoteCommand exposedIn(RemoteCommand command) {
    if (!HIDES_ERRORS.matcher(command.text()).find()) {
      return command;
    }
    ShellLine line = ShellParser.parse(command.text());
    if (hidesInBackticks(command.text())
        || line.commands().stream().anyMatch(each -> hidesInAnotherShell(each.words()))) {
      throw SluiceException.badParams(
              "The script of the inner shell hides its errors, so its output might not be whole.")
          .hint("Leave out its 2> or -s.");
    }
    var text = new StringBuilder(command.text());
    line.programStarts().stream()
        .sorted(reverseOrder())
        // These mean something else within a function.
        .filter(start -> !command.text().substring(start).matches("(?s)(time|set|exit)\\b.*"))
        .forEach(start -> text.insert(start, "checked "));
    return new RemoteCommand(CHECKED + text, command.cwd(), command.env(), command.stdin());
  }

  private static boolean hidesInBackticks(String text) {
    return BACKTICKS
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .anyMatch(HIDES_ERRORS.asPredicate());
  }

  private static boolean hidesInAnotherShell(List<Word> words) {
    return words.stream()
        .dropWhile(word -> !CommandClassifier.SHELLS.contains(ProgramRules.nameOf(word)))
        .anyMatch(word -> HIDES_ERRORS.matcher(word.text()).find());
  }
}
