package dev.sluice.ssh.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.Ids;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.text.Shell;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.function.Function;

/**
 * Replaces one file's content, which is first staged beside it in full. No SFTP work is open while
 * a command runs, since a host may allow a single session.
 */
public final class FileReplacer {
  private final SshEngine engine;
  private final Route route;
  private final String path;
  private final Cancellation cancellation;
  private final String staged;

  FileReplacer(SshEngine engine, Route route, String path, Cancellation cancellation) {
    this.engine = engine;
    this.route = route;
    this.path = path;
    this.cancellation = cancellation;
    staged = path.substring(0, path.lastIndexOf('/') + 1) + ".sluice-" + Ids.next() + ".tmp";
  }

  /** Finds out how the file can be replaced, and changes nothing. */
  public Replacement plan(Optional<RemoteFile> previous) {
    return previous
        .map(file -> Replacement.choose(engine.commands(), route, file, cancellation))
        .orElse(Replacement.PLAIN);
  }

  /** {@code lastCheck} runs just before the file changes. */
  public void replace(
      Optional<RemoteFile> previous,
      Replacement.Method method,
      InputStream content,
      long size,
      RemoteFiles.Step lastCheck) {
    boolean inPlace = method == Replacement.Method.IN_PLACE;
    try {
      withFiles(files -> files.stage(staged, inPlace ? Optional.empty() : previous, content, size));
      if (method == Replacement.Method.COPY_ATTRIBUTES
          || method == Replacement.Method.COPY_ATTRIBUTES_AND_LABEL) {
        copyAttributes(
            method == Replacement.Method.COPY_ATTRIBUTES ? "mode,xattr" : "mode,xattr,context");
      }
      withFiles(
          files -> {
            lastCheck.run(files);
            if (!inPlace) {
              files.rename(staged, path, previous.isPresent());
            }
          });
    } catch (RuntimeException failure) {
      discard(failure);
      throw failure;
    }
    if (inPlace) {
      copyInPlace();
    }
  }

  /** An old cp empties its target, so the size is checked. The target must be writable for cp. */
  private void copyAttributes(String which) {
    run(
        "size=$(wc -c <\"$2\") && chmod u+w \"$2\" && cp --attributes-only --preserve="
            + which
            + " -- \"$1\" \"$2\""
            + " && [ \"$(wc -c <\"$2\")\" = \"$size\" ]",
        false,
        error ->
            SluiceException.queryError(
                "The host could not keep the ACL and attributes of %s (%s). Nothing was changed."
                    .formatted(path, error)));
  }

  /** The staged file is opened first, so that the old one is never emptied for nothing. */
  private void copyInPlace() {
    run(
        "trap '' HUP TERM; cat <\"$2\" >\"$1\" && rm -f -- \"$2\"",
        true,
        error ->
            new SluiceException(
                    ErrorCode.OUTCOME_UNKNOWN,
                    "The host failed while it rewrote %s (%s), so it may be incomplete."
                        .formatted(path, error))
                .hint("The whole new content is in " + staged + "."));
  }

  /** The script gets the file's path as $1 and that of the staged file as $2. */
  private void run(String script, boolean writes, Function<String, SluiceException> failure) {
    String command =
        "exec sh -c "
            + Shell.quote(script)
            + " sh "
            + Shell.quote(path)
            + " "
            + Shell.quote(staged);
    var errors = new ByteArrayOutputStream();
    Exit exit =
        engine
            .commands()
            .run(
                route,
                new Commands.Script(command, null, writes),
                OutputStream.nullOutputStream(),
                errors,
                cancellation);
    if (exit.code() != 0) {
      throw failure.apply(errors.toString(UTF_8).strip());
    }
  }

  /** At once if the host still answers; otherwise the call does not wait for it. */
  private void discard(RuntimeException cause) {
    boolean linkLost =
        cause instanceof SluiceException failure
            && (failure.code() == ErrorCode.CONNECTION_FAILED
                || failure.code() == ErrorCode.OUTCOME_UNKNOWN);
    try {
      if (!linkLost && !cancellation.isCancelled()) {
        withFiles(files -> files.discard(staged));
        return;
      }
    } catch (SluiceException unreachable) {
      cause.addSuppressed(unreachable);
    }
    engine.discardLater(route, staged);
  }

  private void withFiles(RemoteFiles.Step step) {
    var _ =
        engine.withFiles(
            route,
            path,
            cancellation,
            files -> {
              step.run(files);
              return true;
            });
  }
}
