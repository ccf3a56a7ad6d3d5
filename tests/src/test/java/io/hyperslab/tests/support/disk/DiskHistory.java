package io.hyperslab.tests.support.disk;

import io.hyperslab.tests.support.disk.SimulatedDisk.Event;
import io.hyperslab.tests.support.disk.SimulatedDisk.Force;
import io.hyperslab.tests.support.disk.SimulatedDisk.Name;
import io.hyperslab.tests.support.disk.SimulatedDisk.Truncate;
import io.hyperslab.tests.support.disk.SimulatedDisk.Write;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/** What a {@link SimulatedDisk} went through, and so what a crash at any instant could leave. */
public final class DiskHistory {
  private static final int SECTOR_BYTES = 512;

  private final List<Event> events;

  DiskHistory(List<Event> events) {
    this.events = events;
  }

  /** Returns the bytes under a name after a kill, which keeps every call that was made. */
  public Optional<byte[]> afterKill(String name, int instant) {
    int file = files(name, instant).getLast();
    return file == SimulatedDisk.NO_FILE ? Optional.empty() : Optional.of(replay(file, instant));
  }

  /**
   * Returns bytes that a power loss could leave under a name. Each sector, the length and the name
   * are as they were at any time since their last flush, whatever became of the others.
   */
  public Optional<byte[]> afterPowerLoss(String name, int instant, RandomGenerator random) {
    int file = any(files(name, instant), random);
    if (file == SimulatedDisk.NO_FILE) {
      return Optional.empty();
    }
    int flushed = Math.max(0, events.subList(0, instant).lastIndexOf(new Force(file)));
    byte[] durable = replay(file, flushed);
    var cached = new CachedFile(file, durable);
    var lengths = new ArrayList<>(List.of(durable.length));
    var sectors = new TreeMap<Integer, List<byte[]>>();
    for (Event event : events.subList(flushed, instant)) {
      cached.apply(event);
      if (cached.length != lengths.getLast()) {
        lengths.add(cached.length);
      }
      if (event instanceof Write write && write.file() == file) {
        int start = (int) write.offsetBytes();
        for (int at = start & -SECTOR_BYTES;
            at < start + write.bytes().length;
            at += SECTOR_BYTES) {
          sectors
              .computeIfAbsent(at, _ -> new ArrayList<>())
              .add(Arrays.copyOfRange(cached.bytes, at, at + SECTOR_BYTES));
        }
      }
    }
    byte[] left = Arrays.copyOf(durable, any(lengths, random));
    // Losing few sectors, and losing most, find different faults.
    double kept = random.nextDouble();
    for (Map.Entry<Integer, List<byte[]>> sector : sectors.entrySet()) {
      int at = sector.getKey();
      if (at < left.length && random.nextDouble() < kept) {
        int lengthBytes = Math.min(SECTOR_BYTES, left.length - at);
        System.arraycopy(any(sector.getValue(), random), 0, left, at, lengthBytes);
      }
    }
    return Optional.of(left);
  }

  /** Returns the files that have had a name since the folder was last flushed. */
  private List<Integer> files(String name, int instant) {
    var files = new ArrayList<>(List.of(SimulatedDisk.NO_FILE));
    for (Event event : events.subList(0, instant)) {
      if (event instanceof Name named && named.name().equals(name)) {
        files.add(named.file());
      } else if (event.equals(new Force(SimulatedDisk.FOLDER))) {
        files.subList(0, files.size() - 1).clear();
      }
    }
    return files;
  }

  private byte[] replay(int file, int instant) {
    var contents = new CachedFile(file, new byte[0]);
    events.subList(0, instant).forEach(contents::apply);
    return Arrays.copyOf(contents.bytes, contents.length);
  }

  /** One file as the page cache has it. The array has zeros past the length. */
  private static final class CachedFile {
    private final int file;
    private byte[] bytes;
    private int length;

    CachedFile(int file, byte[] start) {
      this.file = file;
      bytes = start.clone();
      length = start.length;
    }

    void apply(Event event) {
      if (event instanceof Write write && write.file() == file) {
        length = Math.max(length, Math.toIntExact(write.offsetBytes() + write.bytes().length));
        bytes = length > bytes.length ? Arrays.copyOf(bytes, 2 * length) : bytes;
        System.arraycopy(write.bytes(), 0, bytes, (int) write.offsetBytes(), write.bytes().length);
      } else if (event instanceof Truncate cut && cut.file() == file && cut.sizeBytes() < length) {
        Arrays.fill(bytes, (int) cut.sizeBytes(), length, (byte) 0);
        length = (int) cut.sizeBytes();
      }
    }
  }

  private static <T> T any(List<T> choices, RandomGenerator random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
