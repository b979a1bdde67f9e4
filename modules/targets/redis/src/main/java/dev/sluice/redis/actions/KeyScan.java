package dev.sluice.redis.actions;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.net.Server;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.redis.engine.KeySummary;
import dev.sluice.redis.engine.Link;
import dev.sluice.redis.engine.Reply;
import dev.sluice.redis.engine.Servers;
import dev.sluice.redis.model.Bytes;
import dev.sluice.redis.model.RedisOperation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Pages the keys of every master with {@code SCAN}, so that the server is never held up. */
final class KeyScan {
  private static final int USUAL_LIMIT = 100;
  private static final int STEP = 1_000;

  /** Ends a page whose pattern matches little, after about half a million keys. */
  private static final int MAX_STEPS = 500;

  /** {@code masters} is a hash of their list, without which {@code node} means nothing. */
  private static final Pattern CURSOR =
      Pattern.compile("(?<masters>\\w+)n(?<node>\\d{1,4})c(?<cursor>\\p{XDigit}{1,16})");

  private final RedisOperation.Scan scan;
  private final String pattern;
  private final Servers servers;
  private final Call call;
  private final List<Server> masters;
  private final Set<Bytes> seen = new HashSet<>();
  private int node;
  private long cursor;

  KeyScan(RedisOperation.Scan scan, Servers servers, Call call) {
    this.scan = scan;
    this.servers = servers;
    this.call = call;
    pattern = new PseudonymWords(call.pseudonyms()).pattern(scan.match());
    masters = servers.masters();
    if (scan.cursor() != null) {
      Matcher given = CURSOR.matcher(scan.cursor());
      if (!given.matches() || !given.group("masters").equals(mastersHash())) {
        throw SluiceException.badParams("'cursor' is not a nextCursor of these servers.")
            .hint("Start again without it.");
      }
      node = Integer.parseInt(given.group("node"));
      cursor = Long.parseUnsignedLong(given.group("cursor"), 16);
    }
  }

  ObjectNode run() {
    RowSink sink = call.request().rows();
    if (sink != null && scan.limit() == null) {
      return stream(sink);
    }
    List<KeySummary> keys = page(requireNonNullElse(scan.limit(), USUAL_LIMIT));
    ObjectNode result = describe(keys);
    return node < masters.size()
        ? result.put("nextCursor", mastersHash() + "n" + node + "c" + Long.toHexString(cursor))
        : result;
  }

  private ObjectNode stream(RowSink sink) {
    sink.columns(
        List.of(
            new Rows.Column("key", "text"),
            new Rows.Column("type", "text"),
            new Rows.Column("size", "integer"),
            new Rows.Column("bytes", "integer"),
            new Rows.Column("ttlMs", "integer")));
    long rows = 0;
    while (node < masters.size()) {
      for (JsonNode key : describe(page(5 * STEP)).path("keys")) {
        if (!sink.row(Json.array().addAll(key.valueStream().toList()))) {
          return Json.object().put("rowCount", rows);
        }
        rows++;
      }
    }
    return Json.object().put("rowCount", rows);
  }

  private ObjectNode describe(List<KeySummary> keys) {
    return Values.result(call, values -> Json.listing("keys", keys, values::summary));
  }

  private List<KeySummary> page(int limit) {
    var keys = new ArrayList<KeySummary>();
    while (node < masters.size() && keys.size() < limit) {
      if (!servers.on(masters.get(node), link -> fill(link, keys, limit))) {
        break;
      }
      node++;
    }
    return keys;
  }

  /** Returns whether this server has no more. A step that overfills the page is taken shorter. */
  private boolean fill(Link link, List<KeySummary> keys, int limit) {
    List<String> type = scan.type() == null ? List.of() : List.of("TYPE", scan.type());
    int count = STEP;
    for (int steps = 0; steps < MAX_STEPS && keys.size() < limit; steps++) {
      Reply step =
          link.send("SCAN", Long.toUnsignedString(cursor), "MATCH", pattern, "COUNT", count, type)
              .orThrow();
      List<Bytes> found = step.item(1).items().stream().map(Reply::bytes).toList();
      if (keys.size() + found.size() > limit) {
        if (count > 1) {
          count = Math.max(1, count * (limit - keys.size()) / (found.size() + 1));
          continue;
        }
        if (!keys.isEmpty()) {
          return false;
        }
      }
      KeySummary.of(link, found.stream().filter(seen::add).toList(), true).stream()
          .filter(KeySummary::exists)
          .forEach(keys::add);
      cursor = Long.parseUnsignedLong(step.item(0).text());
      if (cursor == 0) {
        return true;
      }
    }
    return false;
  }

  private String mastersHash() {
    return Integer.toHexString(masters.toString().hashCode());
  }
}
