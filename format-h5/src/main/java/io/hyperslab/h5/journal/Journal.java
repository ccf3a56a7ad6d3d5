package io.hyperslab.h5.journal;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.journal.Anchor.Span;
import io.hyperslab.h5.journal.Anchor.State;
import io.hyperslab.internal.arrays.format.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes many rewrites one commit. In a durable commit each step, and each stage, is on disk before
 * the next begins. Every rank opens it, and only rank 0 writes through it.
 *
 * <ol>
 *   <li>New structures and a {@link CommitRecord} of the rewrites go where nothing points.
 *   <li>The superblock claims them, and the {@link Anchor} names the record. That is the commit.
 *   <li>The rewrites follow, stage by stage.
 *   <li>The anchor retires the record.
 * </ol>
 *
 * <pre>
 * spare = generation:8 kept-records free-space
 * </pre>
 */
public final class Journal {
  /** What {@link #markRest} takes. */
  public static final int SCRATCH_BYTES = Sealed.OVERHEAD_BYTES;

  private final Superblock superblock;
  private final Source plain;
  private final InPlace out;
  private final KeptRecords kept = new KeptRecords();
  private @Nullable Anchor anchor;
  private long end;
  private boolean wrote;

  /** Where the last writer listed the free space. The next list goes there too, if it fits. */
  private Span spare = Span.NONE;

  /** The superblock, and all up to the anchor if that follows it. */
  private byte[] head = {};

  /** The blocks that the last commit rewrote, which the next is likely to rewrite again. */
  private ByteRanges recent = new ByteRanges();

  private Journal(OpenFile file, Superblock superblock) {
    this.superblock = superblock;
    plain = superblock.source(file);
    out = new InPlace(file, superblock.baseBytes());
    end = superblock.endAddress();
  }

  /** Starts the journal of an empty file, whose first commit will write {@code preamble}. */
  public static Journal create(OpenFile file, Superblock superblock, byte[] preamble) {
    var journal = new Journal(file, superblock);
    journal.anchor = Anchor.first(Anchor.OWN_ADDRESS);
    journal.head = Arrays.copyOf(preamble, Anchor.OWN_ADDRESS);
    return journal;
  }

  /** Takes over the journal of a file that has been through {@link Recovery}. Changes nothing. */
  public static Journal open(OpenFile file, Superblock superblock) throws IOException {
    var journal = new Journal(file, superblock);
    journal.anchor = Anchor.find(journal.plain, journal.end);
    long headBytes = journal.isInHead() ? Anchor.OWN_ADDRESS : superblock.sizeBytes();
    journal.head = journal.plain.readBytes(0, headBytes, "the superblock");
    return journal;
  }

  /** Returns the list of free space that the last writer left, if it still holds. */
  public @Nullable ByteBuffer takeFreeList() throws IOException {
    if (anchor == null || anchor.end() != end) {
      return null;
    }
    ByteBuffer in = Sealed.SPARE.read(plain, anchor.spare().address(), anchor.spare().sizeBytes());
    if (in == null || in.getLong() != anchor.generation()) {
      return null;
    }
    spare = anchor.spare();
    kept.read(in);
    return in;
  }

  /** Tells whether {@link #markRest} has been called since the end last moved. */
  public boolean hasMarkedRest() throws IOException {
    return Sealed.SCRATCH.read(plain, end, SCRATCH_BYTES) != null;
  }

  /** In a file that has had no commit of ours, marks the claimed end as where our bytes begin. */
  public void markRest() throws IOException {
    out.write(end, Sealed.finish(Sealed.SCRATCH.start(end, 0)));
  }

  /** Tells whether the file has had a commit of ours. */
  public boolean isPresent() {
    return anchor != null;
  }

  /** Notes bytes that are written without the journal. */
  public void bypass(long address, long sizeBytes) {
    if (recent.touches(address, sizeBytes)) {
      recent = new ByteRanges();
    }
  }

