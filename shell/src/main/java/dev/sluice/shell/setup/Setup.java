package dev.sluice.shell.setup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.files.Home;
import dev.sluice.core.saved.Workspace;
import dev.sluice.shell.Exit;
import dev.sluice.shell.Screen;
import dev.sluice.shell.line.Flags;
import dev.sluice.shell.line.Invocation;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * {@code sluice setup}: registers the MCP server with a client, or lists where it is registered.
 */
public record Setup(
    Machine machine,
    Screen screen,
    Supplier<Home> home,
    Supplier<Gateway> gateway,
    Supplier<List<String>> secretVariables) {
  public static final String USAGE =
      "setup [claude-code|claude-desktop|codex|cursor|vscode|gemini|copilot] [--workspace NAME]... [--project] [--guard] [--print] [--remove]";
  private static final List<String> SWITCHES =
      List.of("--project", "--guard", "--print", "--remove", "--json", "--yes");

  public Exit run(List<String> words) {
    var flags = new Flags(words);
    var switches = new HashSet<String>();
    Client client = null;
    var workspaces = new LinkedHashSet<String>();
    while (flags.hasNext()) {
      String word = flags.next();
      if (SWITCHES.contains(word)) {
        switches.add(word);
      } else if (word.equals("--workspace")) {
        workspaces.addAll(List.of(flags.value().split(",")));
      } else if (Flags.isFlag(word) || client != null) {
        throw flags.unknown(Stream.concat(SWITCHES.stream(), Stream.of("--workspace")).toList());
      } else if (!word.equals("status")) {
        client = Client.named(word);
      }
    }
    if (client == null) {
      if (!workspaces.isEmpty() || !Set.of("--json").containsAll(switches)) {
        throw SluiceException.badParams("Name a client.").hint("sluice " + USAGE);
      }
      return status(switches.contains("--json") ? Invocation.Format.JSON : Invocation.Format.TEXT);
    }
    if (switches.containsAll(List.of("--print", "--remove"))) {
      throw SluiceException.badParams("Give --print or --remove, not both.");
    }
    Registration registration = Registration.of(client, switches.contains("--project"), machine);
    if (switches.contains("--remove")) {
      remove(registration, switches.contains("--guard"));
    } else if (switches.contains("--print")) {
      print(registration, workspaces);
    } else {
      add(registration, workspaces, switches);
    }
    return Exit.DONE;
  }

  private void print(Registration registration, Set<String> named) {
    Settings blank = Settings.blank(registration.file());
    merge(blank, registration.client(), namedOrActive(named));
    screen.warn(List.of("For " + registration.file() + ":"));
    screen.print(blank.text().lines().toList());
  }

  private void add(Registration registration, Set<String> named, Set<String> switches) {
    Client client = registration.client();
    Settings settings = Settings.read(registration.file());
    List<Workspace> workspaces = pins(new Entry(client, settings.get(client.entryPath())), named);
    merge(settings, client, workspaces);
    List<String> changes = settings.save();
    screen.print(changes.isEmpty() ? List.of(registration.file() + " is up to date.") : changes);
    for (Workspace workspace : workspaces) {
      screen.print(
          "%s reaches the workspace '%s' (%s, %s)."
              .formatted(
                  client.title(),
                  workspace.name(),
                  workspace.environmentType().label(),
                  workspace.effectivePolicy().label()));
    }
    var guard = new ShellGuard(registration, machine, home.get().path());
    Screen.Keyboard keyboard = screen.keyboard();
    boolean offer = guard.exists() && !changes.isEmpty();
    if (switches.contains("--guard")
        || (offer
            && (switches.contains("--yes")
                || (keyboard != null
                    && keyboard.agrees(
                        "Add rules that keep the agent's own shell away from the sluice command and its home?"))))) {
      screen.print(
          guard.exists()
              ? guard.apply(true)
              : List.of(client.title() + " has no permission rules."));
    } else if (offer) {
      screen.print(
          "To keep the agent's own shell away from the sluice command and its home: sluice setup "
              + registration.words()
              + " --guard");
    }
    if (!changes.isEmpty()) {
      screen.print("Restart " + client.title() + " to use it. 'sluice doctor' tests the entry.");
    }
  }

  /** Mending an entry's path must not move its agent to whichever workspace is active today. */
  private List<Workspace> pins(Entry present, Set<String> named) {
    if (!named.isEmpty() || present.workspaces().isEmpty()) {
      return namedOrActive(named);
    }
    try {
      return present.workspaces().stream().map(gateway.get()::workspace).toList();
    } catch (SluiceException gone) {
      throw gone.code() == ErrorCode.NOT_FOUND
          ? gone.hint(
              "The present entry is pinned to it. Choose a workspace with --workspace NAME.")
          : gone;
    }
  }

  private List<Workspace> namedOrActive(Set<String> named) {
    return named.isEmpty()
        ? List.of(gateway.get().workspace(null))
        : named.stream().map(gateway.get()::workspace).toList();
  }

  private void merge(Settings settings, Client client, List<Workspace> workspaces) {
    List<String> path = client.entryPath();
    List<String> names = workspaces.stream().map(Workspace::name).toList();
    new Entry(client, settings.get(path))
        .fields(machine, home.get().path(), names, secretVariables.get())
        .forEachEntry(
            (name, value) ->
                settings.set(Stream.concat(path.stream(), Stream.of(name)).toList(), value));
  }

  private void remove(Registration registration, boolean guardToo) {
    Settings settings = Settings.read(registration.file());
    settings.remove(registration.client().entryPath());
    List<String> changes = settings.save();
    screen.print(
        changes.isEmpty() ? List.of(registration.file() + " has no sluice entry.") : changes);
    if (guardToo) {
      screen.print(new ShellGuard(registration, machine, home.get().path()).apply(false));
    }
  }

  private Exit status(Invocation.Format format) {
    ObjectNode listing = Json.listing("clients", Registration.all(machine), this::describe);
    return screen.show(new Outcome.Done(listing), format, "");
  }

  private ObjectNode describe(Registration registration) {
    ObjectNode row = Json.object().put("client", registration.words());
    try {
      Optional<Entry> entry = registration.entry();
      row.put(
              "status",
              entry
                  .map(
                      present ->
                          present.launcher().equals(machine.command())
                              ? "set up"
                              : "starts " + present.launcher())
                  .orElse("not set up"))
          .put("workspace", String.join(", ", entry.map(Entry::workspaces).orElse(List.of())));
    } catch (SluiceException unreadable) {
      row.put("status", "unreadable").put("workspace", "");
    }
    return row.put("file", registration.file().toString());
  }
}
