package dev.sluice.ssh.engine;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.sluice.core.SluiceException;
import dev.sluice.ssh.model.SshHost;
import dev.sluice.ssh.model.SshLogin;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a configuration says about one alias. As in OpenSSH, the first value of a keyword holds. */
final class HostSettings {
  /** The keywords that decide who is reached, how, and what is trusted. */
  private static final Set<String> USED =
      Stream.concat(
              Stream.of(
                  "hostname",
                  "port",
                  "user",
                  "identityfile",
                  "certificatefile",
                  "identitiesonly",
                  "identityagent",
                  "proxyjump",
                  "proxycommand",
                  "hostkeyalias"),
              TrustSettings.keywords())
          .collect(toUnmodifiableSet());

  private static final Map<String, String> OLD_NAMES =
      Map.of("pubkeyacceptedkeytypes", "pubkeyacceptedalgorithms", "rsaminsize", "requiredrsasize");
  private static final Set<String> REPEATABLE = Set.of("identityfile", "certificatefile");
  private static final Pattern TOKEN = Pattern.compile("%(.)|\\$\\{(\\w+)}");

  /** In this order, so that the least of several criteria is their conjunction. */
  private enum Applies {
    NO,
    UNKNOWN,
    YES
  }

  private final String alias;
  private final LocalUser user;
  private final Map<String, List<String>> settings = new HashMap<>();
  private boolean wantsFinalPass;
  private boolean finalPass;

  /** {@code given} is what a ProxyJump says itself, which comes first. */
  HostSettings(
      String alias, Map<String, String> given, List<ConfigFile.Line> lines, LocalUser user) {
    this.alias = alias;
    this.user = user;
    given.forEach((keyword, value) -> settings.put(keyword, List.of(value)));
    apply(lines, Applies.YES);
    // After a "Match final", OpenSSH reads everything again, for the host name that it has found.
    if (wantsFinalPass) {
      finalPass = true;
      settings.putIfAbsent("hostname", List.of("%h"));
      apply(lines, Applies.YES);
    }
  }

  SshHost host() {
    List<String> keys = paths("identityfile");
    String agent = first("identityagent").orElse("SSH_AUTH_SOCK");
    var login =
        new SshLogin(
            null,
            null,
            null,
            settings.containsKey("identityfile") ? keys : SshLogin.DEFAULT_KEYS,
            paths("certificatefile"),
            agent.equals("none")
                ? null
                : agent.equals("SSH_AUTH_SOCK")
                    ? SshLogin.DEFAULT_AGENT
                    : agent.matches("\\$\\w+") ? agent : expand(agent),
            first("identitiesonly").filter("yes"::equalsIgnoreCase).isPresent());
    var trust = new TrustSettings(this);
    return new SshHost(
        hostName(),
        port(),
        username(),
        login,
        first("hostkeyalias").orElse(null),
        trust.knownHosts(),
        trust.restrictions());
  }

  /** Each as {@code [user@]host[:port]}, nearest first. */
  List<String> jumps() {
    List<String> command = settings.getOrDefault("proxycommand", List.of("none"));
    if (command.equals(List.of("none"))) {
      return first("proxyjump")
          .filter(jumps -> !jumps.equalsIgnoreCase("none"))
          .map(jumps -> List.of(expand(jumps).split(",")))
          .orElse(List.of());
    }
    List<String> rest =
        command.stream()
            .filter(word -> !Set.of("-q", "-W", "%h:%p", "[%h]:%p").contains(word))
            .toList();
    if (command.contains("-W") && rest.size() == 2 && rest.getFirst().equals("ssh")) {
      return List.of(rest.getLast());
    }
    throw SluiceException.badParams(
        "It needs a ProxyCommand, and Sluice runs no local programs. Use ProxyJump.");
  }

  private void apply(List<ConfigFile.Line> lines, Applies around) {
    Applies applies = around;
    for (ConfigFile.Line line : lines) {
      if (line.keyword().equals("host")) {
        applies =
            HostPatterns.match(line.values(), finalPass ? hostName() : alias) ? around : Applies.NO;
      } else if (line.keyword().equals("match")) {
        applies = Collections.min(List.of(around, match(line.values())));
      } else if (applies != Applies.NO) {
        for (List<ConfigFile.Line> file : line.included()) {
          apply(file, applies);
        }
        set(line, applies);
      }
    }
  }

