package dev.sluice.jlink;

import java.io.IOException;
import java.io.Reader;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ModuleAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.ModuleDesc;
import java.lang.constant.PackageDesc;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * Gives automatic modules, which jlink rejects, a descriptor. Each is open and exports everything,
 * as it was; its {@code requires}, {@code uses} and the services that it {@code provides} are
 * listed by hand in {@code src/main/modules/NAME.properties}.
 */
record Descriptors(Path declarations, Path work) {
  /** The jar itself if it is a real module, or else a copy that is one. */
  Path asModule(Path jar) throws IOException {
    ModuleDescriptor automatic = ModuleFinder.of(jar).findAll().iterator().next().descriptor();
    if (!automatic.isAutomatic()) {
      return jar;
    }
    var declared = new Properties();
    try (Reader in =
        Files.newBufferedReader(declarations.resolve(automatic.name() + ".properties"))) {
      declared.load(in);
    }
    Path copy = Files.copy(jar, work.resolve(jar.getFileName()));
    try (FileSystem zip = FileSystems.newFileSystem(copy)) {
      Files.write(zip.getPath("module-info.class"), descriptor(automatic, declared));
    }
    return copy;
  }

  private static byte[] descriptor(ModuleDescriptor automatic, Properties declared) {
    return ClassFile.of()
        .buildModule(
            ModuleAttribute.of(
                ModuleDesc.of(automatic.name()),
                module -> {
                  module
                      .moduleFlags(ClassFile.ACC_OPEN)
                      .requires(ModuleDesc.of("java.base"), ClassFile.ACC_MANDATED, null);
                  names(declared, "requires")
                      .forEach(name -> module.requires(ModuleDesc.of(name), 0, null));
                  names(declared, "uses").forEach(name -> module.uses(ClassDesc.of(name)));
                  automatic.packages().stream()
                      .sorted()
                      .forEach(name -> module.exports(PackageDesc.of(name), 0));
                  automatic.provides().stream()
                      .filter(service -> names(declared, "provides").contains(service.service()))
                      .forEach(
                          service ->
                              module.provides(
                                  ClassDesc.of(service.service()),
                                  service.providers().stream()
                                      .map(ClassDesc::of)
                                      .toArray(ClassDesc[]::new)));
                }));
  }

  private static List<String> names(Properties declared, String key) {
    return Stream.of(declared.getProperty(key, "").split("\\s+"))
        .filter(name -> !name.isEmpty())
        .toList();
  }
}
