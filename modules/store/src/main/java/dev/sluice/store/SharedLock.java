package dev.sluice.store;

import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Deadline;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A lock across threads and processes, which the system frees when its holder dies, and a counter
 * that every process can read without taking it.
 */
final class SharedLock {
  // Closing any channel of a file drops the process's locks on it, so each file is opened once.
  private static final Map<Path, SharedLock> OPEN = new ConcurrentHashMap<>();

  private static final long RETRY_NANOS = 500_000;

  private final Path file;
  private final ReentrantLock threads = new ReentrantLock();
  private final ByteBuffer counter;
  private FileChannel channel;

  interface Work<T extends @Nullable Object> {
    T run() throws IOException;
  }

  private SharedLock(Path file) throws IOException {
    this.file = file;
    channel = open(file);
    // Windows locks are mandatory, so the counter and the locked byte are apart.
    counter =
        channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }

  static SharedLock at(Path file) {
    return OPEN.computeIfAbsent(file, SharedLock::create);
  }

  private static SharedLock create(Path file) {
    try {
      if (Files.notExists(file)) {
        // The bytes are written out, since a write to a mapped sparse file crashes on a full disk.
        Files.write(
            file, new byte[Long.BYTES], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      }
      return new SharedLock(file);
    } catch (IOException e) {
      throw SluiceException.io("open " + file, e);
    }
  }

  long counter() {
    // Fences, since a volatile view of the buffer is slow until it is fully compiled.
    VarHandle.fullFence();
    return counter.getLong(0);
  }

  /** Only the holder may set it. */
  void setCounter(long value) {
    counter.putLong(0, value);
    VarHandle.fullFence();
  }

  <T extends @Nullable Object> T holding(Work<T> work) throws IOException {
    Waits.until(threads::tryLock);
    try {
      if (!channel.isOpen()) {
        channel = open(file);
      }
      try (var _ = lockFile()) {
        return work.run();
      }
    } finally {
      threads.unlock();
    }
  }

  /** The system's own wait has no time limit, and its holder may be a stopped process. */
  private FileLock lockFile() throws IOException {
    long limit = System.nanoTime() + Deadline.millisToWait() * 1_000_000;
    while (true) {
      FileLock lock = channel.tryLock(4096, 1, false);
      if (lock != null) {
        return lock;
      }
      if (System.nanoTime() - limit > 0) {
        throw Waits.timeout();
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  private static FileChannel open(Path file) throws IOException {
    return FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }
}
