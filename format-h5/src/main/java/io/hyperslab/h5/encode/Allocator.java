package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;

import io.hyperslab.h5.encode.FreeSpace.Stretch;
import io.hyperslab.h5.encode.Quarantine.Freed;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Hands out a file's addresses. Every rank allocates data in step. Rank 0 alone allocates metadata,
 * during a commit, and keeps the {@link Quarantine}; its {@link #outcome} then tells every rank the
 * new end, and what data may reuse.
 */
public final class Allocator {
  /** The most that a disk changes atomically, if it crosses no multiple of this. */
  public static final int SECTOR_BYTES = 512;

  /** The unit in which memory maps a file. */
  public static final int PAGE_BYTES = 4096;

  private static final int FREED_BYTES = 3 * Long.BYTES + 1;

  private final long alignmentBytes;
  private final FreeSpace forMetadata = new FreeSpace();
  private final FreeSpace forData = new FreeSpace();
  private final Quarantine quarantine = new Quarantine();
  private final List<Freed> ripeData = new ArrayList<>();

  /** The filtered chunks that no commit has pointed to. */
  private Set<Long> uncommitted = new HashSet<>();

  /** Whether this rank writes the commits. */
  private final boolean commits;

  /** In a file that the HDF5 library manages by pages, their size; else 0. */
  private final long filePageBytes;

  private long end;

  // The padding before some aligned data, which metadata fills.
  private long gapStart;
  private long gapEnd;

  Allocator(long end, long alignmentBytes, long filePageBytes, boolean commits) {
    this.end = end;
    this.alignmentBytes = alignmentBytes;
    this.filePageBytes = filePageBytes;
    this.commits = commits;
  }

  /** Returns the first address that is not in use. */
  public long end() {
    return end;
  }

  /**
   * Allocates a dataset or chunk. It reads as zeros if it lies past the earlier {@link #end}, and
   * else may hold anything.
   */
  public long data(long sizeBytes) {
    long stepBytes = step(sizeBytes, Math.clamp(Long.lowestOneBit(sizeBytes), 1, PAGE_BYTES));
    return reuse(forData, sizeBytes, stepBytes);
  }

  /** Allocates a filtered chunk, which gains nothing from padding. Its space may hold anything. */
  public long packed(long sizeBytes) {
    long address = reuse(forData, sizeBytes, step(sizeBytes, 1));
    uncommitted.add(address);
    return address;
  }

  /** Gives up a filtered chunk that has been replaced. */
  public void freePacked(long address, long sizeBytes) {
    if (uncommitted.remove(address)) {
      forData.add(address, sizeBytes);
    } else if (commits) {
      quarantine.add(address, sizeBytes, true);
    }
  }

  private long step(long sizeBytes, long otherwiseBytes) {
    return alignmentBytes > 0 && sizeBytes >= alignmentBytes / 2 ? alignmentBytes : otherwiseBytes;
  }

  /** Allocates whole pages, which read as zeros. */
  public long pages(long sizeBytes) {
    return take(sizeBytes, PAGE_BYTES, 0);
  }

  /** Allocates whole pages for metadata, which may hold anything. */
  long metadataPages(long sizeBytes) {
    return reuse(forMetadata, sizeBytes, PAGE_BYTES);
  }

  private long reuse(FreeSpace space, long sizeBytes, long stepBytes) {
    long address = space.take(sizeBytes, stepBytes, 0);
    return address == UNDEFINED ? take(sizeBytes, stepBytes, 0) : address;
  }

  /** Allocates a structure; one that will be rewritten in place should be {@code inOneSector}. */
  long metadata(long sizeBytes, boolean inOneSector) {
    // The HDF5 library's page buffer takes a structure smaller than a page to lie within one.
    long fenceBytes = inOneSector ? SECTOR_BYTES : sizeBytes < filePageBytes ? filePageBytes : 0;
    long address = forMetadata.take(sizeBytes, 1, fenceBytes);
    if (address != UNDEFINED) {
      return address;
    }
    address = FreeSpace.fitted(gapStart, sizeBytes, 1, fenceBytes);
    if (address + sizeBytes <= gapEnd) {
      gapStart = address + sizeBytes;
      return address;
    }
    return take(sizeBytes, 1, fenceBytes);
  }

  /** Leaves the next bytes out. */
  void skip(int sizeBytes) {
    end += sizeBytes;
  }

  /** Moves the end on by at least this much, to where the file may end, and returns it. */
  long extend(int sizeBytes) {
    long wanted = FreeSpace.fitted(end + sizeBytes, 0, Math.max(1, filePageBytes), 0);
    recycle(end, wanted - sizeBytes - end);
    end = wanted;
    return end;
  }

  /** Gives up a range that the coming commit leaves unreachable. */
  void free(long address, long sizeBytes, boolean isData) {
    if (address < 0 || sizeBytes < 0 || sizeBytes > end - address) {
      throw new IllegalArgumentException(sizeBytes + " bytes at " + address + " were never in use");
    }
    if (sizeBytes > 0) {
      quarantine.add(address, sizeBytes, isData);
    }
  }

  /** Gives up a range that no reader needs. */
  void recycle(long address, long sizeBytes) {
    if (sizeBytes > 0) {
      forMetadata.add(address, sizeBytes);
    }
  }

  /** Ends a commit's allocations, and returns the latest commit whose space it lets be reused. */
  long settle(long generation) {
    long reusedUpTo = 0;
    for (Freed freed : quarantine.settle(generation, end)) {
      reusedUpTo = freed.generation();
      if (freed.forData()) {
        ripeData.add(freed);
      } else {
        recycle(freed.address(), freed.sizeBytes());
      }
    }
    return reusedUpTo;
  }

  /** Returns what every rank must {@link #follow} after rank 0 has written to the file. */
  public byte[] outcome() {
    ByteBuffer out = ByteBuffer.allocate(Long.BYTES * (1 + 2 * ripeData.size())).putLong(end);
    for (Freed freed : ripeData) {
      out.putLong(freed.address()).putLong(freed.sizeBytes());
    }
    ripeData.clear();
    return out.array();
  }

  /** Accepts rank 0's outcome. */
  public void follow(byte[] outcome) {
    ByteBuffer in = ByteBuffer.wrap(outcome);
    end = in.getLong();
    while (in.hasRemaining()) {
      forData.add(in.getLong(), in.getLong());
    }
    if (!uncommitted.isEmpty()) {
      uncommitted = new HashSet<>(); // Clearing takes as long as the set once was.
    }
  }

  /** Returns the most that {@link #list} adds, even after one more allocation. */
  int listBytes() {
    int count = forMetadata.stretches().size() + forData.stretches().size() + 1;
    return Integer.BYTES + FREED_BYTES * (count + quarantine.waiting().size());
  }

  /** Adds the free ranges. Those of generation 0 wait no longer. */
  void list(ByteBuffer out) {
    var all = new ArrayList<>(quarantine.waiting());
    for (Stretch stretch : forMetadata.stretches()) {
      all.add(new Freed(stretch.address(), stretch.sizeBytes(), 0, false));
    }
    for (Stretch stretch : forData.stretches()) {
      all.add(new Freed(stretch.address(), stretch.sizeBytes(), 0, true));
    }
    out.putInt(all.size());
    for (Freed freed : all) {
      out.putLong(freed.address()).putLong(freed.sizeBytes()).putLong(freed.generation());
      out.put((byte) (freed.forData() ? 1 : 0));
    }
  }

  /** Takes over the free ranges that an earlier writer listed. */
  void load(ByteBuffer in) {
    for (int count = in.getInt(); count > 0; count--) {
      var freed = new Freed(in.getLong(), in.getLong(), in.getLong(), in.get() != 0);
      if (freed.generation() > 0) {
        quarantine.add(freed);
      } else {
        (freed.forData() ? forData : forMetadata).add(freed.address(), freed.sizeBytes());
      }
    }
  }

  /** Tells whether a power loss leaves this range all old or all new. */
  public static boolean isInOneSector(long address, long sizeBytes) {
    return address % SECTOR_BYTES + sizeBytes <= SECTOR_BYTES;
  }

  private long take(long sizeBytes, long stepBytes, long fenceBytes) {
    long address = FreeSpace.fitted(end, sizeBytes, stepBytes, fenceBytes);
    if (address - end > gapEnd - gapStart) {
      gapStart = end;
      gapEnd = address;
    }
    end = Math.addExact(address, sizeBytes);
    return address;
  }
}
