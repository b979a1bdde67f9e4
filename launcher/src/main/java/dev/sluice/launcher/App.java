package dev.sluice.launcher;

import dev.sluice.core.Lazy;
import dev.sluice.core.files.Home;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.gateway.Areas;
import dev.sluice.gateway.SluiceGateway;
import dev.sluice.shell.Operator;
import dev.sluice.shell.Screen;
import dev.sluice.shell.setup.Machine;
import dev.sluice.store.Storage;
import java.time.Clock;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;

/** One process's wiring. The home is opened only by commands that need it. */
final class App implements AutoCloseable {
  private final Screen screen;
  private final Clock clock = Clock.systemUTC();
  private final Lazy<Areas> areas = new Lazy<>(Areas::installed);
  private final Map<String, String> environment;

  private final Deque<Runnable> stoppers = new ConcurrentLinkedDeque<>();
  private final Lazy<Thread> exitHook = new Lazy<>(this::addExitHook);
  private final Lazy<Home> home;
  private final Lazy<SluiceGateway> gateway;

  App(Map<String, String> environment, Screen screen) {
    this.screen = screen;
    this.environment = environment;

    home = new Lazy<>(this::openHome);
    gateway = new Lazy<>(this::openGateway);
  }

  private SluiceGateway openGateway() {
    var opened = new SluiceGateway(home.get(), areas.get(), clock);
    atExit(opened::flush);
    return opened;
  }

  private Home openHome() {
    if (!EphemeralHome.isWanted(environment)) {
      return Home.open(environment);
    }
    EphemeralHome ephemeral = EphemeralHome.create(environment);
    atExit(ephemeral::discard);
    return ephemeral.open(environment);
  }

  Machine machine() {
    return Machine.current(environment);
  }

  Screen screen() {
    return screen;
  }

  ToolCatalog tools() {
    return areas.get().tools();
  }

  Areas areas() {
    return areas.get();
  }

  Home home() {
    return home.get();
  }

  Clock clock() {
    return clock;
  }

  /** The environment variables that saved items read their secrets from. */
  List<String> secretVariables() {
    try (Storage storage = Storage.open(home(), clock)) {
      return storage.secretVariables();
    }
  }

  SluiceGateway gateway() {
    return gateway.get();
  }

  /**
   * Has another thread load what a first call in this area needs, while this one opens the home.
   */
  void preload(String area) {
    Thread.ofPlatform().daemon().name("sluice-preload").start(() -> areas.get().preload(area));
  }

  /** An operator whose call is stopped on its target if the process is told to end. */
  Operator operator(String channel, Screen on, Workspace workspace) {
    var operator = new Operator(gateway(), on, channel, workspace);
    atExit(operator::abort);
    return operator;
  }

  /** Runs when the process ends, also by a signal. What was added last runs first. */
  void atExit(Runnable stopper) {
    stoppers.push(stopper);
    var _ = exitHook.get();
  }

  private Thread addExitHook() {
    var hook = new Thread(() -> stoppers.forEach(Runnable::run));
    Runtime.getRuntime().addShutdownHook(hook);
    return hook;
  }

  @Override
  public void close() {
    gateway.ifMade(SluiceGateway::close);
  }
}
