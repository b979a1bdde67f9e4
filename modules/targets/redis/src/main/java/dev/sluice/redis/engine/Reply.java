package dev.sluice.redis.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.core.SluiceException;
import dev.sluice.redis.model.Bytes;
import java.io.ByteArrayInputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.PushConsumerChainImpl;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.RedisInputStream;

/** One answer of the server, as Jedis has parsed it. An error is an answer too. */
public record Reply(@Nullable Object parsed) {
  /** Jedis tells an empty map from an empty array only by giving this very object. */
  private static final Object EMPTY_MAP =
      requireNonNull(
          read(new RedisInputStream(new ByteArrayInputStream("%0\r\n".getBytes(UTF_8)))).parsed);

  public static Reply read(RedisInputStream in) {
    try {
      return new Reply(Protocol.read(in, PushConsumerChainImpl.of()));
    } catch (JedisDataException error) {
      return new Reply(error);
    }
  }

  public boolean isNull() {
    return parsed == null;
  }

  public boolean isError() {
    return parsed instanceof JedisDataException;
  }

  public boolean isError(String start) {
    return isError() && text().startsWith(start);
  }

  /** This answer, unless it is an error. */
  public Reply orThrow() {
    if (isError()) {
      throw SluiceException.queryError("The server answered: " + text());
    }
    return this;
  }

  @SuppressWarnings("ReferenceEquality")
  public boolean isMap() {
    return parsed instanceof List<?> list
        && (list.isEmpty() ? parsed == EMPTY_MAP : list.getFirst() instanceof Map.Entry);
  }

  public Bytes bytes() {
    return switch (parsed) {
      case null -> Bytes.from("");
      case byte[] bytes -> Bytes.of(bytes);
      case JedisDataException error -> Bytes.from(String.valueOf(error.getMessage()));
      case Double score when score.isInfinite() -> Bytes.from(score > 0 ? "inf" : "-inf");
      default -> Bytes.from(parsed);
    };
  }

  public String text() {
    return bytes().text();
  }

  /** Zero for anything but an integer. */
  public long number() {
    return parsed instanceof Long number ? number : 0;
  }

  /** An array's elements, and none of anything else. */
  public List<Reply> items() {
    return parsed instanceof List<?> list ? list.stream().map(Reply::new).toList() : List.of();
  }

  public Reply item(int index) {
    return new Reply(
        parsed instanceof List<?> list && index < list.size() ? list.get(index) : null);
  }

  /** A map's entries, in the server's order. */
  public Map<Bytes, Reply> fields() {
    var fields = new LinkedHashMap<Bytes, Reply>();
    for (Reply item : items()) {
      if (item.parsed instanceof Map.Entry<?, ?> entry) {
        fields.put(new Reply(entry.getKey()).bytes(), new Reply(entry.getValue()));
      }
    }
    return fields;
  }

  public Reply field(String name) {
    return fields().getOrDefault(Bytes.from(name), new Reply(null));
  }
}
