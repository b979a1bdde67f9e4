package dev.sluice.launcher;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.text.Controls;
import dev.sluice.shell.Exit;
import dev.sluice.shell.Screen;
import dev.sluice.shell.line.Flags;
import dev.sluice.shell.line.Invocation;
import dev.sluice.store.Backup;
import dev.sluice.store.BackupKey;
import dev.sluice.store.Restore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code sluice backup} and {@code sluice restore}. */
final class BackupCommands {
  static final String BACKUP_USAGE = "backup [FILE] [--passphrase] [--json]";
  static final String RESTORE_USAGE =
      "restore FILE [--yes] [--loosen] [--key-file FILE] [--without-secrets] [--json]";
  private static final String PASSPHRASE = "SLUICE_BACKUP_PASSPHRASE";

  private record Options(@Nullable Path file, @Nullable Path keyFile, Set<String> switches) {
    static Options parse(List<String> words, List<String> valid) {
      var flags = new Flags(words);
      var switches = new HashSet<String>();
      Path file = null;
      Path keyFile = null;
      while (flags.hasNext()) {
        String word = flags.next();
        if (valid.contains(word) && word.equals("--key-file")) {
          keyFile = Path.of(flags.value());
        } else if (valid.contains(word)) {
          switches.add(word);
        } else if (file != null || (Flags.isFlag(word) && !word.equals("--path"))) {
          throw flags.unknown(valid);
        } else {
          file = Path.of(Flags.isFlag(word) ? flags.value() : word);
        }
      }
      return new Options(file, keyFile, switches);
    }
  }

  private BackupCommands() {}

  static Exit backup(App app, List<String> words) {
    Options options = Options.parse(words, List.of("--passphrase", "--json", "--yes"));
    String name =
        "sluice-backup-"
            + app.clock()
                .instant()
                .truncatedTo(ChronoUnit.SECONDS)
                .toString()
                .replaceAll("[-:]", "")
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
            app.home(),
            app.clock(),
            Files.isDirectory(given) ? given.resolve(name) : given,
            passphrase));
  }

  static Exit restore(App app, List<String> words) {
    Options options =
        Options.parse(
            words, List.of("--yes", "--loosen", "--key-file", "--without-secrets", "--json"));
    Path file = options.file();
    if (file == null) {
      throw SluiceException.badParams("Name a backup.").hint("sluice " + RESTORE_USAGE);
    }
    try (Restore restore = Restore.prepare(app.home(), app.clock(), file)) {
      List<String> loosened = loosened(restore);
      if (restore.replacesState() && !isAgreed(options, loosened)) {
        ask(app, restore, loosened);
        if (!loosened.containsAll(loosened(restore))) {
          throw SluiceException.conflict("A guard was tightened meanwhile. Nothing was changed.")
              .hint("Restore again to see what would change now.");
        }
      }
      var key =
          new BackupKey(
              () -> passphrase(app, "Passphrase (unseen): "),
              options.keyFile(),
              options.switches().contains("--without-secrets"));
      ObjectNode done = restore.apply(key, loosened);
      done.set("workspaces", Json.strings(workspaces(restore)));
      return show(
          app, options, loosened.isEmpty() ? done : done.set("loosened", Json.strings(loosened)));
    }
  }

  /** A script's --yes was written before anyone knew which guards this restore would loosen. */
  private static boolean isAgreed(Options options, List<String> loosened) {
    return options.switches().contains("--yes")
        && (loosened.isEmpty() || options.switches().contains("--loosen"));
  }

  private static void ask(App app, Restore restore, List<String> loosened) {
    var lines = new ArrayList<String>();
    lines.add(
        "This replaces the workspaces, policies and data in %s with those of %s: %s."
            .formatted(app.home(), restore.madeAt(), String.join(", ", workspaces(restore))));
    if (restore.presentItems().isEmpty()) {
      lines.add("The home's store is damaged, so its guards cannot be compared with the backup's.");
    } else if (!loosened.isEmpty()) {
      lines.add("It could loosen these guards.");
      lines.addAll(loosened);
    }
    Screen.Keyboard keyboard = app.screen().keyboard();
    if (keyboard != null) {
      app.screen().warn(lines.stream().map(line -> Controls.spelledOut(line, false)).toList());
      if (keyboard.agrees("Go on?")) {
        return;
      }
    }
    throw new SluiceException(
            ErrorCode.CONFIRMATION_REQUIRED,
            (keyboard == null ? String.join(" ", lines) + " " : "") + "Nothing was changed.")
        .hint(
            "Repeat it with "
                + (loosened.isEmpty() ? "--yes" : "--yes --loosen")
                + ". What the home holds now is backed up first.");
  }

  private static List<String> loosened(Restore restore) {
    return LoosenedGuards.between(restore.presentItems().orElse(List.of()), restore.items());
  }

  private static List<String> workspaces(Restore restore) {
    return LoosenedGuards.workspaces(restore.items()).stream()
        .map(workspace -> "'" + workspace.name() + "' as " + LoosenedGuards.policyOf(workspace))
        .toList();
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
            new Outcome.Done(result),
            options.switches().contains("--json") ? Invocation.Format.JSON : Invocation.Format.TEXT,
            "");
  }
}
