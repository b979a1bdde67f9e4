package dev.sluice.sql.url;

import static dev.sluice.core.net.TlsMode.DISABLE;
import static dev.sluice.core.net.TlsMode.PREFER;
import static dev.sluice.core.net.TlsMode.REQUIRE;
import static dev.sluice.core.net.TlsMode.VERIFY_CA;
import static dev.sluice.core.net.TlsMode.VERIFY_FULL;
import static dev.sluice.sql.model.DbOptions.key;
import static dev.sluice.sql.model.DbOptions.switched;

import dev.sluice.core.net.KeyFiles;
import dev.sluice.core.net.TlsMode;
import dev.sluice.sql.model.DbOptions;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a URL's TLS options. Clients spread the mode over several of them, so each option narrows
 * the range of modes, and options that leave none contradict each other.
 */
record TlsSpellings(UrlRules rules, DbOptions into) {
  /**
   * The modes that an option allows.
   *
   * @param plainSwitch whether it only says that TLS is on, which alone means the strictest mode
   */
  private record Range(TlsMode least, TlsMode most, boolean plainSwitch) {
    static final Range OFF = new Range(DISABLE, DISABLE, false);
    static final Range ON = new Range(REQUIRE, VERIFY_FULL, true);

    static Range from(TlsMode least) {
      return least == DISABLE ? OFF : new Range(least, VERIFY_FULL, false);
    }

    static Range upTo(TlsMode most) {
      return new Range(DISABLE, most, false);
    }
  }

  /** Takes the options that are about TLS, and returns the others. */
  SortedMap<String, String> read(Map<String, String> written) {
    boolean prisma = written.containsKey("sslaccept") || written.containsKey("sslidentity");
    var ranges = new TreeMap<String, Range>();
    var others = new TreeMap<String, String>();
    written.forEach(
        (name, value) -> {
          Range range = range(key(name), value);
          if (range != null) {
            ranges.put(name, range);
          } else if (!file(key(name), value, prisma)) {
            others.put(name, value);
          }
        });
    if (!ranges.isEmpty() && !chooseMode(ranges)) {
      ranges.keySet().forEach(name -> into.refused().put(name, written.getOrDefault(name, "")));
    }
    String key = into.own().get(DbOptions.KEY);
    if (key != null && !into.own().containsKey(DbOptions.CERTIFICATE)) {
      into.own().remove(DbOptions.KEY);
      if (KeyFiles.isKeyStore(key)) {
        into.own().put(DbOptions.CERTIFICATE, key);
      } else {
        into.refused().put(DbOptions.KEY, key);
      }
    }
    return others;
  }

  private boolean chooseMode(Map<String, Range> ranges) {
    TlsMode least = Collections.max(ranges.values().stream().map(Range::least).toList());
    TlsMode most = Collections.min(ranges.values().stream().map(Range::most).toList());
    if (!most.isAtLeast(least)) {
      return false;
    }
    boolean named = ranges.keySet().stream().anyMatch(name -> key(name).equals("sslmode"));
    boolean switchedOn = ranges.values().stream().anyMatch(Range::plainSwitch);
    TlsMode mode =
        most == DISABLE || (switchedOn && !named) ? most : least == DISABLE ? PREFER : least;
    into.own().put(DbOptions.TLS_MODE, mode.label());
    if (most == REQUIRE) {
      // The URL says not to check the certificate, which naming an authority would make Sluice do.
      into.own().remove(DbOptions.AUTHORITIES);
    }
    return true;
  }

  private @Nullable Range range(String key, String value) {
    Range unchecked = Range.upTo(REQUIRE);
    return switch (key) {
      case "sslmode" -> TlsMode.named(value).map(Range::from).orElse(null);
      case "ssl", "tls", "usessl" ->
          switch (value.toLowerCase(Locale.ROOT).replace(" ", "")) {
            case "{\"rejectunauthorized\":true}" -> Range.from(VERIFY_FULL);
            case "{\"rejectunauthorized\":false}" -> Range.from(REQUIRE);
            default ->
                switched(value) != null
                    ? either(value, Range.ON, Range.OFF)
                    : TlsMode.named(value).map(Range::from).orElse(null);
          };
      case "ssldisabled" -> either(value, Range.OFF, Range.from(PREFER));
      case "requiressl" -> either(value, Range.from(REQUIRE), Range.upTo(VERIFY_FULL));
      case "sslverifycert", "verifyservercertificate" ->
          either(value, Range.from(VERIFY_CA), unchecked);
      case "sslverifyservercert" -> either(value, Range.from(VERIFY_FULL), unchecked);
      case "sslverifyidentity", "sslcheckhostname" ->
          either(value, Range.from(VERIFY_FULL), Range.upTo(VERIFY_CA));
      case "trustservercertificate" -> either(value, unchecked, Range.from(VERIFY_CA));
      case "disablesslhostnameverification" ->
          either(value, Range.upTo(VERIFY_CA), Range.from(VERIFY_FULL));
      case "sslaccept" ->
          switch (value) {
            case "strict" -> Range.from(VERIFY_FULL);
            case "accept_invalid_certs" -> unchecked;
            default -> null;
          };
      case "sslfactory" -> {
        Boolean checks = rules.checksCertificates(value);
        yield checks == null ? null : checks ? Range.from(VERIFY_CA) : unchecked;
      }
      // Anybody can have a public authority sign some name, so libpq checks the name too.
      case "sslrootcert" -> value.equals("system") ? Range.from(VERIFY_FULL) : null;
      default -> null;
    };
  }

  private static @Nullable Range either(String value, Range on, Range off) {
    Boolean isOn = switched(value);
    return isOn == null ? null : isOn ? on : off;
  }

  private boolean file(String key, String value, boolean prisma) {
    String name =
        switch (key) {
          case "sslrootcert", "sslca", "serversslcert" -> DbOptions.AUTHORITIES;
          case "sslcert" -> prisma ? DbOptions.AUTHORITIES : DbOptions.CERTIFICATE;
          case "sslidentity", "keystore" -> DbOptions.CERTIFICATE;
          case "sslkey" -> DbOptions.KEY;
          case "sslpassword", "keystorepassword" -> DbOptions.KEY_PASSWORD;
          default -> null;
        };
    if (name == null || value.isEmpty()) {
      return name != null;
    }
    String meant = name.equals(DbOptions.KEY_PASSWORD) ? value : UrlText.absolute(value);
    return into.own().computeIfAbsent(name, _ -> meant).equals(meant);
  }
}
