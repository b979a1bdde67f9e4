package dev.sluice.redis.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.net.ShownCertificates;
import dev.sluice.core.plan.LocalOperation;
import dev.sluice.core.plan.OnConnection;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.saved.Saved;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the Redis tools do. */
public sealed interface RedisOperation<R> extends Operation<R> {
  /** An operation that reaches a server. */
  sealed interface OnServer<R> extends RedisOperation<R>, OnConnection<RedisConnection, R> {}

  /** Asks the server what a command would do, without sending it. */
  record Describe(Saved<RedisConnection> connection, Command command)
      implements OnServer<CommandFacts> {}

  record Send(Saved<RedisConnection> connection, CommandFacts facts)
      implements OnServer<ObjectNode> {
    @Override
    public boolean bindsRows() {
      return !facts.changedKeys().isEmpty();
    }
  }

  record Scan(
      Saved<RedisConnection> connection,
      String match,
      @Nullable String type,
      @Nullable Integer limit,
      @Nullable String cursor)
      implements OnServer<ObjectNode> {}

  record Health(Saved<RedisConnection> connection) implements OnServer<ObjectNode> {}

  record LogIn(Saved<RedisConnection> connection) implements OnServer<ObjectNode> {}

  record ReadCertificates(Saved<RedisConnection> connection)
      implements OnServer<ShownCertificates> {}

  record FindUndo(String id) implements RedisOperation<KeyUndo>, LocalOperation<KeyUndo> {}

  /** Takes changes back, the newest first. */
  record Undo(Saved<RedisConnection> connection, List<String> ids) implements OnServer<ObjectNode> {
    @Override
    public Optional<Operation<ObjectNode>> withEarlierUndo(Operation<?> earlier) {
      return earlier instanceof Undo other && other.target().equals(target())
          ? Optional.of(
              new Undo(connection, Stream.concat(ids.stream(), other.ids.stream()).toList()))
          : Optional.empty();
    }
  }
}
