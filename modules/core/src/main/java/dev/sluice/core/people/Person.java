package dev.sluice.core.people;

import dev.sluice.core.Digests;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The human behind a call.
 *
 * @param name an address, or an account of the operating system
 * @param subject the identity provider's id for them, if they signed in there
 * @param groups the provider's groups that they were in when they signed in
 */
public record Person(String name, @Nullable String subject, List<String> groups) {
  private static final Pattern ADDRESS =
      Pattern.compile("[!-~&&[^@,:<>]]{1,64}@[!-~&&[^@,:<>]]{1,190}");

  public static Person named(String name) {
    return new Person(name, null, List.of());
  }

  /** The account that this process runs under. */
  public static Person ofThisAccount() {
    return named(System.getProperty("user.name"));
  }

  /**
   * The text as an address, in lower case. Only ASCII counts, since other letters can turn into
   * ASCII ones when their case changes.
   */
  public static Optional<String> address(String text) {
    return Optional.of(text.strip())
        .filter(ADDRESS.asMatchPredicate())
        .map(address -> address.toLowerCase(Locale.ROOT));
  }

  /** People can change their address, but not their subject. */
  public boolean isSameAs(@Nullable Person other) {
    return other != null
        && (name.equals(other.name) || (subject != null && subject.equals(other.subject)));
  }

  /** A short form of the name that is safe in a path. */
  public String id() {
    return Digests.sha256Hex(name).substring(0, 32);
  }
}
