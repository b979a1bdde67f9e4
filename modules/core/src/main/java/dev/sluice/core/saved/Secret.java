package dev.sluice.core.saved;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sluice.core.Digests;
import dev.sluice.core.Labelled;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Markers;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A reference to a secret. Any saved item may hold one: the store encrypts it, and masking learns
 * of it. Only the gateway can turn it back into text.
 */
public record Secret(@JsonProperty(Secret.FIELD) Source source, String value) {
  /** The JSON field that marks an object as a secret. */
  public static final String FIELD = "$secret";

  /** What stands in for a secret in anything that Sluice shows. */
  public static final String MASK = "[sluice:masked]";

  private static final String STAND_IN = "SLUICE_IMPORTED_";

  public enum Source implements Labelled {
    /** Just given by a caller, and not stored yet. */
    PLAIN,
    SEALED,
    /** The value names an environment variable of the process that uses it. */
    ENVIRONMENT,
    /** The value is a {@link SecretCommand}, which prints the secret. */
    COMMAND,
    /** The value's first line is a password file's path. Any others are the fields to look up. */
    PASSWORD_FILE
  }

  public static Secret of(String text) {
    Markers.refuse("The secret", text);
    return new Secret(Source.PLAIN, text);
  }

  public static Secret fromEnvironment(String variable) {
    if (!variable.matches("[A-Za-z_]\\w*")) {
      throw SluiceException.badParams(
          "Give the name of an environment variable, such as SHOP_PASSWORD, not its value.");
    }
    return new Secret(Source.ENVIRONMENT, variable);
  }

  public static Secret fromCommand(String command) {
    var _ = SecretCommand.words(command);
    return new Secret(Source.COMMAND, command.strip());
  }

  /** The password that a file in the form of {@code ~/.pgpass} has for whichever login uses it. */
  public static Secret fromPasswordFile(String path) {
    return new Secret(Source.PASSWORD_FILE, path);
  }

  /**
   * The secret that one of three arguments gives, or null if none does.
   *
   * @param names the arguments' names, for the error if several are given
   */
  public static @Nullable Secret oneOf(
      String names, @Nullable Secret given, @Nullable String variable, @Nullable String command) {
    if (Stream.of(given, variable, command).filter(Objects::nonNull).count() > 1) {
      throw SluiceException.badParams("Give only one of " + names + ".");
    }
    return variable != null
        ? fromEnvironment(variable)
        : command != null ? fromCommand(command) : given;
  }

  /** The same for the three arguments that give a connection its password. */
  public static @Nullable Secret password(
      @Nullable Secret given, @Nullable String variable, @Nullable String command) {
    return oneOf("'password', 'passwordEnv' and 'passwordCommand'", given, variable, command);
  }

  /** This secret for one login. Only a password file has different ones for different logins. */
  public Secret forLogin(List<String> fields) {
    return source == Source.PASSWORD_FILE
        ? new Secret(source, value + "\n" + String.join("\n", fields))
        : this;
  }

  /**
   * Takes the place of a secret that is yet to be supplied. It is read from a variable of its own,
   * so that using it fails by name.
   */
  public static Secret standIn(String place) {
    return fromEnvironment(
        STAND_IN + Digests.sha256Hex(place).substring(0, 10).toUpperCase(Locale.ROOT));
  }

  public static boolean isStandIn(String variable) {
    return variable.startsWith(STAND_IN);
  }

  /** Where it is kept, in words that reveal nothing. */
  public String describe() {
    return switch (source) {
      case PLAIN, SEALED -> "stored";
      case ENVIRONMENT -> "$" + value;
      case COMMAND -> "command";
      case PASSWORD_FILE -> value;
    };
  }

  // Written out because every process gathers the secrets, and the generated methods start slowly.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Secret secret && source == secret.source && value.equals(secret.value);
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }

  @Override
  public String toString() {
    return MASK;
  }
}
