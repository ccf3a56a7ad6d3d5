package io.hyperslab.h5.disk;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Guards one walk over linked structures against loops, and against parts that overlap. */
public final class Trail {
  private final Source source;
  private final String what;
  private final Set<Long> visited = new HashSet<>();
  private long totalBytes;

  /** Starts a walk over the structure that {@code what} names. */
  public Trail(Source source, String what) {
    this.source = source;
    this.what = what;
  }

  /** Notes a block, which the walk must not have met before. */
  public void enter(long address, long sizeBytes) throws IOException {
    if (!visited.add(address)) {
      throw source.corrupt(address, what + " has a loop: it reaches this block twice");
    }
    source.locate(address, sizeBytes, what);
    count(address, sizeBytes);
  }

  /** Notes bytes that belong to this walk alone, so that their sum cannot pass the file's size. */
  public void count(long address, long sizeBytes) throws IOException {
    totalBytes += sizeBytes;
    if (source.available(0, totalBytes) < totalBytes) {
      throw source.corrupt(address, what + " has overlapping parts: they are larger than the file");
    }
  }
}
