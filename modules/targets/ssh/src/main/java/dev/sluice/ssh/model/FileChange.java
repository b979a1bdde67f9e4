package dev.sluice.ssh.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.SluiceException;
import java.util.List;

/** Where a remote file's new content comes from. */
public sealed interface FileChange {
  int MAX_TEXT_BYTES = 4 << 20;

  record Content(String text) implements FileChange {
    public Content {
      check("The content", text);
    }
  }

  record Patch(String search, String replace, boolean all) implements FileChange {
    public Patch {
      if (search.isEmpty()) {
        throw SluiceException.badParams("'search' is empty.");
      }
      check("The search with its replacement", search + "\n" + replace, 1);
    }
  }

  record Upload(String localPath) implements FileChange {}

  /** Takes back changes of one file, the newest first. */
  record Restore(List<FileUndo> undos) implements FileChange {}

  private static void check(String what, String text) {
    check(what, text, 0);
  }

  private static void check(String what, String text, int extraBytes) {
    if (text.getBytes(UTF_8).length - extraBytes > MAX_TEXT_BYTES) {
      throw SluiceException.tooLarge(what + " is larger than 4 MiB.").hint("Use ssh_upload.");
    }
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw SluiceException.badParams(
          what + " holds half of a surrogate pair, which UTF-8 cannot store.");
    }
  }
}
