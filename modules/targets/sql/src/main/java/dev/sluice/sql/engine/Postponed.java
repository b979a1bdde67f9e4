package dev.sluice.sql.engine;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.sql.model.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Statements of Sluice's own that are sent ahead of the session's next one, in the same round trip.
 * Only a driver that takes several statements in one text postpones any.
 */
final class Postponed {
  private final Session session;
  private final List<Question> waiting = new ArrayList<>();

  /** One statement, and its rows once it has run. */
  final class Question implements Supplier<List<ArrayNode>> {
    private final String sql;
    private @Nullable List<ArrayNode> rows;

    private Question(String sql) {
      this.sql = sql;
    }

    @Override
    public List<ArrayNode> get() {
      if (rows == null) {
        send();
      }
      if (rows == null) {
        throw new IllegalStateException("Its transaction ended before it ran: " + sql);
      }
      return rows;
    }
  }

  Postponed(Session session) {
    this.session = session;
  }

  Question add(String sql) {
    waiting.add(new Question(sql));
    return waiting.getLast();
  }

  /** Runs those that wait, with no other statement. */
  void send() {
    if (!waiting.isEmpty()) {
      Question last = waiting.removeLast();
      last.rows = session.list(Sql.of(last.sql, null));
    }
  }

  /** Those that wait, which the caller now sends or drops. */
  List<Question> take() {
    List<Question> taken = List.copyOf(waiting);
    waiting.clear();
    return taken;
  }

  static String before(List<Question> ahead, String sql) {
    var text = new StringBuilder();
    ahead.forEach(question -> text.append(question.sql).append(';'));
    return ahead.isEmpty() ? sql : text.append(sql).toString();
  }

  /** Takes their results, which leaves the statement at the one that follows. */
  void read(List<Question> ahead, Statement executed) throws SQLException {
    for (Question question : ahead) {
      ResultSet rows = executed.getResultSet();
      question.rows = rows == null ? List.of() : session.whole(page -> read(rows, page)).rows();
      executed.getMoreResults();
    }
  }

  private void read(ResultSet rows, Page page) {
    try {
      var _ = session.stream(rows, page, 0);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }
}
