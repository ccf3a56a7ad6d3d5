package io.hyperslab.internal.ranks.memory;

import io.hyperslab.internal.ranks.transport.SharedSpace;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** This rank's allocations in the host's shared directory, one mapped file each. */
final class SharedBlocks {
  private static final int ZEROS_BYTES = 256 * 1024;

  private final SharedSpace space;
  private final int rank;
  private final TreeMap<Long, Block> byAddress = new TreeMap<>();
  private long usedBytes;
  private long lastId;

  private record Block(long id, Arena arena, MemorySegment memory, BitSet toldPeers) {}

  SharedBlocks(SharedSpace space, int rank) {
    this.space = space;
    this.rank = rank;
  }

  static Path file(SharedSpace space, int rank, long id) {
    return space.directory().resolve("memory-" + rank + "-" + id);
  }

  /** Maps a whole file, whatever the state of the thread's interrupt flag. */
  static MemorySegment map(Path file, Arena arena) throws IOException {
    boolean interrupted = Thread.interrupted();
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Null if the budget or the file system has no room. */
  @SuppressWarnings("MustBeClosedChecker") // The arena outlives the call: it ends with the block.
  @Nullable MemorySegment allocate(long bytes) {
    if (bytes == 0 || bytes > space.budgetBytes() - usedBytes) {
      return null;
    }
    long id = ++lastId;
    Arena arena = Arena.ofShared();
    try {
      Path file = file(space, rank, id);
      writeZeros(file, bytes);
      MemorySegment memory = map(file, arena);
      byAddress.put(memory.address(), new Block(id, arena, memory, new BitSet()));
      usedBytes += bytes;
      return memory;
    } catch (IOException noRoom) {
      arena.close();
      delete(id);
      return null;
    }
  }

  /** Where a peer finds this native segment, if it lies within a block. */
  Address expose(int peer, MemorySegment memory) {
    Map.Entry<Long, Block> entry = byAddress.floorEntry(memory.address());
    if (entry == null) {
      return Address.NONE;
    }
    Block block = entry.getValue();
    long offsetBytes = memory.address() - entry.getKey();
    if (offsetBytes + memory.byteSize() > block.memory.byteSize()) {
      return Address.NONE;
    }
    block.toldPeers.set(peer);
    return new Address(Address.Kind.SHARED, block.id, offsetBytes, 0);
  }

  /** Null if the memory is not one of these blocks. */
  PeerMemory.@Nullable Freed free(MemorySegment memory) {
    Block block = byAddress.get(memory.address());
    if (block == null) {
      return null;
    }
    block.arena.close();
    byAddress.remove(memory.address());
    usedBytes -= memory.byteSize();
    delete(block.id);
    return new PeerMemory.Freed(block.id, block.toldPeers);
  }

  void close() {
    List.copyOf(byAddress.values()).forEach(block -> free(block.memory));
  }

  // Writing claims the pages now; a store to a sparse mapping on a full file system would fault.
  private static void writeZeros(Path file, long bytes) throws IOException {
    byte[] zeros = new byte[(int) Math.min(bytes, ZEROS_BYTES)];
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      for (long done = 0; done < bytes; done += zeros.length) {
        out.write(zeros, 0, (int) Math.min(zeros.length, bytes - done));
      }
    }
  }

  // Windows refuses while a peer has the file mapped; it then goes with the job's directory.
  private boolean delete(long id) {
    return file(space, rank, id).toFile().delete();
  }
}
