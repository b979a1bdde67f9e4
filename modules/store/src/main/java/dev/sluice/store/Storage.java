package dev.sluice.store;

import dev.sluice.core.Ids;
import dev.sluice.core.files.Home;
import dev.sluice.core.saved.Secret;
import java.time.Clock;
import java.util.List;

/**
 * Where one process keeps its state: in its home, or in the PostgreSQL that {@code SLUICE_STORE}
 * names.
 */
public record Storage(
    Store store,
    Vault vault,
    ActivityLog log,
    RateLimits rates,
    PseudonymStore pseudonyms,
    Runnable closer)
    implements AutoCloseable {
  public static Storage open(Home home) {
    return open(home, Clock.systemUTC());
  }

  public static Storage open(Home home, Clock clock) {
    if (!StoreServer.isConfigured(home)) {
      var vault = new Vault(home);
      return new Storage(
          Store.open(home, vault, clock),
          vault,
          ActivityLog.in(home),
          RateLimits.inMemory(),
          new PseudonymStore(vault, new FilePseudonymLog(home, clock)),
          () -> {});
    }
    var operatorKey = new OperatorKey(home);
    var server = new StoreServer(home);
    try {
      var database = new PostgresDatabase(server);
      Vault vault =
          operatorKey.vault(
              database.transact(
                  statements -> operatorKey.unwrapOrAdopt(statements, Ids.randomBytes(32))));
      return new Storage(
          Store.open(database, new ChangeRecordRows(database), vault, clock),
          vault,
          new PostgresActivityLog(server),
          new PostgresRateLimits(server),
          new PseudonymStore(vault, new PostgresPseudonymLog(database, clock)),
          server::close);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  /** The environment variables that saved items read their secrets from. */
  public List<String> secretVariables() {
    return store.snapshot().secrets().stream()
        .filter(secret -> secret.source() == Secret.Source.ENVIRONMENT)
        .map(Secret::value)
        .sorted()
        .toList();
  }

  @Override
  public void close() {
    pseudonyms.flush();
    closer.run();
  }
}
