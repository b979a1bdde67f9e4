package dev.sluice.ssh.engine;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.ssh.model.HostKey;
import dev.sluice.ssh.model.HostRestrictions.Algorithms;
import dev.sluice.ssh.model.SshHost;
import java.security.PublicKey;
import java.security.interfaces.RSAPublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.jspecify.annotations.Nullable;

/** Judges the key that a host presents, before any credential is sent. */
sealed interface HostCheck {
  SshHost host();

  /** The host key algorithms to propose, best first. */
  List<String> choose(List<String> supported);

  boolean accepts(PublicKey presented);

  /** Accepts only what {@code known_hosts} or the operator vouches for. */
  final class Trusted implements HostCheck {
    private final SshHost host;
    private final LocalUser user;
    private final KnownHosts known;
    private final List<HostKey> trusted = new ArrayList<>();
    private volatile @Nullable SluiceException refusal;

    Trusted(Route.Hop hop, LocalUser user) {
      host = hop.host();
      this.user = user;
      known = KnownHosts.of(host, user);
      if (hop.accepted() != null) {
        trusted.add(hop.accepted());
      }
      trusted.addAll(known.keys());
    }

    @Override
    public SshHost host() {
      return host;
    }

    /** Puts the types of the known keys first, since a host presents only one of its keys. */
    @Override
    public List<String> choose(List<String> supported) {
      List<String> types = trusted.stream().map(HostKey::keyType).toList();
      return supported.stream()
          .filter(algorithm -> !isCertificate(algorithm) || !known.authorities().isEmpty())
          .sorted(
              comparingInt(
                  algorithm -> {
                    int rank = types.indexOf(KeyUtils.getCanonicalKeyType(algorithm));
                    return isCertificate(algorithm) ? -1 : rank < 0 ? types.size() : rank;
                  }))
          .toList();
    }

    /** SSHD has already checked a certificate's signature, dates and principals. */
    @Override
    public boolean accepts(PublicKey presented) {
      try {
        check(presented);
      } catch (SluiceException refused) {
        refusal = refused;
      }
      return refusal == null;
    }

    private void check(PublicKey presented) {
      HostKey key = describe(host, presented);
      OpenSshCertificate certificate =
          presented instanceof OpenSshCertificate certified ? certified : null;
      HostKey signer = certificate == null ? null : describe(host, certificate.getCaPubKey());
      if (holds(known.revoked(), key) || holds(known.revoked(), signer)) {
        throw untrusted(key, "revoked", "is revoked in known_hosts");
      }
      for (String file : host.restricted().revokedKeys()) {
        if (RevokedKeys.revokes(user.resolve(file), presented)) {
          throw untrusted(key, "revoked", "is revoked in " + file);
        }
      }
      if ((certificate == null ? presented : certificate.getCertPubKey())
              instanceof RSAPublicKey rsa
          && rsa.getModulus().bitLength() < host.restricted().minRsaBits()) {
        throw untrusted(key, "weak", "is shorter than RequiredRSASize allows");
      }
      boolean certified =
          certificate != null
              && holds(known.authorities(), signer)
              && TrustSettings.allows(
                  host, Algorithms.CA_SIGNATURE_ALGORITHMS, certificate.getSignatureAlgorithm());
      if (!certified && !holds(trusted, key)) {
        throw trusted.isEmpty()
            ? untrusted(key, "unknown", "is not known")
            : untrusted(
                key, "changed", "has changed, so another machine may be answering in its place");
      }
    }

    Optional<SluiceException> refusal() {
      return Optional.ofNullable(refusal);
    }

    private static boolean holds(List<HostKey> keys, @Nullable HostKey wanted) {
      return wanted != null
          && keys.stream().anyMatch(key -> key.fingerprint().equals(wanted.fingerprint()));
    }

    private static SluiceException untrusted(HostKey key, String state, String inWords) {
      return new SluiceException(
              ErrorCode.HOST_KEY_UNTRUSTED,
              "The key of %s (%s %s) %s. No credential was sent."
                  .formatted(key.host(), key.keyType(), key.fingerprint(), inWords))
          .hint(
              state.equals("revoked") || state.equals("weak")
                  ? null
                  : "Only the operator can accept it, after checking it on the host: sluice ssh trust-host --connection NAME --fingerprint SHA256:…")
          .detail("hostKey", state)
          .detail("host", key.host())
          .detail("keyType", key.keyType())
          .detail("fingerprint", key.fingerprint());
    }
  }

  /** Learns a key of a type that has not been seen yet, and accepts nothing. */
  record Survey(SshHost host, List<HostKey> seen) implements HostCheck {
    @Override
    public List<String> choose(List<String> supported) {
      List<String> types = seen.stream().map(HostKey::keyType).toList();
      return supported.stream()
          .filter(algorithm -> !isCertificate(algorithm))
          .sorted(comparing(algorithm -> types.contains(KeyUtils.getCanonicalKeyType(algorithm))))
          .toList();
    }

    @Override
    public boolean accepts(PublicKey presented) {
      seen.add(describe(host, presented));
      return false;
    }
  }

  static HostKey describe(SshHost host, PublicKey presented) {
    PublicKey key =
        presented instanceof OpenSshCertificate certificate
            ? certificate.getCertPubKey()
            : presented;
    return new HostKey(host.knownAs(), KeyUtils.getKeyType(key), KeyUtils.getFingerPrint(key));
  }

  private static boolean isCertificate(String algorithm) {
    return algorithm.contains("-cert-");
  }
}
