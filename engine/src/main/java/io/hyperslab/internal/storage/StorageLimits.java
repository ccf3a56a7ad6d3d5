package io.hyperslab.internal.storage;

/**
 * The sizes at which storage changes its method. Tests shrink them.
 *
 * @param folioBytes the page cache's largest unit: the step of mapped copies and of long writes
 * @param windowBytes how much of the file a positional call assembles at once
 * @param packetBytes the most data in one message to or from an aggregator
 * @param longRunBytes from here on a system call for each run costs next to nothing
 * @param fewRuns up to here a system call for each run is cheaper than a mapping
 * @param nativeCalls whether to call Linux directly where that is allowed
 * @param portable whether to assume nothing of the operating system
 */
record StorageLimits(
    int folioBytes,
    int windowBytes,
    int packetBytes,
    int longRunBytes,
    int fewRuns,
    boolean nativeCalls,
    boolean portable) {

  static StorageLimits defaults() {
    boolean portable =
        Boolean.getBoolean("hyperslab.portable") || !"Linux".equals(System.getProperty("os.name"));
    boolean nativeCalls = !portable && StorageLimits.class.getModule().isNativeAccessEnabled();
    return new StorageLimits(2 << 20, 256 << 10, 1 << 20, 128 << 10, 16, nativeCalls, portable);
  }
}
