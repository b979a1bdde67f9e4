package dev.sluice.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Digests;
import dev.sluice.core.Json;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A record's place in the chain. A line is {@code {"seq":N,…,"hash":"…"}}, where the hash is the
 * SHA-256 of the previous record's hash and this line up to the comma before {@code "hash"}.
 */
record ChainLink(long seq, String hash) {
  static final ChainLink START = new ChainLink(0, "0".repeat(64));

  private static final String HASH_FIELD = ",\"hash\":\"";
  private static final int TAIL = HASH_FIELD.length() + 64 + 2;
  private static final Pattern HEAD = Pattern.compile("\\{\"seq\":(\\d{1,18}),");

  /** The link that a line claims, unless it is not a whole record. */
  static Optional<ChainLink> claimedBy(String line) {
    Matcher head = HEAD.matcher(line);
    if (!head.lookingAt()
        || !line.startsWith(HASH_FIELD, line.length() - TAIL)
        || !line.endsWith("\"}")) {
      return Optional.empty();
    }
    return Optional.of(
        new ChainLink(
            Long.parseLong(head.group(1)), line.substring(line.length() - 66, line.length() - 2)));
  }

  /** The records that the lines hold, less those that are damaged. */
  static Stream<ObjectNode> records(Stream<String> lines, ActivityLog.LineFilter filter) {
    return lines
        .filter(line -> claimedBy(line).filter(link -> filter.passes(link.seq(), line)).isPresent())
        .flatMap(ChainLink::parse);
  }

  private static Stream<ObjectNode> parse(String line) {
    try {
      return Stream.of(Json.read(line, ObjectNode.class));
    } catch (UncheckedIOException damaged) {
      // Listing goes on past it; verify is what reports it.
      return Stream.empty();
    }
  }

  record Line(String text, ChainLink link) {}

  /** The line that follows this link with an event, given as a JSON object. */
  Line next(long nextSeq, String eventJson) {
    String body = "{\"seq\":" + nextSeq + "," + eventJson.substring(1, eventJson.length() - 1);
    String nextHash = hashOf(body);
    return new Line(body + HASH_FIELD + nextHash + "\"}", new ChainLink(nextSeq, nextHash));
  }

  boolean isFollowedBy(ChainLink claimed, String line) {
    return claimed.seq == seq + 1
        && claimed.hash.equals(hashOf(line.substring(0, line.length() - TAIL)));
  }

  private String hashOf(String body) {
    return Digests.sha256Hex(hash + body);
  }
}
