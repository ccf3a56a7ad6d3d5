package io.hyperslab.internal.storage;

import io.hyperslab.internal.linux.SystemCall;

/**
 * The sizes at which storage changes its method. Tests shrink them.
 *
 * @param folioBytes the page cache's largest unit: the step of mapped copies and of long writes
 * @param mappingBytes mappings start and end on multiples of this, where the file allows
 * @param windowBytes how much of the file a positional call assembles at once
 * @param packetBytes the most data in one message to or from an aggregator
 * @param longRunBytes from here on a system call for each run costs next to nothing
 * @param fewRuns up to here a system call for each run is cheaper than a mapping
 * @param nativeCalls whether to call Linux directly
 * @param portable whether to assume nothing of the operating system
 */
record StorageLimits(
    int folioBytes,
    long mappingBytes,
    int windowBytes,
    int packetBytes,
    int longRunBytes,
    int fewRuns,
    boolean nativeCalls,
    boolean portable) {

  /** Linking the first native call takes about as long as writing this many folios without. */
  private static final int LINKING_FOLIOS = 16;

  static StorageLimits defaults() {
    boolean portable =
        Boolean.getBoolean("hyperslab.portable") || !"Linux".equals(System.getProperty("os.name"));
    boolean nativeCalls = SystemCall.isAllowed();
    return new StorageLimits(
        2 << 20, 1 << 30, 256 << 10, 1 << 20, 128 << 10, 16, nativeCalls, portable);
  }

  /** Tells whether a copy of this size should call Linux. */
  boolean callsLinux(long sizeBytes) {
    return nativeCalls
        && (SystemCall.isLinked() || sizeBytes >= (long) LINKING_FOLIOS * folioBytes);
  }
}
