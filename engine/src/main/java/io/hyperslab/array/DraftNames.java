package io.hyperslab.array;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Names temporary files {@code .hyperslab-SYSTEM-PROCESS-RANDOM.part}, so that those of a killed
 * process can be told and deleted. Only the same system can tell: locks may not reach across hosts.
 */
final class DraftNames {
  private static final String SUFFIX = ".part";
  private static final int MOST_FOLDERS_KEPT = 1024;
  private static final Set<Path> SWEPT = new HashSet<>();

  /** Ends in "-0-" where the system cannot be told from others. */
  private static final String PREFIX = ".hyperslab-" + Long.toHexString(system()) + "-";

  private DraftNames() {}

  static Path beside(Path file) {
    String random = Long.toHexString(ThreadLocalRandom.current().nextLong());
    return file.resolveSibling(PREFIX + processId() + "-" + random + SUFFIX);
  }

  /** Deletes what dead processes left in a folder, the first time that this one writes there. */
  static void sweep(Path folder) {
    if (PREFIX.endsWith("-0-")
        || !folder.getFileSystem().equals(FileSystems.getDefault())
        || !isFirstVisit(folder)) {
      return;
    }
    String[] names = folder.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      if (name.startsWith(PREFIX) && name.endsWith(SUFFIX)) {
        String owner = name.substring(PREFIX.length()).split("-", -1)[0];
        if (owner.matches("\\d+") && !new File("/proc", owner).exists()) {
          new File(folder.toFile(), name).delete();
        }
      }
    }
  }

  private static synchronized boolean isFirstVisit(Path folder) {
    if (SWEPT.size() == MOST_FOLDERS_KEPT) {
      SWEPT.clear();
    }
    return SWEPT.add(folder);
  }

  private static String processId() {
    try {
      return PREFIX.endsWith("-0-")
          ? "0"
          : Files.readSymbolicLink(Path.of("/proc/self")).toString();
    } catch (IOException _) {
      return "unknown";
    }
  }

  /**
   * Hashes what decides which processes {@code /proc} shows: this boot of the kernel, the namespace
   * of processes, and the user, from whom those of others may be hidden.
   */
  private static long system() {
    if (Boolean.getBoolean("hyperslab.portable")) {
      return 0;
    }
    try (var boot = new FileInputStream("/proc/sys/kernel/random/boot_id")) {
      byte[] id = new byte[64];
      String scope =
          Files.readSymbolicLink(Path.of("/proc/self/ns/pid")) + System.getProperty("user.name");
      return boot.read(id) <= 0
          ? 0
          : (long) Arrays.hashCode(id) << Integer.SIZE | Integer.toUnsignedLong(scope.hashCode());
    } catch (IOException | UnsupportedOperationException _) {
      return 0;
    }
  }
}
