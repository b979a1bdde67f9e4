package dev.sluice.ssh.actions;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;
import dev.sluice.ssh.classify.RemotePaths;
import dev.sluice.ssh.engine.RemoteFiles;
import dev.sluice.ssh.engine.Replacement;
import dev.sluice.ssh.engine.UnifiedDiff;
import dev.sluice.ssh.model.FileChange;
import dev.sluice.ssh.model.FileUndo;
import dev.sluice.ssh.model.SshOperation;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes, patches, uploads or restores one remote file. What the preview found is what runs. */
final class ChangeFileAction implements Action<ObjectNode> {
  /** The files that calls of this process are changing, so that two never overwrite each other. */
  private static final Set<String> BEING_CHANGED = ConcurrentHashMap.newKeySet();

  private record Draft(
      String path,
      FileVersion before,
      NewContent after,
      @Nullable String afterIdentity,
      ObjectNode facts) {}

  private final SshOperation.ChangeFile operation;
  private final Hosts hosts;
  private final Call call;
  private final Lazy<Draft> draft;
  private final Lazy<Replacement> replacement = new Lazy<>(this::planReplacement);

  ChangeFileAction(SshOperation.ChangeFile operation, Hosts hosts, Call call) {
    this.operation = operation;
    this.hosts = hosts;
    this.call = call;
    if (operation.change() instanceof FileChange.Upload(String localPath)) {
      var _ = TransferFolder.resolve(call, localPath);
    }
    draft =
        new Lazy<>(
            () -> hosts.withFiles(call, operation.connection(), operation.path(), this::draft));
  }

  @Override
  public Classification classify() {
    return hosts.paths().writing(operation.path());
  }

  @Override
  public Preview preview() {
    Draft planned = draft.get();
    Classification found = hosts.paths().writing(planned.path());
    if (!planned.before().canBeRestored()) {
      found =
          found.orGraver(
              Classification.risky(
                  "it replaces a file of more than 16 MiB, which cannot be undone"));
    }
    ObjectNode shown =
        Json.object().put("host", operation.connection().value().address()).setAll(planned.facts());
    String caveat = replacement.get().caveat();
    if (caveat != null) {
      found = found.orGraver(Classification.risky(caveat));
      shown.put("warning", caveat);
    }
    return new Preview(
        shown.deepCopy().put("diff", diff(planned, (_, after) -> call.masker().mask(after))),
        Json.object()
            .put("path", planned.path())
            .put("before", planned.before().identity())
            .put("after", planned.afterIdentity())
            .put("caveat", caveat),
        found,
        () -> shown.put("diff", diff(planned, this::asWritten)));
  }

  @Override
  public ObjectNode run() {
    Draft planned = draft.get();
    ObjectNode result = planned.facts().deepCopy();
    String turn = operation.connection().value().endpoints() + planned.path();
    if (!BEING_CHANGED.add(turn)) {
      throw SluiceException.conflict(
              "Another call is changing " + planned.path() + ". Nothing was written.")
          .hint("Repeat the call.");
    }
    try {
      return apply(planned, result);
    } catch (SluiceException failure) {
      throw failure.code() == ErrorCode.OUTCOME_UNKNOWN
          ? failure.attach(result.retain("undo"))
          : failure;
    } finally {
      BEING_CHANGED.remove(turn);
    }
  }

  private Draft draft(RemoteFiles files) throws IOException {
    files.requireAtomicRename();
    String path = files.locate(operation.path());
    FileVersion before = FileVersion.read(files, path);
    ObjectNode facts = Json.object().put("path", path);
    NewContent after =
        switch (operation.change()) {
          case FileChange.Content(String text) -> new NewContent.Bytes(text.getBytes(UTF_8));
          case FileChange.Upload(String localPath) ->
              NewContent.ofLocal(TransferFolder.resolve(call, localPath));
          case FileChange.Restore(var undos) -> restored(undos, path, before);
          case FileChange.Patch patch -> {
            TextPatch patched =
                TextPatch.apply(patch, path, patchable(path, before), call.masker());
            facts.put("replacements", patched.replacements());
            yield new NewContent.Bytes(patched.content());
          }
        };
    if (after instanceof NewContent.Nothing) {
      facts.put("removed", true);
    } else {
      facts.put("bytes", after.size()).put("created", before.file().isEmpty());
    }
    return new Draft(path, before, after, after.identity(), facts);
  }

  private Replacement planReplacement() {
    Draft planned = draft.get();
    return planned.after() instanceof NewContent.Nothing
        ? Replacement.PLAIN
        : hosts
            .replacer(call, operation.connection(), planned.path())
            .plan(planned.before().file());
  }

