package dev.sluice.launcher;

import dev.sluice.console.Console;
import dev.sluice.console.LinkSignIn;
import dev.sluice.core.SluiceException;
import dev.sluice.shell.Exit;
import dev.sluice.shell.line.Flags;
import dev.sluice.transport.http.HttpServer;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jline.utils.Signals;

/** {@code sluice console}: the console on loopback, for the operator at this terminal. */
final class ConsoleLaunch {
  static final String USAGE = "console [--port N] [--workspace NAME]";

  private ConsoleLaunch() {}

  static Exit run(App app, List<String> words) {
    var flags = new Flags(words);
    String port = "0";
    String workspace = null;
    while (flags.hasNext()) {
      switch (flags.next()) {
        case "--port" -> port = flags.value();
        case "--workspace" -> workspace = flags.value();
        default -> throw flags.unknown(List.of("--port", "--workspace"));
      }
    }
    if (app.screen().keyboard() == null) {
      throw SluiceException.denied(
          "The console's link lets its holder approve, so it is printed only at a terminal.");
    }
    var signIn = new LinkSignIn(app.gateway(), app.gateway().workspace(workspace), app.clock());
    var stop = new Semaphore(0);
    List.of("TERM", "INT").forEach(signal -> Signals.register(signal, stop::release));
    try (var server =
        new HttpServer(
            Serve.onPort(port),
            app.gateway().authenticator(),
            null,
            List.of(new Console(app.gateway(), signIn)))) {
      app.screen()
          .print(
              List.of(
                  "Open this link within "
                      + LinkSignIn.LINK_LIFE.toMinutes()
                      + " minutes. It works once.",
                  "",
                  signIn.link(server.start()),
                  "",
                  "Ctrl-C stops the console."));
      stop.acquireUninterruptibly();
    }
    return Exit.DONE;
  }
}
