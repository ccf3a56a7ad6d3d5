package io.hyperslab.h5.encode;

import io.hyperslab.internal.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One commit, on rank 0. New structures go where nothing points; then the superblock takes them in;
 * then heap headers and last object headers are rewritten, each by one write within one sector. The
 * file is valid after every write.
 */
public final class Commit implements GlobalHeapWriter.Pages {
  /** The first stage: what headers point to, such as the headers of heaps. */
  public static final int STRUCTURES = 0;

  /** The first stage for object headers. */
  public static final int HEADERS = 1;

  private record Rewrite(long address, ByteBuffer bytes) {}

  private final Storage storage;
  private final Allocator allocator;
  private final GlobalHeapWriter globalHeap;
  private final Output output;
  private final SortedMap<Integer, List<Rewrite>> stages = new TreeMap<>();

  /** Starts a commit that has written nothing. */
  public Commit(Storage storage, Allocator allocator, GlobalHeapWriter globalHeap) {
    this.storage = storage;
    this.allocator = allocator;
    this.globalHeap = globalHeap;
    output = new Output(storage);
  }

  /** Returns an encoder whose variable-length data becomes part of this commit. */
  public ValueEncoder values() {
    return new ValueEncoder(globalHeap, this);
  }

  @Override
  public long allocatePages(long sizeBytes) {
    return allocator.pages(sizeBytes);
  }

  @Override
  public void write(long address, byte[] bytes) throws IOException {
    output.write(address, bytes);
  }

  /** Returns space that may hold anything. What will be rewritten should be in one sector. */
  public long allocate(long sizeBytes, boolean inOneSector) {
    return allocator.metadata(sizeBytes, inOneSector);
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
    stages
        .computeIfAbsent(stage, _ -> new ArrayList<>())
        .add(new Rewrite(address, ByteBuffer.wrap(bytes)));
  }

  /** Gives up a range that nothing points to once this commit is whole. */
  public void free(long address, long sizeBytes) {
    allocator.free(address, sizeBytes);
  }

  /** Makes it all part of the file; if {@code durable}, each stage is on disk before the next. */
  public void publish(boolean durable) throws IOException {
    globalHeap.flush(this);
    output.flush();
    storage.grow(allocator.end());
    if (durable) {
      storage.force();
    }
    rewrite(List.of(new Rewrite(0, ByteBuffer.wrap(Preamble.encode(allocator.end())))), durable);
    for (List<Rewrite> stage : stages.values()) {
      rewrite(stage, durable);
    }
  }

  private void rewrite(List<Rewrite> stage, boolean durable) throws IOException {
    for (Rewrite rewrite : stage) {
      storage.writeBytes(rewrite.address(), rewrite.bytes());
    }
    if (durable && !stage.isEmpty()) {
      storage.force();
    }
  }
}
