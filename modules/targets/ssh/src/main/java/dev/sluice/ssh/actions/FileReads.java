package dev.sluice.ssh.actions;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.JsonSize;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;
import dev.sluice.ssh.classify.RemotePaths;
import dev.sluice.ssh.engine.RemoteFile;
import dev.sluice.ssh.engine.RemoteFiles;
import dev.sluice.ssh.model.SshOperation;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads remote files and lists folders. */
record FileReads(Hosts hosts, Call call) {
  private static final int MAX_ENTRIES = 200_000;
  private static final int ENTRY_FRAME_BYTES = 300;
  private static final Pattern PRIVATE_KEY =
      Pattern.compile("\\W*BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File");

  static void refuseSecret(Classification reading) {
    if (reading.effect() != Effect.READ) {
      throw SluiceException.denied("This is not a read: " + reading.reason() + ".")
          .hint(reading.hint());
    }
  }

  /** Recognizes a private key by its first line, whatever the file is called. */
  static void refusePrivateKey(String path, String start) {
    if (PRIVATE_KEY.matcher(start).lookingAt()) {
      throw SluiceException.denied("This is not a read: " + path + " is a private key.");
    }
  }

  Action<ObjectNode> read(SshOperation.ReadFile read) {
    return Action.of(
        hosts.paths().reading(read.path()),
        () -> Preview.of(Json.object().put("path", read.path())),
        () -> hosts.withFiles(call, read.connection(), read.path(), files -> read(read, files)));
  }

  Action<ObjectNode> list(SshOperation.ListFolder list) {
    return Action.reading(
        () -> hosts.withFiles(call, list.connection(), list.path(), files -> list(list, files)));
  }

  private ObjectNode read(SshOperation.ReadFile read, RemoteFiles files) throws IOException {
    String path = files.realPath(read.path());
    refuseSecret(hosts.paths().reading(path));
    RemoteFile file = files.get(path).regular();
    boolean wholeOnly =
        Stream.of(read.path(), path)
            .anyMatch(name -> hosts.paths().secrecy(name) == RemotePaths.Secrecy.WHOLE_ONLY);
    if (wholeOnly
        && (read.tail() != null
            || read.length() != null
            || requireNonNullElse(read.offset(), 0L) > 0)) {
      throw SluiceException.denied(
              path
                  + " is read only whole, since its secrets can be masked only beside their names.")
          .hint("Leave out offset, length and tail.");
    }
    var reader =
        new Excerpt.Reader(
            files, file, call.masker(), wholeOnly ? Integer.MAX_VALUE : call.trace().maxBytes());
    Excerpt excerpt =
        read.tail() != null
            ? reader.tail(read.tail())
            : reader.range(requireNonNullElse(read.offset(), 0L), read.length());
    if (excerpt.offset() == 0) {
      refusePrivateKey(path, excerpt.text());
    }
    return Json.object().put("path", path).setAll(excerpt.toJson("content"));
  }

  private ObjectNode list(SshOperation.ListFolder list, RemoteFiles files) throws IOException {
    String path = files.realPath(list.path());
    if (files.get(path).type() != RemoteFile.Type.FOLDER) {
      throw SluiceException.badParams(path + " is not a folder.");
    }
    List<RemoteFile> all = files.list(path, MAX_ENTRIES + 1);
    if (all.size() > MAX_ENTRIES) {
      throw SluiceException.tooLarge(path + " has more than 200,000 entries.")
          .hint("Narrow it with find in ssh_run_diagnostic.");
    }
    ArrayNode entries = Json.array();
    long room = (long) call.trace().maxBytes() - ENTRY_FRAME_BYTES - JsonSize.of(path);
    for (RemoteFile file :
        all.stream()
            .sorted(comparing(RemoteFile::path))
            .skip(list.offset())
            .limit(list.limit())
            .toList()) {
      ObjectNode entry =
          Json.object()
              .put("name", file.path())
              .put("type", file.type().label())
              .put("size", file.size())
              .put("mode", file.octalMode())
              .put("modified", file.modified().toString());
      if (file.type() == RemoteFile.Type.SYMLINK) {
        files.linkTarget(path + "/" + file.path()).ifPresent(target -> entry.put("target", target));
      }
      room -= JsonSize.of(entry) + 1;
      if (room < 0 && !entries.isEmpty()) {
        break;
      }
      entries.add(entry);
    }
    long next = (long) list.offset() + entries.size();
    ObjectNode result =
        Json.object()
            .put("path", path)
            .<ObjectNode>set("entries", entries)
            .put("total", all.size())
            .put("truncated", next < all.size());
    return next < all.size() ? result.put("nextOffset", next) : result;
  }
}
