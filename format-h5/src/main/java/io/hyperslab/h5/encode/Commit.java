package io.hyperslab.h5.encode;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.journal.Journal;
import io.hyperslab.h5.journal.Rewrite;
import io.hyperslab.h5.journal.Room;
import io.hyperslab.internal.arrays.format.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One commit, on rank 0: new structures, which go where nothing points; rewrites in place, which
 * the {@link Journal} makes one step; and the ranges that they leave unreachable.
 */
public final class Commit implements GlobalHeapWriter.Pages, Room {
  /** The first stage: what headers point to, such as the headers of heaps. */
  public static final int STRUCTURES = 0;

  /** The first stage for object headers. */
  public static final int HEADERS = 1;

  private final OpenFile file;
  private final long baseBytes;
  private final Journal journal;
  private final Allocator allocator;
  private final GlobalHeapWriter globalHeap;
  private final Output output;
  private final List<Rewrite> rewrites = new ArrayList<>();

  Commit(
      OpenFile file,
      long baseBytes,
      Journal journal,
      Allocator allocator,
      GlobalHeapWriter globalHeap,
      Output output) {
    this.file = file;
    this.baseBytes = baseBytes;
    this.journal = journal;
    this.allocator = allocator;
    this.globalHeap = globalHeap;
    this.output = output;
  }

  /** Returns an encoder whose variable-length data becomes part of this commit. */
  public ValueEncoder values() {
    return new ValueEncoder(globalHeap, this);
  }

  /** Returns the committed file, if no lock has kept other writers from it; else null. */
  @Nullable Source exposed() {
    return file.isExposed() ? new Source(file, baseBytes, Long.BYTES, Long.BYTES) : null;
  }

  /**
   * Returns the collection of each heap object that {@link #values} has made since the last call.
   */
  public long[] takeHeapObjects() {
    return globalHeap.takeAdded();
  }

  /** Gives up heap objects, and so each collection whose last object is among them. */
  public void freeHeapObjects(long[] collections) {
    for (long address : collections) {
      long sizeBytes = globalHeap.release(address);
      if (sizeBytes > 0) {
        free(address, sizeBytes);
      }
    }
  }

  /** Writes a structure to new space, and returns its address. */
  public long add(byte[] bytes) throws IOException {
    long address = allocate(bytes.length, false);
    write(address, bytes);
    return address;
  }

  /**
   * Changes committed bytes in place. Stages apply in rising order. Other libraries must be able to
   * open the file with any part of a stage applied.
   */
  public void rewrite(int stage, long address, byte[] bytes) {
    rewrites.add(new Rewrite(stage, address, bytes));
  }

  /** Makes it all part of the file. */
  void publish(boolean revises, boolean durable) throws IOException {
    globalHeap.flush(this);
    rewrites.sort(null);
    journal.commit(rewrites, this, revises, durable);
  }

  @Override
  public long allocate(long sizeBytes, boolean inOneSector) {
    return allocator.metadata(sizeBytes, inOneSector);
  }

  @Override
  public long allocatePages(long sizeBytes) {
    return allocator.metadataPages(sizeBytes);
  }

  @Override
  public void write(long address, byte[] bytes) throws IOException {
    journal.bypass(address, bytes.length);
    output.write(address, bytes);
  }

  @Override
  public void link(long address, byte[] bytes) {
    rewrite(STRUCTURES, address, bytes);
  }

  @Override
  public void flush() throws IOException {
    output.flush();
  }

  @Override
  public void free(long address, long sizeBytes) {
    allocator.free(address, sizeBytes, false);
  }

  /** As {@link #free}, for the space of elements. */
  public void freeData(long address, long sizeBytes) {
    allocator.free(address, sizeBytes, true);
  }

  @Override
  public void recycle(long address, long sizeBytes) {
    allocator.recycle(address, sizeBytes);
  }

  @Override
  public long end() {
    return allocator.end();
  }

  @Override
  public long extend(int sizeBytes) {
    return allocator.extend(sizeBytes);
  }

  @Override
  public long settle(long generation) {
    return allocator.settle(generation);
  }

  @Override
  public int freeListBytes() {
    return allocator.listBytes();
  }

  @Override
  public void listFreeSpace(ByteBuffer out) {
    allocator.list(out);
  }
}
