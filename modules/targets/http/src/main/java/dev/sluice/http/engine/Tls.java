package dev.sluice.http.engine;

import dev.sluice.core.net.KeyFiles;
import dev.sluice.core.saved.Secret;
import dev.sluice.http.model.AllowedOrigin;
import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;

/**
 * The certificates to trust and the client's own. The files' times are part of it, so a renewed
 * certificate is used from the next call.
 */
record Tls(AllowedOrigin settings, List<Long> modified) {
  static Tls of(AllowedOrigin settings) {
    return new Tls(
        settings,
        Stream.of(settings.caFile(), settings.clientCert(), settings.clientKey())
            .filter(Objects::nonNull)
            .map(file -> new File(file).lastModified())
            .toList());
  }

  /** A TLS socket that will accept only a certificate for {@code host}, whatever the address. */
  static SSLSocket over(Socket socket, SSLContext context, String host, int port)
      throws IOException {
    String name = host.replaceAll("^\\[|[\\].]$", "");
    var secured = (SSLSocket) context.getSocketFactory().createSocket(socket, name, port, true);
    SSLParameters parameters = secured.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    if (ForbiddenAddresses.literal(name).isEmpty()) {
      parameters.setServerNames(List.of(new SNIHostName(name)));
    }
    secured.setSSLParameters(parameters);
    return secured;
  }

  SSLContext context(Function<Secret, String> reveal) {
    String ca = settings.caFile();
    String certificate = settings.clientCert();
    Secret password = settings.keyPassword();
    return KeyFiles.context(
        "origin",
        context ->
            context.init(
                certificate == null
                    ? null
                    : KeyFiles.identity(
                        certificate,
                        settings.clientKey(),
                        (password == null ? "" : reveal.apply(password)).toCharArray()),
                ca == null ? null : new TrustManager[] {KeyFiles.trust(ca)},
                null));
  }
}
