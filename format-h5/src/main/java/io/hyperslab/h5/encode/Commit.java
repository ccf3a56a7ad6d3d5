package io.hyperslab.h5.encode;

import io.hyperslab.internal.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One commit, on rank 0. New structures go where nothing points; then the superblock takes them in;
 * then heap headers and last object headers are rewritten, each by one write within one page. The
 * file is valid after every write.
 */
public final class Commit implements GlobalHeapWriter.Pages {
  private record Rewrite(long address, ByteBuffer bytes) {}

  private final Storage storage;
  private final Allocator allocator;
  private final GlobalHeapWriter globalHeap;
  private final Output output;
  private final List<Rewrite> heapHeaders = new ArrayList<>();
  private final List<Rewrite> objectHeaders = new ArrayList<>();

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

  long allocate(long sizeBytes, boolean inOnePage) {
    return allocator.metadata(sizeBytes, inOnePage);
  }

  /** Writes a structure to new space, and returns its address. */
  long add(byte[] bytes) throws IOException {
    long address = allocate(bytes.length, false);
    write(address, bytes);
    return address;
  }

  void rewriteHeapHeader(long address, byte[] bytes) {
    heapHeaders.add(new Rewrite(address, ByteBuffer.wrap(bytes)));
  }

  void rewriteObjectHeader(long address, byte[] bytes) {
    objectHeaders.add(new Rewrite(address, ByteBuffer.wrap(bytes)));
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
    rewrite(heapHeaders, durable);
    rewrite(objectHeaders, durable);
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