  private byte[] patchable(String path, FileVersion before) {
    // A patch counts as reading the file, since a match or a miss would confirm a guess.
    FileReads.refuseSecret(hosts.paths().reading(path));
    if (before.file().isEmpty()) {
      throw SluiceException.notFound("There is no " + path + " on the host.")
          .hint("ssh_write_file makes a new file.");
    }
    String tooLarge = path + " is larger than 16 MiB, the most that a patch takes.";
    return before.content().orElseThrow(() -> SluiceException.tooLarge(tooLarge));
  }

  private NewContent restored(List<FileUndo> undos, String path, FileVersion now)
      throws IOException {
    String identity = now.identity();
    NewContent content = new NewContent.Nothing();
    for (FileUndo undo : undos) {
      if (!path.equals(undo.path()) || !Objects.equals(identity, undo.leftAs())) {
        throw SluiceException.conflict(
                undo.path() + " is no longer as Sluice left it, so nothing was restored.")
            .hint("Undo any later change first.");
      }
      content =
          undo.existed()
              ? new NewContent.Bytes(new FileUndoStore(call).content(undo))
              : new NewContent.Nothing();
      identity = content.identity();
    }
    return content;
  }

  /**
   * The new content with the caller's text unmasked, and what the file held before still masked.
   */
  private String asWritten(String maskedBefore, String after) {
    return switch (operation.change()) {
      case FileChange.Content _, FileChange.Upload _ -> after;
      case FileChange.Patch patch -> TextPatch.applyToMasked(patch, maskedBefore);
      case FileChange.Restore _ -> call.masker().mask(after);
    };
  }

  /**
   * Each side is masked whole, since a diff's few lines could not be. {@code newSide} makes the
   * text to show from the masked old content and the new content.
   */
  private String diff(Draft planned, BinaryOperator<String> newSide) {
    if (hosts.paths().secrecy(planned.path()) == RemotePaths.Secrecy.SECRET) {
      return "(not shown: the file holds credentials)";
    }
    if (!planned.before().canBeRestored() || planned.after() instanceof NewContent.Streamed) {
      return "(not shown: more than 16 MiB)";
    }
    String before = planned.before().content().map(bytes -> new String(bytes, UTF_8)).orElse("");
    String after =
        planned.after() instanceof NewContent.Bytes(byte[] bytes) ? new String(bytes, UTF_8) : "";
    if (before.indexOf('\0') >= 0 || after.indexOf('\0') >= 0) {
      return "(not shown: binary content)";
    }
    String oldSide = call.masker().mask(before);
    String diff = UnifiedDiff.of(planned.path(), oldSide, newSide.apply(oldSide, after));
    return diff.isEmpty() ? "(no line changes, unless it is a masked value)" : diff;
  }

  private ObjectNode apply(Draft planned, ObjectNode result) {
    RemoteFiles.Step lastCheck = files -> keepUndoAndCheck(planned, files, result);
    if (planned.after() instanceof NewContent.Nothing) {
      return hosts.withFiles(
          call,
          operation.connection(),
          planned.path(),
          files -> {
            lastCheck.run(files);
            files.remove(planned.path());
            return result;
          });
    }
    long size = planned.after().size();
    try (InputStream content =
        new ProgressInputStream(planned.after().open(), call, size, "Writing " + planned.path())) {
      hosts
          .replacer(call, operation.connection(), planned.path())
          .replace(planned.before().file(), replacement.get().method(), content, size, lastCheck);
    } catch (IOException e) {
      throw SluiceException.io("close the file to upload", e);
    }
    return result;
  }

  private void keepUndoAndCheck(Draft planned, RemoteFiles files, ObjectNode result)
      throws IOException {
    FileVersion before = planned.before();
    if (before.canBeRestored() && !(planned.after() instanceof NewContent.Streamed)) {
      String undo =
          new FileUndoStore(call)
              .keep(
                  operation.connection(),
                  planned.path(),
                  before.content(),
                  planned.afterIdentity());
      result.put("undo", undo);
    }
    if (!before.isStillThere(files, planned.path())) {
      throw changedMeanwhile(planned.path());
    }
    if (planned.after() instanceof NewContent.Streamed source
        && !source.equals(NewContent.ofLocal(source.file()))) {
      throw changedMeanwhile(source.file().toString());
    }
    call.cancellation().check();
  }

  private static SluiceException changedMeanwhile(String path) {
    return SluiceException.conflict(path + " changed while the call ran. Nothing was written.")
        .hint("Read it again, then repeat the change.");
  }
}
