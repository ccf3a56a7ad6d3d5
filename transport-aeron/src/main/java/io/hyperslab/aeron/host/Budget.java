package io.hyperslab.aeron.host;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hyperslab.HyperslabException;
import java.io.FileInputStream;
import java.io.IOException;

/**
 * How a host divides its shared memory. Logs are counted at their full size, as if every pair of
 * ranks talked: a page that cannot be had later would be a crash, not an error.
 *
 * @param termBytes the length of each of a log's three terms
 * @param spareBytesPerRank what each rank may use for windows and shared buffers
 */
public record Budget(int termBytes, long spareBytesPerRank) {
  private static final int MIB = 1 << 20;
  private static final int LEAST_TERM_BYTES = 64 << 10;
  private static final int MOST_TERM_BYTES = 4 * MIB;
  private static final long LOG_BYTES_PER_RANK = 32L * MIB;
  private static final int LOG_METADATA_BYTES = 4096;
  private static final int COUNTER_BYTES = 128;
  private static final int COUNTERS_PER_LOG = 8;

  /** What a JVM maps for itself: its heap, its libraries and the stacks of its threads. */
  private static final int JVM_MAPPINGS = 512;

  /** Aeron's command, error and loss buffers, which cannot shrink, and our own small files. */
  private static final long FIXED_BYTES = 8L * MIB;

  /** Divides the free space of a directory, of which this host may take one of so many shares. */
  public static Budget of(HostDirectory directory, int shares, int localRanks, int remoteRanks)
      throws IOException {
    requireMappings(localRanks, remoteRanks, Setting.MAX_MAPPINGS.number(1, systemMappings()));
    int limitBytes = Setting.TERM_BYTES.number(LEAST_TERM_BYTES, MOST_TERM_BYTES);
    long freeBytes = directory.freeBytes() / shares;
    Budget budget = fit(freeBytes, localRanks, remoteRanks, limitBytes);
    if (budget.spareBytesPerRank < 0) {
      long neededBytes = usedBytes(LEAST_TERM_BYTES, localRanks, remoteRanks);
      throw new HyperslabException(
          ("%d ranks need %d MiB of shared memory, but %s has %d MiB free; enlarge it (Docker:"
                  + " --shm-size), use fewer ranks, or set %s to another local folder")
              .formatted(
                  localRanks * shares,
                  Math.ceilDiv(neededBytes * shares, MIB),
                  directory.path().getParent(),
                  freeBytes * shares / MIB,
                  Setting.SHM_DIR.variable()));
    }
    return budget;
  }

  /**
   * The driver's process maps every log, and as a rank its own again; failing that it may crash.
   */
  static void requireMappings(int localRanks, int remoteRanks, int limit) throws IOException {
    long needed = logs(localRanks, remoteRanks) + 2L * (localRanks + remoteRanks) + JVM_MAPPINGS;
    if (needed > limit) {
      throw new HyperslabException(
          ("%d ranks on this host need %d mappings in one process if all ranks talk, but"
                  + " vm.max_map_count is %d; raise it with sysctl, use fewer ranks on each host, or"
                  + " set %s higher if each rank talks to few others")
              .formatted(localRanks, needed, limit, Setting.MAX_MAPPINGS.variable()));
    }
  }

  private static int systemMappings() {
    if (Setting.isPortable()) {
      return Integer.MAX_VALUE;
    }
    // One read, since the kernel gives nothing more once the offset has moved.
    try (var in = new FileInputStream("/proc/sys/vm/max_map_count")) {
      byte[] digits = new byte[16];
      return Integer.parseInt(
          new String(digits, 0, Math.max(0, in.read(digits)), US_ASCII).strip());
    } catch (IOException | NumberFormatException _) {
      return Integer.MAX_VALUE; // The system does not say.
    }
  }

  /** The longest terms that leave half of the room spare, or the shortest; negative if too big. */
  static Budget fit(long freeBytes, int localRanks, int remoteRanks, int limitBytes) {
    long logs = logs(localRanks, remoteRanks);
    long roomBytes = freeBytes - driverBytes(logs);
    long allowedBytes = Math.min(roomBytes / 2, LOG_BYTES_PER_RANK * localRanks);
    int termBytes = Integer.highestOneBit(Math.min(limitBytes, MOST_TERM_BYTES));
    while (termBytes > LEAST_TERM_BYTES && logs * logBytes(termBytes) > allowedBytes) {
      termBytes /= 2;
    }
    long spareBytes = freeBytes - usedBytes(termBytes, localRanks, remoteRanks);
    return new Budget(termBytes, Math.floorDiv(spareBytes, localRanks));
  }

  /** The most that the driver and its logs can come to hold. */
  static long usedBytes(int termBytes, int localRanks, int remoteRanks) {
    long logs = logs(localRanks, remoteRanks);
    return driverBytes(logs) + logs * logBytes(termBytes);
  }

  /** The length of the driver's buffer of counter values. */
  static int counterBytes(long logs) {
    long bytes = (logs * COUNTERS_PER_LOG + 1024) * COUNTER_BYTES;
    return (int) Math.min(256, Math.ceilDiv(bytes, MIB)) * MIB;
  }

  /** A log for each ordered local pair, and for each direction of a pair that spans hosts. */
  static long logs(long localRanks, long remoteRanks) {
    return localRanks * (localRanks - 1 + 2 * remoteRanks);
  }

  private static long driverBytes(long logs) {
    return FIXED_BYTES + 5L * counterBytes(logs); // Labels take four times the values' room.
  }

  private static long logBytes(int termBytes) {
    return 3L * termBytes + LOG_METADATA_BYTES;
  }
}
