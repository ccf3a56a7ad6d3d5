package io.hyperslab.internal.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.linux.SystemCall;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A shared lock of the kind that {@code flock} takes, which the JDK has no call for. */
public final class Flock implements AutoCloseable {
  private final boolean held;
  private int descriptor;

  private Flock(int descriptor, boolean held) {
    this.held = held;
    this.descriptor = descriptor;
  }

  /**
   * Takes the lock, or returns null without native access.
   *
   * @throws HyperslabException if another holds it exclusively
   */
  public static @Nullable Flock share(Path path, Path name) throws HyperslabException {
    boolean possible =
        SystemCall.isAllowed() && path.getFileSystem().equals(FileSystems.getDefault());
    int descriptor = possible ? Linux.openForWriting(path) : -1;
    if (descriptor < 0) {
      return null;
    }
    int error = Linux.lockShared(descriptor);
    if (error == Linux.EWOULDBLOCK) {
      Linux.close(descriptor);
      throw new HyperslabException(name + " is already open for writing in another process");
    }
    // Closing the descriptor would drop this process's record locks, so it stays open in any case.
    return new Flock(descriptor, error == 0);
  }

  /** Tells whether the file system granted the lock; some have none. */
  public boolean isHeld() {
    return held;
  }

  /**
   * Tells whether Linux lists an exclusive lock on a file. It needs no native call, but is slow.
   */
  public static boolean isListedAsExclusive(Path path) {
    if (Boolean.getBoolean("hyperslab.portable")
        || !path.getFileSystem().equals(FileSystems.getDefault())) {
      return false;
    }
    try (var table = new FileInputStream("/proc/locks")) {
      long device = (Long) Files.getAttribute(path, "unix:dev");
      long major = (device >> 8 & 0xfff) | (device >> 32 & ~0xfffL);
      long minor = (device & 0xff) | (device >> 12 & 0xffffff00L);
      String file =
          String.format(
              Locale.ROOT,
              "%02x:%02x:%d",
              major,
              minor,
              (Long) Files.getAttribute(path, "unix:ino"));
      for (String line : new String(table.readAllBytes(), US_ASCII).split("\n", -1)) {
        List<String> words = List.of(line.split(" ", -1));
        if (words.containsAll(List.of("FLOCK", "WRITE", file)) && !words.contains("->")) {
          return true;
        }
      }
      return false;
    } catch (IOException | UnsupportedOperationException _) {
      return false; // This is not Linux.
    }
  }

  @Override
  public void close() {
    if (descriptor >= 0) {
      Linux.close(descriptor);
      descriptor = -1;
    }
  }
}
