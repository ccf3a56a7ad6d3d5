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
    byte[] cached = durable.clone();
    var lengths = new ArrayList<>(List.of(durable.length));
    var sectors = new TreeMap<Integer, List<byte[]>>();
    for (Event event : events.subList(flushed, instant)) {
      cached = apply(event, file, cached);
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
              .add(Arrays.copyOfRange(cached, at, at + SECTOR_BYTES));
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
    byte[] bytes = {};
    for (Event event : events.subList(0, instant)) {
      bytes = apply(event, file, bytes);
    }
    return bytes;
  }

  private static byte[] apply(Event event, int file, byte[] bytes) {
    if (event instanceof Write write && write.file() == file) {
      int end = Math.toIntExact(write.offsetBytes() + write.bytes().length);
      byte[] result = end > bytes.length ? Arrays.copyOf(bytes, end) : bytes;
      System.arraycopy(write.bytes(), 0, result, (int) write.offsetBytes(), write.bytes().length);
      return result;
    }
    return event instanceof Truncate cut && cut.file() == file && cut.sizeBytes() < bytes.length
        ? Arrays.copyOf(bytes, (int) cut.sizeBytes())
        : bytes;
  }

  private static <T> T any(List<T> choices, RandomGenerator random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
