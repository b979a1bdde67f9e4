package dev.sluice.jlink.bench;

import static dev.sluice.testkit.Cases.args;

import dev.sluice.jlink.Image;
import dev.sluice.testkit.MariadbServer;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.TestDatabase;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * A read of 300 customers with pseudonyms on, beside the same read in a workspace that shows them.
 */
final class PseudonymCost {
  private static final int PAGE = 300;
  private static final int READS = Integer.getInteger("reads", 200);

  private static final String CUSTOMERS =
      """
      create table customers(id int primary key, name varchar(60), email varchar(80), status varchar(20),
        balance numeric(10, 2), visits int, joined date, country varchar(2));
      insert into customers
      select seq, concat('Customer ', seq), concat('customer.', seq, '@example.com'), 'active', seq * 37 %% 100000 / 100.0,
        seq %% 90, date '2026-01-01', 'DE'
      from %s
      """;

  private final Image image;
  private final Report report = new Report();

  PseudonymCost(Image image) {
    this.image = image;
  }

  Report run() {
    int rows = READS * PAGE;
    measure(
        "PostgreSQL",
        PostgresServer.shared()
            .newDatabase()
            .run(CUSTOMERS.formatted("generate_series(1, " + rows + ") seq")));
    measure(
        "MariaDB",
        MariadbServer.shared().newDatabase().run(CUSTOMERS.formatted("seq_1_to_" + rows)));
    return report;
  }

  private void measure(String engine, TestDatabase db) {
    for (String kind : List.of("shown", "recognised", "marked")) {
      String workspace = engine + "-" + kind;
      image.setUp(
          "workspace create " + workspace,
          "db create-connection db %s --workspace %s".formatted(db.url(), workspace),
          "workspace set-policy --environment-type prod --personal-data %s --workspace %s"
              .formatted(kind.equals("shown") ? "shown" : "pseudonyms", workspace));
    }
    image.setUp("db mark-personal db --columns customers.name --workspace " + engine + "-marked");
    for (String kind : List.of("recognised", "marked")) {
      try (Contender.Running with = start(Report.SLUICE, engine + "-" + kind);
          Contender.Running without = start("Values shown", engine + "-shown")) {
        takeTurns(engine + ", " + kind + ", all new (ms)", List.of(with, without), read -> read);
        takeTurns(engine + ", " + kind + ", seen before (ms)", List.of(with, without), _ -> 0);
      }
    }
  }

  /** The first half of the reads only warms up. */
  private void takeTurns(
      String measure, List<Contender.Running> servers, IntUnaryOperator pageOfRead) {
    for (int read = 0; read < READS; read++) {
      int last = (pageOfRead.applyAsInt(read) + 1) * PAGE;
      var question =
          new Contender.Question(
              "select * from customers where id between %d and %d order by id"
                  .formatted(last - PAGE + 1, last),
              "[" + last + ",");
      for (Contender.Running server : read % 2 == 0 ? servers : servers.reversed()) {
        double millis = server.time(question);
        if (read >= READS / 2) {
          report.add(measure, server.contender().name(), millis);
        }
      }
    }
  }

  private Contender.Running start(String name, String workspace) {
    return new Contender(
            name,
            image.process("mcp", "--workspace", workspace),
            sql ->
                args(
                    "name",
                    "db_query_readonly",
                    "arguments",
                    args("connection", "db", "sql", sql, "limit", 1000, "maxBytes", 1_000_000)))
        .start();
  }
}
