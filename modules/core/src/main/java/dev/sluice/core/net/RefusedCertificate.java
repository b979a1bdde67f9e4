package dev.sluice.core.net;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import java.security.cert.CertificateException;

/** Ends a handshake, and carries the certificate out among the causes of the driver's failure. */
public final class RefusedCertificate extends CertificateException {
  private final ServerCertificate certificate;
  private final ClientTls tls;

  RefusedCertificate(ServerCertificate certificate, ClientTls tls, String reason) {
    super(reason);
    this.certificate = certificate;
    this.tls = tls;
  }

  public ServerCertificate certificate() {
    return certificate;
  }

  /** The failure for the caller. {@code trustTool} is the operator's tool that accepts it. */
  public SluiceException explain(String trustTool, String connection) {
    String named = "The certificate of " + certificate.server();
    String refusal = " does not verify: " + getMessage() + ". No credential was sent.";
    if (tls.trust() != ClientTls.Trust.VERIFIED_OR_ACCEPTED) {
      return new SluiceException(ErrorCode.CONNECTION_FAILED, named + refusal, this);
    }
    boolean changed = tls.accepted() != null;
    var failure =
        new SluiceException(
                ErrorCode.HOST_KEY_UNTRUSTED,
                named + (changed ? " is not the one that was accepted, and" : "") + refusal,
                this)
            .hint(
                "Only the operator can accept it, after checking it on the server: sluice %s --connection %s --fingerprint SHA256:…"
                    .formatted(trustTool.replaceFirst("_", " ").replace('_', '-'), connection))
            .detail("certificate", changed ? "changed" : "unknown")
            .detail("connection", connection)
            .detail("trustTool", trustTool);
    certificate.describe().forEachEntry(failure::detail);
    return failure;
  }
}
