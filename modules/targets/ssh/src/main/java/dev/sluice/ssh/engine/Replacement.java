package dev.sluice.ssh.engine;

import static java.util.stream.Collectors.toMap;

import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.text.Shell;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a file's content is replaced so that all else about it stays.
 *
 * @param caveat why this way is not the safe one; it completes "the edit is risky because"
 */
public record Replacement(Method method, @Nullable String caveat) {
  public static final Replacement PLAIN = new Replacement(Method.RENAME, null);

  public enum Method {
    /** A new file with the same owner, group and mode is renamed into place. */
    RENAME,
    /** The new file first gets the old one's ACL and extended attributes. */
    COPY_ATTRIBUTES,
    /** The same, and its SELinux label too. */
    COPY_ATTRIBUTES_AND_LABEL,
    /** The host copies the new content into the old file, which keeps all but is not atomic. */
    IN_PLACE
  }

  /** SFTP tells nothing of ACLs, links or the login's groups, so the host's shell is asked. */
  private static final String INSPECT =
      """
      export LC_ALL=C
      say() { printf 'sluice-%s:%s\\n' "$1" "$2"; }
      file=$1 folder=${1%/*}/
      old=$(ls -ldn -- "$file") && parent=$(ls -ldn -- "$folder") || exit
      set -f
      set -- $parent; say folderMode "$1"; say folderGroup "$4"
      set -- $old; say mode "$1"; say links "$2"
      say user "$(id -u)"; say groups "$(id -G)"
      [ -w "$file" ] && say writable yes
      case $(cp --help 2>&1) in *--attributes-only*) say gnu yes ;; esac
      [ "$(uname)" = Linux ] || say bsd yes
      acls=$(getfacl -s -- "$file" "$folder") && say acls "${acls:+yes}"
      attributes=$(getfattr -m - -- "$file") && say attributes "${attributes:+yes}"
      """;

  private static final Pattern FACT = Pattern.compile("(?m)^sluice-(\\w+):(.*)$");

  static Replacement choose(
      Commands commands, Route route, RemoteFile file, Cancellation cancellation) {
    String answer =
        commands.outputIfAny(
            route,
            "exec sh -c " + Shell.quote(INSPECT) + " sh " + Shell.quote(file.path()),
            cancellation);
    return choose(
        file,
        FACT.matcher(answer)
            .results()
            .collect(toMap(fact -> fact.group(1), fact -> fact.group(2), (first, _) -> first)));
  }

  static Replacement choose(RemoteFile file, Map<String, String> facts) {
    if (!facts.containsKey("groups")) {
      return new Replacement(
          Method.RENAME,
          "the host runs no command that would show the file's ACL and hard links, so they may be lost, and its owner and group may be impossible to keep");
    }
    String mode = facts.getOrDefault("mode", "");
    String links = facts.getOrDefault("links", "1");
    if (!canKeepOwner(file, facts)) {
      return inPlace(
          file,
          facts,
          "this login cannot give a new file its owner and group ("
              + file.owner()
              + ":"
              + file.group()
              + ")");
    }
    if (!links.equals("1")) {
      return inPlace(
          file, facts, "it has " + links + " hard links, which must all change together");
    }
    // A folder's ACL counts too, since a new file inherits from it.
    boolean hasMore =
        mode.matches(".*[+@]")
            || facts.getOrDefault("folderMode", "").endsWith("+")
            || "yes".equals(facts.get("acls"))
            || "yes".equals(facts.get("attributes"));
    if (facts.containsKey("gnu")) {
      return mode.endsWith(".")
          ? new Replacement(Method.COPY_ATTRIBUTES_AND_LABEL, null)
          : hasMore || !facts.containsKey("attributes")
              ? new Replacement(Method.COPY_ATTRIBUTES, null)
              : PLAIN;
    }
    if (hasMore) {
      return inPlace(
          file,
          facts,
          "it or its folder has an ACL or extended attributes, which the host's cp cannot copy");
    }
    // BusyBox's ls does not mark a file that has an ACL.
    return facts.containsKey("bsd") || facts.containsKey("acls")
        ? PLAIN
        : new Replacement(
            Method.RENAME,
            "the host has no getfacl to show whether the file has an ACL, which would be lost");
  }

  private static boolean canKeepOwner(RemoteFile file, Map<String, String> facts) {
    String group = Integer.toUnsignedString(file.group());
    boolean inheritsGroup =
        facts.containsKey("bsd") || facts.getOrDefault("folderMode", "").matches(".{6}[sS].*");
    return "0".equals(facts.get("user"))
        || (Integer.toUnsignedString(file.owner()).equals(facts.get("user"))
            && (List.of(facts.getOrDefault("groups", "").split(" ")).contains(group)
                || (inheritsGroup && group.equals(facts.get("folderGroup")))));
  }

  private static Replacement inPlace(RemoteFile file, Map<String, String> facts, String why) {
    if (!facts.containsKey("writable")) {
      throw SluiceException.queryError(
          file.path()
              + " cannot be replaced, since "
              + why
              + ", and this login may not write to it in place. Nothing was changed.");
    }
    return new Replacement(
        Method.IN_PLACE,
        "the file is rewritten in place, so a reader may see it half written: " + why);
  }
}
