package dev.sluice.shell.setup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.SluiceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One file in which a client may have an entry. */
public record Registration(Client client, boolean project, Path file) {
  static Registration of(Client client, boolean project, Machine machine) {
    Optional<Path> file =
        project ? client.projectFile(machine) : Optional.of(client.userFile(machine));
    if (file.isEmpty()) {
      throw SluiceException.badParams(
          client.title() + " has no project file; leave out --project.");
    }
    return new Registration(client, project, file.get());
  }

  /** Each client's user-level file, and those of its project files that exist here. */
  public static List<Registration> all(Machine machine) {
    var all = new ArrayList<Registration>();
    for (Client client : Client.values()) {
      Path own = client.userFile(machine);
      all.add(new Registration(client, false, own));
      client
          .projectFile(machine)
          .filter(file -> Files.exists(file) && !file.equals(own))
          .ifPresent(file -> all.add(new Registration(client, true, file)));
    }
    return all;
  }

  /** Fails if the file cannot be parsed. */
  public Optional<Entry> entry() {
    return Optional.of(Settings.read(file).get(client.entryPath()))
        .filter(JsonNode::isObject)
        .map(json -> new Entry(client, json));
  }

  /** What follows {@code sluice setup} to write this file. */
  public String words() {
    return client.word() + (project ? " --project" : "");
  }
}
