package dev.sluice.testkit;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * A private CA made with OpenSSL, with {@code server} and {@code client} certificates for
 * 127.0.0.1. Each has a .pem, a .key and a .p12 file.
 */
public record Certificates(Path folder) {
  public static final String PASSWORD = "store-pass-1";

  public static Certificates create(Path folder) {
    var made = new Certificates(folder);
    made.openssl(
        "req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=ca -keyout @ca.key -out @ca.pem");
    for (String name : List.of("server", "client")) {
      made.openssl(
          "req -x509 -days 2 -nodes -newkey rsa:2048 -subj /CN=NAME -CA @ca.pem -CAkey @ca.key -addext basicConstraints=CA:false -addext subjectAltName=IP:127.0.0.1 -keyout @NAME.key -out @NAME.pem"
              .replace("NAME", name));
      made.openssl(
          "pkcs12 -export -in @NAME.pem -inkey @NAME.key -certfile @ca.pem -out @NAME.p12 -passout pass:"
                  .replace("NAME", name)
              + PASSWORD);
    }
    return made;
  }

  /** Runs OpenSSL. A word that starts with {@code @} names a file here. */
  public void openssl(String arguments) {
    Programs.run(
        Stream.concat(
                Stream.of(Programs.require("openssl", "openssl")),
                Stream.of(arguments.split(" "))
                    .map(word -> word.startsWith("@") ? file(word.substring(1)) : word))
            .toArray());
  }

  public String file(String name) {
    return folder.resolve(name).toString();
  }

  /** For a server that trusts the CA's clients. */
  public SSLContext serverContext() throws GeneralSecurityException, IOException {
    KeyStore own = KeyStore.getInstance(new File(file("server.p12")), PASSWORD.toCharArray());
    var keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(own, PASSWORD.toCharArray());
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry("ca", own.getCertificateChain(own.aliases().nextElement())[1]);
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
