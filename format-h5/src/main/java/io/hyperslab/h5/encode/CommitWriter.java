package io.hyperslab.h5.encode;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.journal.Journal;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.ObjectHeader;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A writable file's space and journal, from one commit to the next. Every rank has one. Rank 0
 * publishes, and then all {@link #follow} the outcome.
 */
public final class CommitWriter {
  private static final int FILE_SPACE_INFO = 0x17;
  private static final int PAGED_STRATEGY = 1;

  private final OpenFile file;
  private final long baseBytes;
  private final Journal journal;
  private final Allocator allocator;
  private final GlobalHeapWriter attributeHeap = new GlobalHeapWriter(true);
  private long committedEnd;
  private boolean marksRest;

  private CommitWriter(OpenFile file, long baseBytes, Journal journal, Allocator allocator) {
    this.file = file;
    this.baseBytes = baseBytes;
    this.journal = journal;
    this.allocator = allocator;
    committedEnd = allocator.end();
  }

  /** Starts an empty file. Data of half the alignment or more will be aligned; 0 means none. */
  public static CommitWriter create(
      OpenFile file, long alignmentBytes, long baseBytes, boolean isMarked) {
    var journal =
        Journal.create(file, Preamble.superblock(baseBytes), Preamble.encode(baseBytes, isMarked));
    var allocator = new Allocator(Preamble.END, alignmentBytes, 0, file.rank() == 0);
    return new CommitWriter(file, baseBytes, journal, allocator);
  }

  /** Takes over a file that any library wrote. Changes nothing. */
  public static CommitWriter open(OpenFile file, long alignmentBytes) throws IOException {
    Superblock superblock = Superblock.read(file);
    Source source = superblock.source(file);
    source.locate(0, superblock.endAddress(), "the space that the superblock claims");
    var journal = Journal.open(file, superblock);
    // Past the end of a file of ours lies what was never committed. Another's may be kept there.
    boolean isKnown = journal.isPresent() || Preamble.isOurs(source, superblock);
    long end =
        isKnown || journal.hasMarkedRest()
            ? superblock.endAddress()
            : source.available(0, Long.MAX_VALUE);
    long pageBytes = filePageBytes(source, superblock);
    var allocator = new Allocator(end, alignmentBytes, pageBytes, file.rank() == 0);
    ByteBuffer freeList = journal.takeFreeList();
    if (freeList != null) {
      allocator.load(freeList);
    }
    var writer = new CommitWriter(file, superblock.baseBytes(), journal, allocator);
    writer.marksRest = !isKnown && end == superblock.endAddress();
    return writer;
  }

  /**
   * Plans to note, in another writer's file, that all past its end is ours: a later opening can
   * then cut off what an abort or a kill leaves there. Closing without a commit cuts off the note.
   */
  public void markRest(Stages stages) {
    if (marksRest) {
      allocator.skip(Journal.SCRATCH_BYTES);
      stages.onRoot(journal::markRest);
    }
  }

  /** Returns the size of the pages by which the HDF5 library manages the file, or else 0. */
  private static long filePageBytes(Source source, Superblock superblock) throws IOException {
    long address = superblock.extensionAddress();
    HeaderMessage info =
        address == Source.UNDEFINED
            ? null
            : ObjectHeader.read(source, address).find(FILE_SPACE_INFO);
    if (info == null) {
      return 0;
    }
    Cursor in = info.body();
    if (in.u8() != 1 || in.u8() != PAGED_STRATEGY) {
      return 0;
    }
    long pageBytes = in.skip(1 + source.lengthBytes()).length();
    in.require(
        pageBytes >= Allocator.SECTOR_BYTES && pageBytes <= 1 << 30, "has no valid page size");
    return pageBytes;
  }

  /** Returns the allocator, whose addresses count from {@link #baseBytes}. */
  public Allocator allocator() {
    return allocator;
  }

  /** Returns where address 0 lies in the file: the size of the user block. */
  public long baseBytes() {
    return baseBytes;
  }

  /** Returns the file's length without all that has not been committed. */
  public long committedBytes() {
    return baseBytes + committedEnd;
  }

  /** Tells whether space has been allocated that the superblock does not claim. */
  public boolean hasUnclaimedSpace() {
    return allocator.end() > committedEnd;
  }

  /** Starts a commit that has written nothing. */
  public Commit begin() {
    return new Commit(
        file, baseBytes, journal, allocator, attributeHeap, new Output(file.store(), baseBytes));
  }

  /**
   * Makes a commit part of the file, and returns its outcome.
   *
   * @param revises whether it does more than append elements
   */
  public byte[] publish(Commit commit, boolean revises, boolean durable) throws IOException {
    commit.publish(revises, durable);
    return allocator.outcome();
  }

  /** Leaves the file to readers and later writers, and returns the length to cut it to. */
  public long close(boolean durable) throws IOException {
    if (!hasUnclaimedSpace()) {
      journal.close(begin(), durable);
      committedEnd = allocator.end();
    }
    return committedBytes();
  }

  /** Accepts what rank 0 did. */
  public void follow(byte[] outcome) {
    allocator.follow(outcome);
    committedEnd = allocator.end();
  }
}
