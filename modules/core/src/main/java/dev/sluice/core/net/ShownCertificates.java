package dev.sluice.core.net;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The certificates that a connection's servers showed, for the operator to accept. A connection
 * keeps what was accepted as a fingerprint for each {@code host:port}.
 */
public record ShownCertificates(List<ServerCertificate> all) {
  public ObjectNode describe(Map<String, String> accepted) {
    return Json.listing(
        "certificates",
        all,
        each -> each.describe().put("accepted", accepted.containsValue(each.fingerprint())));
  }

  /** Those with this fingerprint, of which there must be one. */
  public ShownCertificates matching(String fingerprint) {
    List<ServerCertificate> matching =
        all.stream().filter(each -> each.fingerprint().equals(fingerprint)).toList();
    if (matching.isEmpty()) {
      throw new SluiceException(
              ErrorCode.HOST_KEY_UNTRUSTED,
              "The server shows no certificate with that fingerprint, so nothing was trusted.")
          .detail("presented", all.stream().map(ServerCertificate::fingerprint).toList());
    }
    return new ShownCertificates(matching);
  }

  public Map<String, String> addedTo(Map<String, String> accepted) {
    var more = new TreeMap<>(accepted);
    all.forEach(each -> more.put(each.server().toString(), each.fingerprint()));
    return more;
  }
}
