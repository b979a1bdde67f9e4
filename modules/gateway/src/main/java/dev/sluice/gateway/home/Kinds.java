package dev.sluice.gateway.home;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.saved.Kind;
import dev.sluice.core.saved.Stored;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Every kind of item that a workspace can hold, by id. They are found in the core module, so that a
 * new kind is exported with no list to add it to.
 */
record Kinds(SortedMap<String, Class<? extends Record>> byId) {
  static Kinds discover() {
    var found = new TreeMap<String, Class<? extends Record>>();
    try (ModuleReader core = core().open();
        Stream<String> files = core.list()) {
      for (String file : files.filter(name -> name.matches("dev/sluice/.*\\.class")).toList()) {
        Class<?> type =
            Class.forName(
                file.replaceFirst("\\.class$", "").replace('/', '.'),
                false,
                Stored.class.getClassLoader());
        if (type.isAnnotationPresent(Stored.class) && !Kind.of(type).global()) {
          found.put(Kind.of(type).id(), type.asSubclass(Record.class));
        }
      }
    } catch (IOException | ClassNotFoundException | URISyntaxException e) {
      throw new IllegalStateException("The core module cannot be listed", e);
    }
    return new Kinds(found);
  }

  private static ModuleReference core() throws URISyntaxException {
    // Tests run on the class path.
    ModuleFinder finder =
        Stored.class.getModule().isNamed()
            ? ModuleFinder.ofSystem()
            : ModuleFinder.of(
                Path.of(Stored.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
    return finder.find("dev.sluice.core").orElseThrow();
  }

  Class<? extends Record> importable(String id) {
    Class<? extends Record> type = byId.get(id);
    if (type == null) {
      throw SluiceException.unknown(ErrorCode.BAD_PARAMS, "kind of item", id, byId.keySet());
    }
    if (Kind.of(type).export() == Stored.Export.NEVER) {
      throw SluiceException.badParams(
          "A workspace file cannot hold items of the kind '" + id + "'.");
    }
    return type;
  }
}