  /**
   * Commits what has been written to {@code room}, and these rewrites, in order.
   *
   * @param revises whether the commit does more than append elements
   */
  public void commit(List<Rewrite> rewrites, Room room, boolean revises, boolean durable)
      throws IOException {
    Anchor last = anchor == null ? firstAnchor(room) : anchor;
    if (rewrites.isEmpty()) {
      announce(last.with(State.RETIRED, Span.NONE), room, durable);
      return;
    }
    var record = new CommitRecord(last.generation() + 1, last.record());
    boolean steady = describe(rewrites, record);
    Span span = kept.place(record.sizeBytes(), room);
    room.write(span.address(), record.encode(span.address(), recent));
    Anchor live = announce(last.next(span, steady, revises), room, durable);
    out.apply(rewrites, durable);
    anchor = live.with(State.RETIRED, Span.NONE);
    out.write(live.address(), anchor.encode());
  }

  /** It is written aside, so that no tail ever points to less than an anchor. */
  private static Anchor firstAnchor(Room room) throws IOException {
    Anchor first = Anchor.first(room.allocate(Anchor.SIZE_BYTES, true));
    room.write(first.address(), first.encode());
    return first;
  }

  /** Fills a record, and tells whether the last commit rewrote all these bytes too. */
  private boolean describe(List<Rewrite> rewrites, CommitRecord record) throws IOException {
    var result = new ByteRanges();
    boolean steady = true;
    for (Rewrite rewrite : rewrites) {
      byte[] old = new byte[rewrite.bytes().length];
      if (recent.copyTo(rewrite.address(), old) < old.length) {
        steady = false;
        old = plain.readBytes(rewrite.address(), old.length, "a structure that changes");
      }
      result.copyTo(rewrite.address(), old);
      record.add(rewrite, old);
      result.put(rewrite.address(), rewrite.bytes());
    }
    recent = result;
    return steady;
  }

  /** Completes what was written aside, and then writes the superblock and the anchor. */
  private Anchor announce(Anchor next, Room room, boolean durable) throws IOException {
    boolean grows = room.end() != end;
    if (grows && !isInHead()) {
      if (anchor != null) {
        room.free(end - Anchor.TAIL_BYTES, Anchor.TAIL_BYTES);
      }
      long address = room.extend(Anchor.TAIL_BYTES) - Anchor.TAIL_BYTES;
      room.write(address, next.tail(address));
    }
    end = room.end();
    Anchor announced =
        next.claiming(end, next.state() == State.LIVE ? room.settle(next.generation()) : 0);
    if (grows || !wrote) {
      superblock.setEnd(plain, head, end);
      // One byte more, for Anchor.isUndisturbed.
      out.file().store().grow(superblock.baseBytes() + end + 1);
    }
    room.flush();
    out.force(durable);
    if (isInHead()) {
      byte[] both = Arrays.copyOf(head, head.length + Anchor.SIZE_BYTES);
      System.arraycopy(announced.encode(), 0, both, head.length, Anchor.SIZE_BYTES);
      out.write(0, both);
    } else {
      if (grows) {
        out.write(0, Arrays.copyOf(head, superblock.bytesThroughEnd()));
      }
      out.write(announced.address(), announced.encode());
    }
    out.force(durable);
    wrote = true;
    anchor = announced;
    return announced;
  }

  /**
   * Tells readers that the writer has gone, and leaves the next one a list of the free space.
   * Nothing may have been allocated since the last commit.
   */
  public void close(Room room, boolean durable) throws IOException {
    if (wrote && anchor != null && anchor.generation() > 0) {
      if (listBytes(room) > spare.sizeBytes()) {
        room.recycle(spare.address(), spare.sizeBytes());
        int sizeBytes = Math.max(listBytes(room), 2 * spare.sizeBytes());
        spare = new Span(room.allocate(sizeBytes, false), sizeBytes);
      }
      ByteBuffer list =
          Sealed.SPARE.start(spare.address(), spare.sizeBytes() - Sealed.OVERHEAD_BYTES);
      kept.write(list.putLong(anchor.generation()));
      room.listFreeSpace(list);
      room.write(spare.address(), Sealed.finish(list));
      announce(anchor.with(State.CLOSED, spare), room, durable);
    }
  }

  private int listBytes(Room room) {
    return Sealed.OVERHEAD_BYTES + Long.BYTES + kept.listBytes() + room.freeListBytes();
  }

  private boolean isInHead() {
    return anchor != null && anchor.address() == Anchor.OWN_ADDRESS;
  }
}
