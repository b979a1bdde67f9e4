package dev.sluice.sql.dialect.generic;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Loads the operator's own JDBC drivers, apart from Sluice's classes. */
final class DriverFolder {
  /**
   * Embedded drivers keep their open databases in static fields, so the same jars are loaded only
   * once.
   */
  private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private DriverFolder() {}

  static Driver driverFor(String url, Path folder) {
    try {
      for (Driver driver :
          ServiceLoader.load(
              Driver.class, LOADERS.computeIfAbsent(jars(folder), DriverFolder::loader))) {
        if (driver.acceptsURL(url)) {
          return driver;
        }
      }
    } catch (SQLException | ServiceConfigurationError | LinkageError e) {
      throw new SluiceException(
          ErrorCode.CONNECTION_FAILED,
          "A driver in the home's drivers folder does not load: " + e,
          e);
    }
    throw SluiceException.connectionFailed("No driver takes " + url + ".")
        .hint("Put the database's JDBC jar in the home's drivers folder.");
  }

  private static List<Path> jars(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw SluiceException.io("list " + folder, e);
    }
  }

  private static ClassLoader loader(List<Path> jars) {
    var urls = new ArrayList<URL>();
    try {
      for (Path jar : jars) {
        urls.add(jar.toUri().toURL());
      }
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
    return new URLClassLoader(
        "drivers", urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
