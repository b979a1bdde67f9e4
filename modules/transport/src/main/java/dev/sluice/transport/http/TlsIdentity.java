package dev.sluice.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A server's certificate chain and key, and the host names that the certificate is for. */
public record TlsIdentity(SSLContext context, Set<String> names) {
  private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");
  private static final Set<Integer> DNS_AND_IP = Set.of(2, 7);

  /** Reads PEM files, as certificate authorities issue them. */
  public static TlsIdentity read(Path certificates, Path key) {
    Matcher pem = KEY.matcher(TextFiles.read(key));
    if (!pem.find()) {
      throw SluiceException.badParams(key + " holds no unencrypted PKCS #8 key.")
          .hint("Convert it: openssl pkcs8 -topk8 -nocrypt -in OLD -out NEW");
    }
    try {
      X509Certificate[] chain =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(
                  new ByteArrayInputStream(TextFiles.read(certificates).getBytes(UTF_8)))
              .stream()
              .map(X509Certificate.class::cast)
              .toArray(X509Certificate[]::new);
      if (chain.length == 0) {
        throw SluiceException.badParams(certificates + " holds no certificate.");
      }
      PrivateKey secret =
          KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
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
          certificates
              + " and "
              + key
              + " are not a PEM certificate and its key: "
              + e.getMessage(),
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
