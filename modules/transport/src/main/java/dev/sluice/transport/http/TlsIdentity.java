package dev.sluice.transport.http;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Pem;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A server's certificate chain and key, and the host names that the certificate is for. */
public record TlsIdentity(SSLContext context, Set<String> names) {
  private static final Set<Integer> DNS_AND_IP = Set.of(2, 7);

  /** Reads PEM files, as certificate authorities issue them. */
  public static TlsIdentity read(Path certificates, Path key) {
    try {
      X509Certificate[] chain =
          Pem.certificates(certificates).stream()
              .map(X509Certificate.class::cast)
              .toArray(X509Certificate[]::new);
      PrivateKey secret = Pem.privateKey(key, chain[0].getPublicKey(), new char[0]);
      if (!arePair(secret, chain[0].getPublicKey())) {
        throw SluiceException.badParams(
            key + " is not the key of the first certificate in " + certificates + ".");
      }
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("sluice", secret, new char[0], chain);
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, new char[0]);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return new TlsIdentity(context, names(chain[0]));
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw new SluiceException(
          ErrorCode.BAD_PARAMS,
          "%s and %s are not a PEM certificate and its unencrypted key: %s"
              .formatted(certificates, key, e.getMessage()),
          e);
    }
  }

  /** With another's key the server would start, and then fail every handshake. */
  private static boolean arePair(PrivateKey secret, PublicKey published)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (secret.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> secret.getAlgorithm();
            });
    signature.initSign(secret);
    byte[] signed = signature.sign();
    signature.initVerify(published);
    return signature.verify(signed);
  }

  private static Set<String> names(X509Certificate certificate) throws CertificateParsingException {
    return requireNonNullElse(certificate.getSubjectAlternativeNames(), List.<List<?>>of()).stream()
        .filter(name -> name.getFirst() instanceof Integer kind && DNS_AND_IP.contains(kind))
        .map(name -> String.valueOf(name.get(1)))
        .collect(Collectors.toSet());
  }
}
