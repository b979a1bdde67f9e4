package dev.sluice.sql.actions;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.Exports;
import dev.sluice.core.files.ScratchFolder;
import dev.sluice.core.files.StagedFile;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Handoff;
import dev.sluice.sql.model.ExportFormat;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Trait;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * Streams a query's rows into a new file of the home's exports folder. A failed export leaves none.
 */
final class ExportAction extends ReadAction<ObjectNode> {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final SqlOperation.Export export;

  ExportAction(SqlOperation.Export export, Access access) {
    super(export.sql(), access);
    this.export = export;
  }

  @Override
  ObjectNode run(SqlStatement statement, Sql sql, Guard guard) {
    if (export.format() == ExportFormat.SQL && access.hiding().use(statement).returnsMarked()) {
      throw SluiceException.denied(
              "These INSERT statements would hold pseudonyms in place of the values of marked columns.")
          .hint("Choose another format, or leave those columns out.");
    }
    Path folder = access.call().home().folder(Exports.FOLDER);
    String extension = "." + export.format().label();
    String name =
        requireNonNullElse(
            export.file(), export.target() + "-" + STAMP.format(access.call().clock().instant()));
    Path file = folder.resolve(name.endsWith(extension) ? name : name + extension);
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw taken(file);
    }
    var exports = new Exports(access.call().home());
    exports.sweep(access.call().clock().instant());
    try (ScratchFolder scratch = ScratchFolder.in(folder);
        StagedFile staged = StagedFile.in(scratch.path(), file)) {
      ObjectNode written =
          export.format() == ExportFormat.PARQUET
              ? writeParquet(staged.path(), sql, guard)
              : write(staged.path(), sql, guard);
      staged.createTarget();
      exports.letExpire(file);
      return Json.object()
          .put("path", file.toString())
          .put("format", export.format().label())
          .put("bytes", Files.size(file))
          .put("keptDays", Exports.KEEP.toDays())
          .setAll(written);
    } catch (FileAlreadyExistsException e) {
      throw taken(file);
    } catch (IOException e) {
      throw SluiceException.io("write " + file, e);
    }
  }

  private ObjectNode write(Path file, Sql sql, Guard guard) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      var writer = new ExportWriter(export, out, access.call());
      try (var rows = new Handoff(writer)) {
        access.stream(sql, guard, rows, export.format() == ExportFormat.SQL);
        rows.finish();
        return writer.finish();
      }
    }
  }

  private ObjectNode writeParquet(Path file, Sql sql, Guard guard) throws IOException {
    return new ParquetExport(access.call())
        .write(
            file,
            !access.connection().engine().has(Trait.DYNAMIC_TYPES),
            sink -> access.stream(sql, guard, sink, false));
  }

  private static SluiceException taken(Path file) {
    return SluiceException.conflict(
            "The export " + file.getFileName() + " already exists, and none is ever replaced.")
        .hint("Choose another 'file', or leave it out.");
  }
}
