package dev.sluice.ssh.classify;

import java.util.List;
import java.util.Set;

/**
 * Every simple command of a shell line, however deeply it is nested, and what else bears on its
 * effect.
 *
 * @param programStarts where each program is named, unless {@code ||} follows its command or it
 *     stands within backticks or a here-document
 * @param variables those that it takes from the environment
 * @param filters whether some output goes into a pipe or a substitution
 */
record ShellLine(
    List<Command> commands,
    List<Integer> programStarts,
    List<Word> readFiles,
    List<Word> writtenFiles,
    Set<String> variables,
    Set<String> loopVariables,
    boolean filters,
    boolean background) {
  /**
   * @param pipedInto the command that alone gets all of its output, or empty if none does
   * @param repeats whether a loop can run it several times in the same shell
   */
  record Command(List<Word> words, List<Word> pipedInto, boolean repeats) {
    Command pipedInto(List<Word> next) {
      return new Command(words, next, repeats);
    }
  }

  /** The line holds something that shells read differently, or that the parser does not know. */
  static final class NotUnderstood extends RuntimeException {
    NotUnderstood(String what) {
      super(what, null, false, false);
    }
  }
}
