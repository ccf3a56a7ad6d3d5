package io.hyperslab.internal.ranks.memory;

import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One rank's means of copying straight to and from its peers. Called under the rank's lock. */
public interface PeerMemory {
  /** Zeroed, page-aligned memory that peers can map if any can. */
  MemorySegment allocate(long bytes);

  /** Frees what {@link #allocate} returned, and returns the peers to tell. */
  Freed free(MemorySegment memory);

  /** Lets a peer reach this memory until it is withdrawn; {@link Address#NONE} if it cannot. */
  Address expose(int peer, Slab slab);

  /** Ends what {@link #expose} began. */
  void withdraw(Address address);

  /** Whether {@link #read} and {@link #write} work on what a peer exposed. */
  boolean reaches(int peer, Address address);

  /** Fills the target from a peer's memory, starting at a byte of its packed stream. */
  void read(int peer, Address address, long fromByte, Slab target) throws IOException;

  /** Copies the source to a peer's memory, starting at a byte of its packed stream. */
  void write(int peer, Address address, long fromByte, Slab source) throws IOException;

  /** A peer's contiguous memory as a segment, until {@link #unmap}; null if it has no such form. */
  @Nullable MemorySegment map(int peer, Address address, long bytes);

  /** Ends a successful {@link #map}. */
  void unmap(int peer, Address address);

  /** Drops any mapping of a block that its owner has freed. */
  void forget(int peer, long blockId);

  /** Frees and unmaps everything. */
  void close();

  /** A freed block, and the peers that may still have it mapped. */
  record Freed(long blockId, BitSet peers) {}
}
