package io.hyperslab.tests.support.disk;

import io.hyperslab.array.FileOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A real folder, seen through a file system that records every change and flush, and lets a test
 * act before any call or make it fail. Open its paths with {@link #OPTIONS}: a store to a mapping
 * cannot be seen, so mapping to write is refused.
 */
public final class SimulatedDisk {
  /** Makes every transfer a call. */
  public static final FileOptions OPTIONS =
      FileOptions.defaults().withHint("storage", "positional");

  /** A kill can cut a write short at any multiple of this. */
  private static final int PAGE_BYTES = 4096;

  /** What a call does. */
  public enum Kind {
    CREATE,
    OPEN,
    READ,
    WRITE,
    TRUNCATE,
    FORCE,
    LINK,
    MOVE,
    DELETE
  }

  /** A call that is about to happen, on a real path. Only transfers have a length. */
  public record Call(Kind kind, Path path, long offsetBytes, int lengthBytes) {}

  /** Runs before each call, on the caller's thread. If it throws, the call fails unmade. */
  @FunctionalInterface
  public interface Hook {
    void before(Call call) throws IOException;
  }

  /** A change to the disk. Files go by number, since their names change. */
  sealed interface Event {}

  record Write(int file, long offsetBytes, byte[] bytes) implements Event {}

  record Truncate(int file, long sizeBytes) implements Event {}

  /** File {@link #FOLDER} stands for the names. */
  record Force(int file) implements Event {}

  record Name(String name, int file) implements Event {}

  static final int FOLDER = -1;
  static final int NO_FILE = -2;

  private final Path folder;
  private final DiskProvider provider = new DiskProvider(this);
  private final List<Event> events = new ArrayList<>();
  private final Map<Object, Integer> numbers = new HashMap<>();
  private int fileCount;
  private volatile Hook hook = _ -> {};

  /** Takes over a folder. The files that it holds count as flushed. */
  public SimulatedDisk(Path folder) throws IOException {
    this.folder = folder;
    try (var files = Files.list(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        int number = created(file);
        events.add(new Write(number, 0, Files.readAllBytes(file)));
        events.add(new Force(number));
      }
    }
    events.add(new Force(FOLDER));
  }

  /** Returns the path of a file on this disk. */
  public Path path(String name) {
    return provider.wrap(folder.resolve(name));
  }

  /** Replaces the hook. */
  public void before(Hook next) {
    hook = next;
  }

  /** Returns how many changes and flushes there have been: an instant, for {@link #history}. */
  public synchronized int now() {
    return events.size();
  }

  /** Returns all that has happened so far. */
  public synchronized DiskHistory history() {
    return new DiskHistory(List.copyOf(events));
  }

  void announce(Kind kind, Path path, long offsetBytes, int lengthBytes) throws IOException {
    hook.before(new Call(kind, path, offsetBytes, lengthBytes));
  }

  synchronized void record(Event event) {
    events.add(event);
  }

  synchronized void wrote(int file, long offsetBytes, byte[] bytes) {
    for (int from = 0, to; from < bytes.length; from = to) {
      to = (int) Math.min(bytes.length, from + PAGE_BYTES - (offsetBytes + from) % PAGE_BYTES);
      events.add(new Write(file, offsetBytes + from, Arrays.copyOfRange(bytes, from, to)));
    }
  }

  synchronized int created(Path file) throws IOException {
    numbers.put(key(file), fileCount);
    named(file, fileCount);
    return fileCount++;
  }

  synchronized void named(Path name, int file) {
    events.add(new Name(name.getFileName().toString(), file));
  }

  synchronized int number(Path file) throws IOException {
    return Files.isDirectory(file) ? FOLDER : numbers.getOrDefault(key(file), NO_FILE);
  }

  private static Object key(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }
}
