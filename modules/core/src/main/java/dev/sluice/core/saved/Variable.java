package dev.sluice.core.saved;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named value of a workspace, or of one of its environments. It holds text or a secret.
 *
 * @param origins where a secret may be sent
 */
@Stored(id = "variable", label = "variable")
public record Variable(
    String name,
    @Nullable String environment,
    @Nullable String text,
    @Nullable Secret secret,
    List<String> origins) {

  /** The name that the store files a variable under. */
  public static String key(String name, @Nullable String environment) {
    return environment == null ? name : environment + "/" + name;
  }
}