  private void set(ConfigFile.Line line, Applies applies) {
    String keyword = OLD_NAMES.getOrDefault(line.keyword(), line.keyword());
    boolean settled =
        keyword.startsWith("proxy")
            ? settings.containsKey("proxyjump") || settings.containsKey("proxycommand")
            : settings.containsKey(keyword);
    if (!USED.contains(keyword) || (settled && !REPEATABLE.contains(keyword))) {
      return;
    }
    if (applies == Applies.UNKNOWN) {
      throw SluiceException.badParams(
          "Its " + keyword + " depends on a Match that Sluice cannot decide, such as exec.");
    }
    settings.merge(
        keyword,
        line.values(),
        (earlier, later) -> Stream.concat(earlier.stream(), later.stream()).toList());
  }

  private Applies match(List<String> criteria) {
    Applies all = Applies.YES;
    for (Iterator<String> words = criteria.iterator(); words.hasNext(); ) {
      String criterion = words.next().toLowerCase(Locale.ROOT);
      boolean negated = criterion.startsWith("!");
      Applies one = criterion(criterion.substring(negated ? 1 : 0), words);
      all =
          Collections.min(
              List.of(
                  all,
                  !negated || one == Applies.UNKNOWN
                      ? one
                      : one == Applies.YES ? Applies.NO : Applies.YES));
    }
    return all;
  }

  private Applies criterion(String name, Iterator<String> words) {
    if (name.equals("all")) {
      return Applies.YES;
    }
    if (name.equals("final") || name.equals("canonical")) {
      wantsFinalPass |= name.equals("final");
      return finalPass ? Applies.YES : Applies.NO;
    }
    if (!words.hasNext()) {
      return Applies.UNKNOWN;
    }
    List<String> patterns = List.of(words.next().split(","));
    String subject =
        switch (name) {
          case "host" -> hostName();
          case "originalhost" -> alias;
          case "user" -> username();
          case "localuser" -> user.name();
          default -> null;
        };
    return subject == null
        ? Applies.UNKNOWN
        : HostPatterns.match(patterns, subject) ? Applies.YES : Applies.NO;
  }

  private String hostName() {
    return first("hostname")
        .orElse("%h")
        .replace("%h", alias)
        .replace("%%", "%")
        .toLowerCase(Locale.ROOT);
  }

  private String username() {
    return first("user").orElseGet(user::name);
  }

  private int port() {
    String port = first("port").orElse("22");
    if (!port.matches("\\d{1,5}")) {
      throw SluiceException.badParams("'" + port + "' is not a port.");
    }
    return Integer.parseInt(port);
  }

  Optional<String> first(String keyword) {
    return Optional.ofNullable(settings.get(keyword)).map(List::getFirst);
  }

  List<String> paths(String keyword) {
    return settings.getOrDefault(keyword, List.of()).stream()
        .filter(path -> !path.equalsIgnoreCase("none"))
        .map(this::expand)
        .map(path -> path.startsWith("~") ? path : Path.of(path).toAbsolutePath().toString())
        .distinct()
        .toList();
  }

  private String expand(String text) {
    return TOKEN.matcher(text).replaceAll(token -> Matcher.quoteReplacement(valueOf(token, text)));
  }

  private String valueOf(MatchResult token, String text) {
    return switch (token.group(1)) {
      case null -> variable(token.group(2));
      case "%" -> "%";
      case "d" -> user.home().toString();
      case "h" -> hostName();
      case "n" -> alias;
      case "p" -> String.valueOf(port());
      case "r" -> username();
      case "u" -> user.name();
      default ->
          throw SluiceException.badParams(
              "Sluice does not expand %s in '%s'.".formatted(token.group(), text));
    };
  }

  private String variable(String name) {
    return Optional.ofNullable(user.environment().get(name))
        .orElseThrow(() -> SluiceException.badParams("The variable " + name + " is not set."));
  }
}
