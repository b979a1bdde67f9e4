package dev.sluice.launcher;

import dev.sluice.core.Lazy;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.gateway.SluiceGateway;
import dev.sluice.shell.Operator;
import dev.sluice.shell.Screen;
import dev.sluice.store.Home;
import dev.sluice.tools.Tools;
import java.util.Map;

/** One process's wiring. The home is opened only by commands that need it. */
final class App implements AutoCloseable {
  private final Screen screen;
  private final Lazy<ToolCatalog> tools = new Lazy<>(Tools::catalog);
  private final Lazy<Home> home;
  private final Lazy<SluiceGateway> gateway;

  App(Map<String, String> environment, Screen screen) {
    this.screen = screen;
    home = new Lazy<>(() -> Home.open(environment));
    gateway = new Lazy<>(() -> new SluiceGateway(home.get(), tools.get()));
  }

  Screen screen() {
    return screen;
  }

  ToolCatalog tools() {
    return tools.get();
  }

  Home home() {
    return home.get();
  }

  Gateway gateway() {
    return gateway.get();
  }

  /** An operator whose call is stopped on its target if the process is told to end. */
  Operator operator(String channel, Screen on, Workspace workspace) {
    var operator = new Operator(gateway(), on, channel, workspace);
    Runtime.getRuntime().addShutdownHook(new Thread(operator::abort));
    return operator;
  }

  @Override
  public void close() {
    gateway.ifMade(SluiceGateway::close);
  }
}
