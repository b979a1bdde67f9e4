package dev.sluice.ssh.engine;

import dev.sluice.core.SluiceException;
import dev.sluice.ssh.model.HostRestrictions;
import dev.sluice.ssh.model.HostRestrictions.Algorithms;
import dev.sluice.ssh.model.SshHost;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The ssh_config keywords that restrict trust. Each is honoured, or its host is not imported. */
record TrustSettings(HostSettings settings) {
  /** Keywords that Sluice cannot honour, each with the values that restrict nothing. */
  private static final Map<String, String> UNSUPPORTED =
      new TreeMap<>(
          Map.of(
              "CanonicalizeHostname", "no|false",
              "CheckHostIP", "no|false",
              "KnownHostsCommand", "none",
              "PreferredAuthentications", "(.*,)?publickey(,.*)?",
              "PubkeyAuthentication", "yes|true|unbound",
              "RefuseConnection", "no|false"));

  static Stream<String> keywords() {
    return Stream.of(
            Stream.of(
                "userknownhostsfile", "globalknownhostsfile", "revokedhostkeys", "requiredrsasize"),
            UNSUPPORTED.keySet().stream().map(TrustSettings::keyword),
            Stream.of(Algorithms.values()).map(kind -> keyword(kind.name())))
        .flatMap(keywords -> keywords);
  }

  /** None stands for the usual files. */
  List<String> knownHosts() {
    List<String> files =
        Stream.concat(
                pathsOr("userknownhostsfile", KnownHosts.USER_FILES).stream(),
                pathsOr("globalknownhostsfile", KnownHosts.GLOBAL_FILES).stream())
            .toList();
    return files.equals(KnownHosts.USUAL_FILES)
        ? List.of()
        : files.isEmpty() ? List.of("/dev/null") : files;
  }

  HostRestrictions restrictions() {
    for (var each : UNSUPPORTED.entrySet()) {
      Optional<String> value = settings.first(keyword(each.getKey()));
      if (value.isPresent() && !value.get().matches("(?i)" + each.getValue())) {
        throw SluiceException.badParams(
            "It sets " + each.getKey() + ", which Sluice cannot honour.");
      }
    }
    String bits = settings.first("requiredrsasize").orElse("0");
    if (!bits.matches("\\d{1,5}")) {
      throw SluiceException.badParams("'" + bits + "' is not a RequiredRSASize.");
    }
    var algorithms = new EnumMap<Algorithms, List<String>>(Algorithms.class);
    for (Algorithms kind : Algorithms.values()) {
      // A list that starts with + or ^ only adds to the usual algorithms.
      settings
          .first(keyword(kind.name()))
          .filter(list -> !list.matches("[+^].*"))
          .map(list -> list.startsWith("-") ? "*,!" + list.substring(1).replace(",", ",!") : list)
          .ifPresent(patterns -> algorithms.put(kind, List.of(patterns.split(","))));
    }
    return new HostRestrictions(
        settings.paths("revokedhostkeys"), Integer.parseInt(bits), algorithms);
  }

  static boolean allows(SshHost host, Algorithms kind, String algorithm) {
    return HostPatterns.match(
        host.restricted().algorithms().getOrDefault(kind, List.of("*")), algorithm);
  }

  private List<String> pathsOr(String keyword, List<String> usual) {
    return settings.first(keyword).isPresent() ? settings.paths(keyword) : usual;
  }

  private static String keyword(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }
}
