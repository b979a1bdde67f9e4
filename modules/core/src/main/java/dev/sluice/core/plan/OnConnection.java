package dev.sluice.core.plan;

import dev.sluice.core.saved.Saved;
import java.util.List;

/** An operation whose target is one saved connection, of the kind {@code C}. */
public interface OnConnection<C, R> extends Operation<R> {
  Saved<C> connection();

  @Override
  default String target() {
    return connection().name();
  }

  @Override
  default List<Saved<?>> uses() {
    return List.of(connection());
  }
}
