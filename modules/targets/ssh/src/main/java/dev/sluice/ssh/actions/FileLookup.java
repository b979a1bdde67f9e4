package dev.sluice.ssh.actions;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.Classification;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.text.Names;
import dev.sluice.core.text.Shell;
import dev.sluice.ssh.classify.NamedFile;
import dev.sluice.ssh.classify.RemotePaths;
import dev.sluice.ssh.engine.Commands;
import dev.sluice.ssh.engine.Route;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks a host where the files that a command names really are, and judges them there. */
record FileLookup(RemotePaths paths, @Nullable String cwd, List<NamedFile> files) {
  /**
   * Prints a record for each path that a name expands to. A path is {@code hidden} if the program
   * could not open it either, and {@code unknown} if it might.
   */
  private static final String FOLLOW =
      """
      follow() {
        number=$1 wrapped=$2; shift 2
        for name do
          case $name in /*|./*) ;; *) name=./$name ;; esac
          known=$name rest= real=
          until [ -e "$known" ] || [ -L "$known" ] || [ "$known" = "${known#*/}" ]; do
            rest=/${known##*/}$rest known=${known%/*}
          done
          : "${known:=/}"
          if [ -L "$known" ] || [ -d "$known" ]; then real=$(readlink -f -- "$known")
          else
            [ "${known%/*}/" = "$parent" ] || { parent=${known%/*}/; folder=$(readlink -f -- "$parent"); }
            [ -z "$folder" ] || real=${folder%/}/${known##*/}
          fi
          if [ -z "$real" ]; then if [ -e "$known" ]; then kind=unknown; else kind=hidden; fi
          elif [ -z "$rest" ]; then if [ -d "$known" ]; then kind=folder; else kind=file; fi
          elif [ -d "$known" ] && [ ! -x "$known" ]; then kind=hidden
          else kind=missing real=${real%/}$rest; fi
          if [ $kind = hidden ] && [ -n "$wrapped" ]; then
            real=$(eval "$wrapped" 'readlink -f -- "$name"') && kind=file || kind=unknown
          fi
          printf 'sluice-file:%s:%s:%s\\000' "$number" $kind "${real:-$name}"
        done
      }
      parent=
      """;

  private static final String END = "sluice-files-end";
  private static final Pattern RECORD =
      Pattern.compile("sluice-file:(\\d+):([a-z]+):([^\\x00]*)\\x00");
  private static final Pattern HOME = Pattern.compile("~(?:\\w[\\w.-]*)?(?:/|$)");
  private static final int MAX_OUTPUT_BYTES = 16 << 20;

  FileLookup {
    files =
        files.stream().filter(file -> !RemotePaths.HARMLESS_DEVICES.contains(file.path())).toList();
  }

  /** The gravest effect of the files where they lead. It reaches the host only if there are any. */
  Classification judge(Commands commands, Route route, Cancellation cancellation) {
    Classification gravest = Classification.READ;
    for (String wrappers :
        files.stream().map(file -> file.access().toShell()).distinct().toList()) {
      var stdout = new CapturedOutput(MAX_OUTPUT_BYTES);
      var stderr = new CapturedOutput(MAX_OUTPUT_BYTES);
      commands.run(route, script(wrappers), stdout, stderr, cancellation);
      String found = stdout.text(UnaryOperator.identity());
      if (stdout.hasGap()) {
        throw SluiceException.tooLarge(
            "The command's globs match too many files to check. Nothing ran.");
      }
      if (!found.contains(END)) {
        throw SluiceException.queryError(
            "Nothing ran, since the host could not look up the command's files: "
                + stderr.text(String::strip));
      }
      for (Matcher each = RECORD.matcher(found); each.find(); ) {
        NamedFile file = files.get(Integer.parseInt(each.group(1)));
        gravest = gravest.orGraver(judge(file, each.group(2), each.group(3)));
      }
    }
    return gravest;
  }

  private Classification judge(NamedFile file, String kind, String location) {
    boolean absent = kind.equals("hidden") || kind.equals("missing");
    if (kind.equals("unknown") || (absent && file.use() == NamedFile.Use.SIGNALLED)) {
      return Classification.risky("the host does not show where " + shown(file.path()) + " leads")
          .withHint("It must exist, and readlink -f must work on it; under sudo, as that user.");
    }
    if (kind.equals("hidden") || (absent && file.use() != NamedFile.Use.WRITTEN)) {
      return Classification.READ;
    }
    Classification there = file.judge(paths, location, kind.equals("folder"));
    return new Classification(
        there.effect(), "by way of " + shown(file.path()) + ", " + there.reason(), there.hint());
  }

  private Commands.Script script(String wrappers) {
    // In a folder that is missing, the command itself will say so and do nothing.
    String enter = cwd == null ? "" : "cd " + Shell.path(cwd) + " || { echo " + END + "; exit; }; ";
    var script = new StringBuilder(FOLLOW);
    for (int i = 0; i < files.size(); i++) {
      NamedFile file = files.get(i);
      if (file.access().toShell().equals(wrappers)) {
        String program = Shell.quote(file.access().toProgram());
        script.append("follow " + i + " " + program + " " + pattern(file) + " </dev/null\n");
      }
    }
    script.append("echo " + END + "\n");
    // A container gets no input unless it is asked to, so there the script is an argument.
    return wrappers.isEmpty()
        ? new Commands.Script(enter + "exec sh -s", script.toString(), false)
        : new Commands.Script(
            enter + wrappers + "sh -c " + Shell.quote(script.toString()), null, false);
  }

  /** A shell word that matches at least the files that the name can stand for. */
  private static String pattern(NamedFile file) {
    Matcher home = HOME.matcher(file.path());
    String start = home.lookingAt() ? home.group() : "";
    // Brackets may or may not have been quoted, and a star covers both.
    String rest = file.path().substring(start.length()).replaceAll("\\[[^/]*]", "*");
    boolean anyDigits = file.sample() && file.use() != NamedFile.Use.WRITTEN;
    String pieces =
        Pattern.compile("[*?]|0+|[^*?0]+")
            .matcher(rest)
            .results()
            .map(MatchResult::group)
            .map(
                piece ->
                    piece.matches("[*?]")
                        ? piece
                        : anyDigits && piece.startsWith("0") ? "[0-9]*" : Shell.quote(piece))
            .collect(joining());
    return start + pieces;
  }

  private static String shown(String path) {
    return "'" + Names.abbreviate(path) + "'";
  }
}
