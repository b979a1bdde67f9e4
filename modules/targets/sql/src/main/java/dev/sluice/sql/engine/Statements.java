package dev.sluice.sql.engine;

import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.Trait;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends a session's statements through JDBC, and keeps what the server remarks on them. */
final class Statements {
  private static final int MAX_NOTICES = 20;

  private final Session session;
  private final Postponed postponed;
  private final List<String> notices = new ArrayList<>(0);
  private volatile @Nullable Statement running;

  Statements(Session session, Postponed postponed) {
    this.session = session;
    this.postponed = postponed;
  }

  /** {@code ready} is the statement to run, if the driver has prepared its own. */
  <T> T execute(
      Sql sql,
      @Nullable PreparedStatement ready,
      int fetchRows,
      int maxRows,
      Session.Results<T> results)
      throws SQLException {
    if (ready != null || fetchRows > 0 || maxRows > 0) {
      // Their own rows would be limited too.
      postponed.send();
    }
    List<Postponed.Question> ahead = postponed.take();
    String text = Postponed.before(ahead, sql.text());
    boolean plain = ready == null && sql.params().isEmpty();
    try (Statement statement =
        plain
            ? session.jdbc().createStatement()
            : ready != null ? ready : session.jdbc().prepareStatement(text)) {
      session.cancellation().check();
      running = statement;
      statement.setMaxRows(maxRows);
      statement.setFetchSize(fetchRows);
      try {
        if (plain) {
          statement.setEscapeProcessing(false);
          statement.execute(text);
        } else {
          for (int i = 0; i < sql.params().size(); i++) {
            session.driver().bind((PreparedStatement) statement, i + 1, sql.params().get(i));
          }
          ((PreparedStatement) statement).execute();
        }
      } catch (SQLException e) {
        if (session.engine().has(Trait.NOTICES_ON_FAILURE)) {
          noteWarnings(statement);
        }
        throw e;
      }
      postponed.read(ahead, statement);
      T taken = results.take(statement);
      // A server may report no error for some statements that it was told to stop.
      session.cancellation().check();
      return taken;
    } finally {
      running = null;
    }
  }

  void cancel() throws SQLException {
    Statement statement = running;
    if (statement != null) {
      statement.cancel();
    }
  }

  void noteWarnings(Statement statement) throws SQLException {
    for (SQLWarning warning = statement.getWarnings();
        warning != null && notices.size() < MAX_NOTICES;
        warning = warning.getNextWarning()) {
      notices.add(String.valueOf(warning.getMessage()));
    }
  }

  List<String> notices() {
    return List.copyOf(notices);
  }

  void forgetNotices() {
    notices.clear();
  }
}
