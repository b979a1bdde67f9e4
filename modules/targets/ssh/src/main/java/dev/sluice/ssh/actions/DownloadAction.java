package dev.sluice.ssh.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;
import dev.sluice.core.files.StagedFile;
import dev.sluice.ssh.classify.RemotePaths;
import dev.sluice.ssh.engine.RemoteFile;
import dev.sluice.ssh.engine.RemoteFiles;
import dev.sluice.ssh.model.SshOperation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Copies a remote file to this machine, where it appears whole or not at all. */
final class DownloadAction implements Action<ObjectNode> {
  private static final int BUFFER_BYTES = 256 << 10;

  /** Left free for the store and the log. */
  private static final long RESERVE_BYTES = 256L << 20;

  private final SshOperation.Download download;
  private final Hosts hosts;
  private final Call call;
  private final Path local;

  DownloadAction(SshOperation.Download download, Hosts hosts, Call call) {
    this.download = download;
    this.hosts = hosts;
    this.call = call;
    Path given = TransferFolder.resolve(call, download.localPath());
    local =
        Files.isDirectory(given)
            ? given.resolve(download.path().substring(download.path().lastIndexOf('/') + 1))
            : given;
  }

  @Override
  public Classification classify() {
    return copying(download.path())
        .orGraver(
            download.overwrite() && !call.caller().isOperator()
                ? Classification.write("it may replace a local file")
                : Classification.READ);
  }

  @Override
  public Preview preview() {
    return Preview.of(
        Json.object().put("path", download.path()).put("localPath", local.toString()));
  }

  @Override
  public ObjectNode run() {
    if (Files.exists(local, LinkOption.NOFOLLOW_LINKS)
        && !(download.overwrite() && Files.isRegularFile(local, LinkOption.NOFOLLOW_LINKS))) {
      throw SluiceException.conflict(local + " already exists.")
          .hint("Give another localPath, or overwrite to replace a regular file.");
    }
    Path folder = requireNonNull(local.getParent());
    try {
      Files.createDirectories(folder);
      try (StagedFile staged = StagedFile.beside(local)) {
        long bytes =
            hosts.withFiles(
                call, download.connection(), download.path(), files -> fetch(files, staged.path()));
        if (download.overwrite()) {
          staged.replaceTarget();
        } else {
          staged.createTarget();
        }
        return Json.object()
            .put("path", download.path())
            .put("localPath", local.toString())
            .put("bytes", bytes);
      }
    } catch (IOException e) {
      throw SluiceException.io("write " + local, e);
    }
  }

  /** A copy is not masked, so even a file that may be read whole is refused. */
  private Classification copying(String path) {
    return hosts.paths().secrecy(path) == RemotePaths.Secrecy.WHOLE_ONLY
        ? Classification.risky("it copies '" + path + "' with its secrets unmasked")
            .withHint("ssh_read_file shows it masked.")
        : hosts.paths().reading(path);
  }

  private long fetch(RemoteFiles files, Path staged) throws IOException {
    RemoteFile file = files.get(files.realPath(download.path())).regular();
    FileReads.refuseSecret(copying(file.path()));
    long room = staged.toFile().getUsableSpace() - RESERVE_BYTES;
    long bytes = 0;
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream in =
            new ProgressInputStream(
                files.open(file), call, file.size(), "Downloading " + download.path());
        OutputStream out = Files.newOutputStream(staged)) {
      for (int count = in.readNBytes(buffer, 0, buffer.length);
          count > 0;
          count = in.readNBytes(buffer, 0, buffer.length)) {
        if (bytes == 0) {
          FileReads.refusePrivateKey(
              file.path(), new String(buffer, 0, Math.min(count, 100), UTF_8));
        }
        bytes += count;
        if (Math.max(bytes, file.size()) > room) {
          throw SluiceException.tooLarge(
              file.path() + " would leave less than 256 MiB free on this machine.");
        }
        save(out, buffer, count);
      }
    }
    return bytes;
  }

  /** Catches its own IOException, so that a local failure is not reported as a lost link. */
  private void save(OutputStream out, byte[] buffer, int count) {
    try {
      out.write(buffer, 0, count);
    } catch (IOException e) {
      throw SluiceException.io("write " + local, e);
    }
  }
}
