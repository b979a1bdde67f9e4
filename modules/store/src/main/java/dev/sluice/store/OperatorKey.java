package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.Home;
import dev.sluice.core.text.TextFiles;
import java.nio.file.Path;
import java.sql.SQLException;

/**
 * The key that the operator gives each process of a shared store. It wraps the store's own key, so
 * a home moves there with nothing encrypted anew.
 */
final class OperatorKey {
  static final String VARIABLE = "SLUICE_STORE_KEY";
  private static final int MIN_LENGTH = 32;

  private final Home home;
  private final Vault wrapper;

  OperatorKey(Home home) {
    this.home = home;
    String file = home.environment().getOrDefault(VARIABLE + "_FILE", "");
    String text =
        (file.isEmpty()
                ? home.environment().getOrDefault(VARIABLE, "")
                : TextFiles.read(Path.of(file)))
            .strip();
    if (text.length() < MIN_LENGTH) {
      throw SluiceException.badParams(
              "A shared store needs its encryption key, of at least %s characters, in %s or in the file that %s_FILE names."
                  .formatted(MIN_LENGTH, VARIABLE, VARIABLE))
          .hint(
              "Make one with: openssl rand -hex 32. Give every instance the same one, and keep a copy.");
    }
    wrapper = vault(text.getBytes(UTF_8));
  }

  Vault vault(byte[] key) {
    return new Vault(home, () -> key, () -> VARIABLE);
  }

  /** The store's own key. One that has none yet takes {@code candidate}. */
  byte[] unwrapOrAdopt(Statements statements, byte[] candidate) throws SQLException {
    statements.update(
        "update shared_state set wrapped_key = ? where wrapped_key is null",
        (Object) wrapper.encrypt(candidate));
    byte[] wrapped =
        statements.query("select wrapped_key from shared_state", row -> row.getBytes(1)).getFirst();
    try {
      return wrapper.decrypt(wrapped);
    } catch (SluiceException e) {
      throw new SluiceException(
          ErrorCode.AUTH_DENIED,
          VARIABLE + " is not the key that this shared store was made with.",
          e);
    }
  }
}
