package dev.sluice.core.text;

import dev.sluice.core.SluiceException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;

/** Web origins: a scheme, a host and a port. */
public final class Origins {
  private Origins() {}

  /** The origin of an http or https URL, in lower case and without a default port. */
  public static String normalized(String url) {
    try {
      URI uri = new URI(url.strip());
      String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
      if (uri.getHost() != null
          && uri.getPort() <= 65_535
          && (scheme.equals("http") || scheme.equals("https"))) {
        boolean defaultPort =
            uri.getPort() < 0 || uri.getPort() == (scheme.equals("http") ? 80 : 443);
        return scheme
            + "://"
            + uri.getHost().toLowerCase(Locale.ROOT)
            + (defaultPort ? "" : ":" + uri.getPort());
      }
    } catch (URISyntaxException e) {
      // Refused below, like any other text that names no origin.
    }
    throw SluiceException.badParams(
        "'" + Names.abbreviate(url) + "' is not an origin such as https://api.example.com.");
  }
}
