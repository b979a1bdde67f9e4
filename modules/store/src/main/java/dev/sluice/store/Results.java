package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.Digests;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Ids;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.ExpiringFolder;
import dev.sluice.core.files.Home;
import dev.sluice.core.text.Names;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Whole results that were cut for their caller, kept for an hour so that they can be paged. */
public final class Results {
  private static final Duration KEEP = Duration.ofHours(1);
  private static final long MAX_TOTAL_BYTES = 512L << 20;

  private final Home home;
  private final Clock clock;
  private long lastSweep;
  private long writtenSinceSweep;

  public Results(Home home, Clock clock) {
    this.home = home;
    this.clock = clock;
  }

  /** A page of a result; {@code next} is its size once the end is reached. */
  public record Page(String text, long next, long size) {}

  /** Keeps text that is already masked, for {@code owner} alone, and returns its id. */
  public String keep(String owner, String text) {
    String id = Ids.next();
    byte[] bytes = text.getBytes(UTF_8);
    try {
      sweepIfDue(bytes.length);
      Files.write(file(owner, id), bytes);
    } catch (IOException e) {
      throw SluiceException.io("keep the whole result", e);
    }
    return id;
  }

  /**
   * Up to {@code length} bytes from {@code offset} of a result of one of these owners, ending on a
   * whole character.
   */
  public Page read(List<String> owners, String id, long offset, int length) {
    String owner =
        owners.stream()
            .filter(each -> Files.exists(file(each, id)))
            .findFirst()
            .orElse(owners.getFirst());
    try (var file = new RandomAccessFile(file(owner, id).toFile(), "r")) {
      if (offset > file.length()) {
        throw SluiceException.badParams(
            "The offset " + offset + " is past the result's " + file.length() + " bytes.");
      }
      byte[] bytes = new byte[(int) Math.min(length + 1L, file.length() - offset)];
      file.seek(offset);
      file.readFully(bytes);
      int end = Math.min(length, bytes.length);
      while (end > 0 && end < bytes.length && (bytes[end] & 0xC0) == 0x80) {
        end--;
      }
      return new Page(new String(bytes, 0, end, UTF_8), offset + end, file.length());
    } catch (FileNotFoundException e) {
      throw new SluiceException(
          ErrorCode.NOT_FOUND,
          "There is no result '" + Names.abbreviate(id) + "'. Results are kept for an hour.",
          e);
    } catch (IOException e) {
      throw SluiceException.io("read the result", e);
    }
  }

  private Path file(String owner, String id) {
    return home.folder("results").resolve(Digests.sha256Hex(owner + "\n" + id));
  }

  private synchronized void sweepIfDue(int adding) {
    long now = clock.millis();
    writtenSinceSweep += adding;
    if (now - lastSweep < 60_000 && writtenSinceSweep < MAX_TOTAL_BYTES / 8) {
      return;
    }
    lastSweep = now;
    writtenSinceSweep = 0;
    new ExpiringFolder(home.folder("results"), KEEP, Integer.MAX_VALUE, MAX_TOTAL_BYTES - adding)
        .sweep(Instant.ofEpochMilli(now));
  }
}
