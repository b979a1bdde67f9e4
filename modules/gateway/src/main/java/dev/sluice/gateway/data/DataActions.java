package dev.sluice.gateway.data;

import dev.sluice.core.Lazy;
import dev.sluice.core.data.DataOperation;
import dev.sluice.data.manual.Manual;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;

/** Binds these operations to what runs them. */
public final class DataActions {
  private final Actions actions;
  private final LocalFiles files;
  private final Lazy<FeedHost> host;

  public DataActions(Services services, Actions actions) {
    this.actions = actions;
    files = new LocalFiles(services.home());
    host = new Lazy<>(() -> new FeedHost(services, files));
  }

  public Action<?> bind(DataOperation<?> operation, Call call) {
    var tables = new TableActions(files, call);
    return switch (operation) {
      case DataOperation.Capture capture -> tables.capture(capture);
      case DataOperation.Import load -> tables.importFile(load);
      case DataOperation.Drop drop -> tables.drop(drop);
      case DataOperation.ListTables _ -> Action.reading(tables::list);
      case DataOperation.ReadHistory(var question) ->
          Action.reading(() -> tables.history(question));
      case DataOperation.AddFeed add -> feeds(call).add(add);
      case DataOperation.SwitchFeed(var feed, var on) -> feeds(call).turn(feed, on);
      case DataOperation.RemoveFeed(var feed) -> feeds(call).remove(feed);
      case DataOperation.ListFeeds(var feeds) -> Action.reading(() -> feeds(call).list(feeds));
      case DataOperation.Draw draw -> new ChartActions(call).draw(draw);
      case DataOperation.DeleteChart(var chart) -> new ChartActions(call).delete(chart);
      case DataOperation.OnLogs read -> new LogAction(read, actions.ssh(), call);
      case DataOperation.ReadManual read ->
          Action.reading(() -> new Manual().answer(read.topic(), read.search()));
    };
  }

  /** From now on this process runs every feed that no other one is running. */
  public void hostFeeds() {
    host.get().adoptAll();
  }

  public void close() {
    host.ifMade(FeedHost::close);
  }

  private FeedActions feeds(Call call) {
    return new FeedActions(files, host.get(), call);
  }
}
