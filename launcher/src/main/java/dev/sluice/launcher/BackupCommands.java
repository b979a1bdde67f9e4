package dev.sluice.launcher;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Outcome;
import dev.sluice.shell.Exit;
import dev.sluice.shell.Screen;
import dev.sluice.shell.line.Flags;
import dev.sluice.shell.line.Invocation;
import dev.sluice.store.Backup;
import dev.sluice.store.Restore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code sluice backup} and {@code sluice restore}. */
final class BackupCommands {
  static final String BACKUP_USAGE = "backup [FILE] [--passphrase] [--json]";
  static final String RESTORE_USAGE = "restore FILE [--yes] [--json]";
  private static final String PASSPHRASE = "SLUICE_BACKUP_PASSPHRASE";

  private record Options(@Nullable Path file, Set<String> switches) {
    static Options parse(List<String> words, List<String> valid) {
      var flags = new Flags(words);
      var switches = new HashSet<String>();
      Path file = null;
      while (flags.hasNext()) {
        String word = flags.next();
        if (valid.contains(word)) {
          switches.add(word);
        } else if (file != null || (Flags.isFlag(word) && !word.equals("--path"))) {
          throw flags.unknown(valid);
        } else {
          file = Path.of(Flags.isFlag(word) ? flags.value() : word);
        }
      }
      return new Options(file, switches);
    }
  }

  private BackupCommands() {}

  static Exit backup(App app, List<String> words) {
    Options options = Options.parse(words, List.of("--passphrase", "--json", "--yes"));
    String name =
        "sluice-backup-"
            + Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replaceAll("[-:]", "")
            + ".zip";
    Path given = options.file() == null ? app.home().folder("backups") : options.file();
    String passphrase = null;
    if (options.switches().contains("--passphrase")
        || !app.home().environment().getOrDefault(PASSPHRASE, "").isEmpty()) {
      passphrase = passphrase(app, "Passphrase (unseen): ");
      if (!passphrase.equals(passphrase(app, "Once more: "))) {
        throw SluiceException.badParams("The two passphrases differ.");
      }
    }
    return show(
        app,
        options,
        Backup.write(
            app.home(), Files.isDirectory(given) ? given.resolve(name) : given, passphrase));
  }

  static Exit restore(App app, List<String> words) {
    Options options = Options.parse(words, List.of("--yes", "--json"));
    Path file = options.file();
    if (file == null) {
      throw SluiceException.badParams("Name a backup.").hint("sluice " + RESTORE_USAGE);
    }
    try (Restore restore = Restore.prepare(app.home(), file)) {
      String effect =
          "This replaces the workspaces, policies and data in "
              + app.home()
              + " with those of "
              + restore.madeAt()
              + ".";
      Screen.Keyboard keyboard = app.screen().keyboard();
      if (restore.replacesState()
          && !options.switches().contains("--yes")
          && (keyboard == null || !keyboard.agrees(effect + " Go on?"))) {
        throw new SluiceException(ErrorCode.CONFIRMATION_REQUIRED, effect + " Nothing was changed.")
            .hint("Repeat it with --yes. What the home holds now is backed up first.");
      }
      return show(app, options, restore.apply(() -> passphrase(app, "Passphrase (unseen): ")));
    }
  }

  private static String passphrase(App app, String prompt) {
    return Optional.ofNullable(app.home().environment().get(PASSPHRASE))
        .filter(text -> !text.isEmpty())
        .or(
            () ->
                Optional.ofNullable(app.screen().keyboard())
                    .flatMap(keyboard -> keyboard.askUnseen(prompt)))
        .filter(text -> !text.isEmpty())
        .orElseThrow(
            () ->
                SluiceException.badParams("A passphrase is needed.")
                    .hint("Type it at a terminal, or set " + PASSPHRASE + "."));
  }

  private static Exit show(App app, Options options, ObjectNode result) {
    return app.screen()
        .show(
            new Outcome.Done(result, List.of()),
            options.switches().contains("--json") ? Invocation.Format.JSON : Invocation.Format.TEXT,
            "");
  }
}
