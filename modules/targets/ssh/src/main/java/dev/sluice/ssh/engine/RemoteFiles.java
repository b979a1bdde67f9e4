package dev.sluice.ssh.engine;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHFsyncExtension;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHPosixRenameExtension;
import org.apache.sshd.sftp.client.impl.SftpInputStreamAsync;
import org.apache.sshd.sftp.client.impl.SftpOutputStreamAsync;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** One host's files, for the length of one callback, by SFTP alone. */
public final class RemoteFiles {
  /** Work that may fail as SFTP does. */
  public interface Work<T> {
    T on(RemoteFiles files) throws IOException;
  }

  /** Such work with no result. */
  public interface Step {
    void run(RemoteFiles files) throws IOException;
  }

  private interface Request {
    void send() throws IOException;
  }

  private final Sftp sftp;

  RemoteFiles(Sftp sftp) {
    this.sftp = sftp;
  }

  /** The absolute path, with every symlink followed. */
  public String realPath(String path) throws IOException {
    return sftp.canonicalPath(fromHome(path));
  }

  /** The absolute path, with symlinks followed in all but its last name, which need not exist. */
  public String locate(String path) throws IOException {
    String full = fromHome(path);
    String name = full.substring(full.lastIndexOf('/') + 1);
    if (name.isEmpty() || name.equals(".") || name.equals("..")) {
      throw SluiceException.badParams(path + " names a folder, not a regular file.");
    }
    String given = full.substring(0, full.length() - name.length());
    try {
      String folder = sftp.canonicalPath(given + ".");
      if (sftp.stat(folder).isDirectory()) {
        return (folder.endsWith("/") ? folder : folder + "/") + name;
      }
    } catch (SftpException e) {
      if (e.getStatus() != SftpConstants.SSH_FX_NO_SUCH_FILE) {
        throw e;
      }
    }
    throw SluiceException.notFound("There is no folder " + given + " on the host.");
  }

  /** The name itself, not what it may link to. */
  public Optional<RemoteFile> find(String path) throws IOException {
    try {
      return Optional.of(get(path));
    } catch (SftpException e) {
      if (e.getStatus() == SftpConstants.SSH_FX_NO_SUCH_FILE) {
        return Optional.empty();
      }
      throw e;
    }
  }

  public RemoteFile get(String path) throws IOException {
    return RemoteFile.of(path, sftp.lstat(path));
  }

  public Optional<String> linkTarget(String path) throws IOException {
    try {
      return Optional.of(sftp.readLink(path));
    } catch (SftpException goneOrForbidden) {
      return Optional.empty();
    }
  }

  /** Up to {@code limit} of a folder's entries, in no order, each under its bare name. */
  public List<RemoteFile> list(String folder, int limit) throws IOException {
    var entries = new ArrayList<RemoteFile>();
    try (SftpClient.CloseableHandle handle = sftp.openDir(folder)) {
      for (var batch = sftp.readDir(handle);
          batch != null && entries.size() < limit;
          batch = sftp.readDir(handle)) {
        batch.stream()
            .filter(entry -> !entry.getFilename().equals(".") && !entry.getFilename().equals(".."))
            .forEach(
                entry -> entries.add(RemoteFile.of(entry.getFilename(), entry.getAttributes())));
      }
    }
    return entries;
  }

  /** Up to {@code length} bytes. It reads on past the stated size, which is zero under /proc. */
  public byte[] read(RemoteFile file, long offset, int length) throws IOException {
    try (InputStream in = open(file, offset, Math.min(file.size(), offset + length))) {
      return in.readNBytes(length);
    }
  }

  public InputStream open(RemoteFile file) throws IOException {
    return open(file, 0, file.size());
  }

  public void requireAtomicRename() {
    if (!sftp.getExtension(OpenSSHPosixRenameExtension.class).isSupported()) {
      throw SluiceException.queryError(
          "The host's SFTP server lacks posix-rename@openssh.com, so it cannot replace a file safely. Nothing was changed.");
    }
  }

  /** Unless it is {@code replacing}, it fails if a file has appeared at the path meanwhile. */
  void rename(String staged, String path, boolean replacing) throws IOException {
    commit(
        path,
        () -> {
          if (replacing) {
            sftp.getExtension(OpenSSHPosixRenameExtension.class).posixRename(staged, path);
          } else {
            sftp.rename(staged, path);
          }
        });
  }

  public void remove(String path) throws IOException {
    commit(path, () -> sftp.remove(path));
  }

  boolean discard(String staged) throws IOException {
    boolean there = find(staged).isPresent();
    if (there) {
      sftp.remove(staged);
    }
    return there;
  }

  /**
   * Writes a new file with the owner, group and mode of the {@code previous} one, or a private one.
   */
  void stage(String staged, Optional<RemoteFile> previous, InputStream content, long size)
      throws IOException {
    try (SftpClient.CloseableHandle handle = sftp.createPrivate(staged)) {
      try (var out = new SftpOutputStreamAsync(sftp, sftp.blockFor(size), staged, handle, false)) {
        out.transferFrom(content);
      }
      if (previous.isPresent()) {
        keepOwner(handle, previous.get());
      }
      // After the owner, since a change of owner clears the set-id bits.
      sftp.setStat(
          handle,
          new SftpClient.Attributes()
              .perms(previous.map(RemoteFile::mode).orElse(RemoteFile.OWNER_ONLY)));
      OpenSSHFsyncExtension sync = sftp.getExtension(OpenSSHFsyncExtension.class);
      if (sync.isSupported()) {
        sync.fsync(handle);
      }
    }
  }

  private void keepOwner(SftpClient.Handle staged, RemoteFile previous) throws IOException {
    SftpClient.Attributes made = sftp.stat(staged);
    try {
      if (made.getUserId() != previous.owner() || made.getGroupId() != previous.group()) {
        sftp.setStat(staged, new SftpClient.Attributes().owner(previous.owner(), previous.group()));
      }
    } catch (SftpException e) {
      throw new SluiceException(
          ErrorCode.QUERY_ERROR,
          "This login cannot give a new %s the present owner and group (%s:%s). Nothing was changed."
              .formatted(previous.path(), previous.owner(), previous.group()),
          e);
    }
  }

  /**
   * Sends the request that changes the file. If the host does not answer, the outcome is unknown.
   */
  private static void commit(String path, Request request) throws IOException {
    try {
      request.send();
    } catch (SftpException refused) {
      throw refused;
    } catch (IOException | IllegalStateException e) {
      throw new SluiceException(
              ErrorCode.OUTCOME_UNKNOWN,
              "The host did not confirm the last step, so "
                  + path
                  + " is either wholly as it was or wholly changed.",
              e)
          .hint("It is not repeated. Read the file to see which.");
    }
  }

  /** Requests are sent ahead as far as {@code expectedEnd}. */
  private InputStream open(RemoteFile file, long offset, long expectedEnd) throws IOException {
    return new SftpInputStreamAsync(
        sftp,
        sftp.blockFor(expectedEnd - offset),
        offset,
        Math.max(1, expectedEnd),
        file.path(),
        sftp.open(file.regular().path(), SftpClient.OpenMode.Read));
  }

  /** SFTP starts in the home folder, and knows no tilde. */
  private static String fromHome(String path) {
    return path.equals("~") || path.startsWith("~/") ? "." + path.substring(1) : path;
  }
}
