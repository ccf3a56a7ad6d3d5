package io.hyperslab.internal.ranks.memory;

import static java.util.Objects.requireNonNull;

import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Ranks in one JVM lend each other the slab itself, so any layout is copied once. */
public final class LoanedMemory implements PeerMemory {
  private final Loans loans;
  private final PrivateBlocks blocks = new PrivateBlocks();

  /** The slabs on loan between the ranks of one job. */
  public static final class Loans {
    private final Map<Long, Slab> slabs = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();
  }

  /** One rank's view of the job's loans. */
  public LoanedMemory(Loans loans) {
    this.loans = loans;
  }

  @Override
  public MemorySegment allocate(long bytes) {
    return blocks.allocate(bytes);
  }

  @Override
  public Freed free(MemorySegment memory) {
    return blocks.free(memory);
  }

  @Override
  public Address expose(int peer, Slab slab) {
    if (Confinement.isConfined(slab)) {
      return Address.NONE;
    }
    long id = loans.lastId.incrementAndGet();
    loans.slabs.put(id, slab);
    return new Address(Address.Kind.LOAN, id, 0, 0);
  }

  @Override
  public void withdraw(Address address) {
    loans.slabs.remove(address.id());
  }

  @Override
  public boolean reaches(int peer, Address address) {
    return address.kind() == Address.Kind.LOAN;
  }

  @Override
  public void read(int peer, Address address, long fromByte, Slab target) {
    Slab.copy(borrow(address).slice(fromByte, target.sizeBytes()), target);
  }

  @Override
  public void write(int peer, Address address, long fromByte, Slab source) {
    Slab.copy(source, borrow(address).slice(fromByte, source.sizeBytes()));
  }

  @Override
  public @Nullable MemorySegment map(int peer, Address address, long bytes) {
    return reaches(peer, address) ? borrow(address).contiguous().orElse(null) : null;
  }

  @Override
  public void unmap(int peer, Address address) {}

  @Override
  public void forget(int peer, long blockId) {}

  @Override
  public void close() {
    blocks.close();
  }

  private Slab borrow(Address address) {
    return requireNonNull(loans.slabs.get(address.id()), "the peer has withdrawn its memory");
  }
}
