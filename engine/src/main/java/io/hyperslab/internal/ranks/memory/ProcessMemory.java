package io.hyperslab.internal.ranks.memory;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.linux.SystemCall;
import io.hyperslab.internal.ranks.transport.SharedSpace;
import io.hyperslab.internal.ranks.transport.Transport;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ranks that are processes reach each other's contiguous off-heap memory on their own host. */
public final class ProcessMemory implements PeerMemory {
  private final Transport transport;
  private final PrivateBlocks privateBlocks = new PrivateBlocks();
  private final @Nullable SharedBlocks sharedBlocks;
  private final @Nullable PeerMappings mappings;
  private final @Nullable CrossMemory crossMemory;

  /** Uses whatever the transport and the platform offer. */
  public ProcessMemory(Transport transport) {
    this.transport = transport;
    SharedSpace space = transport.sharedSpace().orElse(null);
    sharedBlocks = space == null ? null : new SharedBlocks(space, transport.rank());
    mappings = space == null ? null : new PeerMappings(space);
    crossMemory = SystemCall.isAllowed() ? new CrossMemory() : null;
  }

  @Override
  public MemorySegment allocate(long bytes) {
    boolean alone = IntStream.range(0, transport.size()).filter(this::isNeighbour).count() == 1;
    MemorySegment shared = sharedBlocks == null || alone ? null : sharedBlocks.allocate(bytes);
    return shared != null ? shared : privateBlocks.allocate(bytes);
  }

  @Override
  public Freed free(MemorySegment memory) {
    Freed freed = sharedBlocks == null ? null : sharedBlocks.free(memory);
    return freed != null ? freed : privateBlocks.free(memory);
  }

  @Override
  public Address expose(int peer, Slab slab) {
    MemorySegment memory = isNeighbour(peer) ? slab.contiguous().orElse(null) : null;
    if (memory == null || !memory.isNative() || !memory.scope().isAlive()) {
      return Address.NONE;
    }
    Address shared = sharedBlocks == null ? Address.NONE : sharedBlocks.expose(peer, memory);
    return shared.exists() || crossMemory == null || transport.processId(peer) == 0
        ? shared
        : crossMemory.expose(memory);
  }

  @Override
  public void withdraw(Address address) {}

  @Override
  public boolean reaches(int peer, Address address) {
    return isNeighbour(peer)
        && switch (address.kind()) {
          case NONE, LOAN -> false;
          case SHARED -> mappings != null && mappings.block(peer, address.id()) != null;
          case PROCESS ->
              crossMemory != null
                  && transport.processId(peer) != 0
                  && crossMemory.reaches(transport.processId(peer), address);
        };
  }

  @Override
  public void read(int peer, Address address, long fromByte, Slab target) throws IOException {
    if (address.kind() == Address.Kind.SHARED) {
      Slab.copy(Slab.of(shared(peer, address, fromByte, target.sizeBytes())), target);
    } else {
      requireNonNull(crossMemory)
          .copy(false, peer, transport.processId(peer), address.offsetBytes() + fromByte, target);
    }
  }

  @Override
  public void write(int peer, Address address, long fromByte, Slab source) throws IOException {
    if (address.kind() == Address.Kind.SHARED) {
      Slab.copy(source, Slab.of(shared(peer, address, fromByte, source.sizeBytes())));
    } else {
      requireNonNull(crossMemory)
          .copy(true, peer, transport.processId(peer), address.offsetBytes() + fromByte, source);
    }
  }

  @Override
  public @Nullable MemorySegment map(int peer, Address address, long bytes) {
    if (address.kind() != Address.Kind.SHARED || !reaches(peer, address)) {
      return null;
    }
    MemorySegment memory = shared(peer, address, 0, bytes);
    requireNonNull(mappings).pin(peer, address.id());
    return memory;
  }

  @Override
  public void unmap(int peer, Address address) {
    requireNonNull(mappings).unpin(peer, address.id());
  }

  @Override
  public void forget(int peer, long blockId) {
    if (mappings != null) {
      mappings.forget(peer, blockId);
    }
  }

  @Override
  public void close() {
    if (mappings != null) {
      mappings.close();
    }
    if (sharedBlocks != null) {
      sharedBlocks.close();
    }
    if (crossMemory != null) {
      crossMemory.close();
    }
    privateBlocks.close();
  }

  private boolean isNeighbour(int peer) {
    return transport.hostOf(peer) == transport.hostOf(transport.rank());
  }

  private MemorySegment shared(int peer, Address address, long fromByte, long bytes) {
    MemorySegment block = requireNonNull(requireNonNull(mappings).block(peer, address.id()));
    return block.asSlice(address.offsetBytes()).asSlice(fromByte, bytes);
  }
}
