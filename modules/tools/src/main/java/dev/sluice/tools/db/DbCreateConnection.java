package dev.sluice.tools.db;

import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.db.DbConnection;
import dev.sluice.core.db.DbUrl;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Save a database connection. Its password is encrypted, and nothing connects until it is used.",
    example =
        "--name orders --url postgres://app@db.example.com/orders --password-env ORDERS_PASSWORD",
    atMost = Effect.WRITE)
record DbCreateConnection(
    @Arg("Its name.") String name,
    @Arg("postgres://user:password@host:5432/database, or sqlite:/path/to/file.") String url,
    @Arg("The password, if it is not in the URL.") @Nullable Secret password,
    @Arg(value = "An environment variable to read the password from.", operatorOnly = true)
        @Nullable String passwordEnv,
    @Arg(value = "Refuse every write through it, whatever the policy.", operatorOnly = true)
        boolean readOnly)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    DbUrl parsed = DbUrl.parse(url);
    if (parsed.address().host() == null) {
      scope.requireOperator("connect to a local database file");
    }
    if (!parsed.address().options().isEmpty()) {
      scope.requireOperator("set driver options");
    }
    Secret secret =
        passwordEnv != null
            ? Secret.fromEnvironment(passwordEnv)
            : password != null ? password : parsed.password();
    var connection = new DbConnection(parsed.address(), secret, readOnly);
    return Plan.change(
        Json.object().put("name", name).setAll(connection.describe()),
        scope.create(Names.checked("a connection", name), connection));
  }
}
