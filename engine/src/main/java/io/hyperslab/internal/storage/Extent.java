package io.hyperslab.internal.storage;

/** A range of a file's bytes. */
public record Extent(long startBytes, long sizeBytes) {
  long endBytes() {
    return startBytes + sizeBytes;
  }
}
