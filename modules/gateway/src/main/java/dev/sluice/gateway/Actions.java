package dev.sluice.gateway;

import dev.sluice.core.Lazy;
import dev.sluice.core.api.ApiOperation;
import dev.sluice.core.data.DataOperation;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.entity.EntityOperation;
import dev.sluice.core.flow.FlowOperation;
import dev.sluice.core.home.HomeOperation;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.plan.StoreChange;
import dev.sluice.core.plan.SystemOperation;
import dev.sluice.core.ssh.SshOperation;
import dev.sluice.gateway.api.ApiActions;
import dev.sluice.gateway.data.DataActions;
import dev.sluice.gateway.db.SqlActions;
import dev.sluice.gateway.entity.EntityActions;
import dev.sluice.gateway.flow.FlowActions;
import dev.sluice.gateway.home.HomeActions;
import dev.sluice.gateway.ssh.SshActions;

/** Binds each family of operations to its engine, which is loaded when it is first needed. */
public final class Actions {
  private final Lazy<SqlActions> sql;
  private final Lazy<SshActions> ssh;
  private final Lazy<ApiActions> api;
  private final Lazy<FlowActions> flow;
  private final Lazy<EntityActions> entity;
  private final Lazy<DataActions> data;
  private final Lazy<HomeActions> home;

  Actions(Services services) {
    sql = new Lazy<>(() -> new SqlActions(services, this));
    ssh = new Lazy<>(() -> new SshActions(services, this));
    api = new Lazy<>(() -> new ApiActions(services, this));
    flow = new Lazy<>(() -> new FlowActions(services, this));
    entity = new Lazy<>(() -> new EntityActions(services, this));
    data = new Lazy<>(() -> new DataActions(services, this));
    home = new Lazy<>(HomeActions::new);
  }

  // Each family pairs an Operation<R> with an Action<R>; a switch cannot carry R through.
  @SuppressWarnings("unchecked")
  public <R> Action<R> bind(Operation<R> operation, Call call) {
    return (Action<R>)
        switch (operation) {
          case StoreChange change -> new StoreAction(change, call);
          case SystemOperation<R> system -> SystemActions.bind(system, call);
          case SqlOperation<R> own -> sql.get().bind(own, call);
          case SshOperation<R> own -> ssh.get().bind(own, call);
          case ApiOperation<R> own -> api.get().bind(own, call);
          case FlowOperation<R> own -> flow.get().bind(own, call);
          case EntityOperation<R> own -> entity.get().bind(own, call);
          case DataOperation<R> own -> data.get().bind(own, call);
          case HomeOperation<R> own -> home.get().bind(own, call);
        };
  }

  public SqlActions sql() {
    return sql.get();
  }

  public SshActions ssh() {
    return ssh.get();
  }

  public ApiActions api() {
    return api.get();
  }

  public DataActions data() {
    return data.get();
  }

  /** Those that make calls of their own end before the engines that they use. */
  void close() {
    flow.ifMade(FlowActions::close);
    data.ifMade(DataActions::close);
    entity.ifMade(EntityActions::close);

    api.ifMade(ApiActions::close);
    sql.ifMade(SqlActions::close);
    ssh.ifMade(SshActions::close);
  }
}
