package io.hyperslab.h5.journal;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one sector whose write is a commit. It never moves. In a file that we create it follows the
 * superblock; in any other, the last bytes that the superblock claims, the tail, point to it.
 *
 * <pre>
 * anchor = state generation:8 end:8 record steadySince:8 revisedAt:8 reusedUpTo:8 spare
 * tail   = anchor:8
 * record, spare = address:8 size:4
 * </pre>
 *
 * @param generation how many commits have had a record
 * @param end what the superblock claimed when this was written
 * @param record that of the latest commit
 * @param steadySince no later commit has rewritten a byte that the one before it did not
 * @param revisedAt every later commit has only appended elements
 * @param reusedUpTo the space that this commit and earlier ones freed may be in use again
 * @param spare the free space that a writer left when it closed the file
 */
record Anchor(
    long address,
    State state,
    long generation,
    long end,
    Span record,
    long steadySince,
    long revisedAt,
    long reusedUpTo,
    Span spare) {
  /** Where the files that we create have it. */
  static final int OWN_ADDRESS = 64;

  static final int SIZE_BYTES = Sealed.OVERHEAD_BYTES + 65;
  static final int TAIL_BYTES = Sealed.OVERHEAD_BYTES + Long.BYTES;
  private static final int TORN_READ_TRIES = 100;

  /** How far the latest commit has come. */
  enum State {
    /** Its rewrites may be incomplete. */
    LIVE,
    /** It is whole, and more may follow. */
    RETIRED,
    /** It is whole, and its writer has gone. */
    CLOSED
  }

  /** Where a structure lies. */
  record Span(long address, int sizeBytes) {
    static final int BYTES = Long.BYTES + Integer.BYTES;
    static final Span NONE = new Span(Source.UNDEFINED, 0);

    static Span read(ByteBuffer in) {
      return new Span(in.getLong(), in.getInt());
    }

    void write(ByteBuffer out) {
      out.putLong(address).putInt(sizeBytes);
    }
  }

  /** Returns the anchor of a file that has had no record. */
  static Anchor first(long address) {
    return new Anchor(address, State.RETIRED, 0, 0, Span.NONE, 0, 0, 0, Span.NONE);
  }

  /** Returns the anchor of a file whose superblock claims the addresses before {@code end}. */
  static @Nullable Anchor find(Source source, long end) throws IOException {
    Anchor own = read(source, OWN_ADDRESS);
    if (own != null) {
      return own;
    }
    ByteBuffer tail = Sealed.TAIL.read(source, end - TAIL_BYTES, TAIL_BYTES);
    return tail == null ? null : read(source, tail.getLong());
  }

  /** Returns the anchor at an address, if there is one. */
  static @Nullable Anchor read(Source source, long address) throws IOException {
    if (source.available(address, SIZE_BYTES) < SIZE_BYTES) {
      return null;
    }
    // A read that overlaps a write can be torn.
    for (int tries = 0; tries < TORN_READ_TRIES; tries++) {
      byte[] bytes = source.readBytes(address, SIZE_BYTES, "the journal");
      ByteBuffer in = Sealed.ANCHOR.open(address, bytes);
      if (in != null) {
        return decode(address, in);
      }
      if (!Sealed.ANCHOR.starts(address, bytes)) {
        break;
      }
      LockSupport.parkNanos(tries * 1000L);
    }
    return null;
  }

  private static @Nullable Anchor decode(long address, ByteBuffer in) {
    int state = Byte.toUnsignedInt(in.get());
    return state >= State.values().length
        ? null
        : new Anchor(
            address,
            State.values()[state],
            in.getLong(),
            in.getLong(),
            Span.read(in),
            in.getLong(),
            in.getLong(),
            in.getLong(),
            Span.read(in));
  }

  /** Returns this anchor in another state. */
  Anchor with(State next, Span nextSpare) {
    return new Anchor(
        address, next, generation, end, record, steadySince, revisedAt, reusedUpTo, nextSpare);
  }

  /** Returns the anchor that announces the next commit. */
  Anchor next(Span nextRecord, boolean steady, boolean revises) {
    long next = generation + 1;
    long since = steady ? steadySince : next;
    long revised = revises ? next : revisedAt;
    return new Anchor(
        address, State.LIVE, next, end, nextRecord, since, revised, reusedUpTo, Span.NONE);
  }

  /** Returns this anchor for a file that has this end, and may reuse that commit's space too. */
  Anchor claiming(long newEnd, long reused) {
    long upTo = Math.max(reusedUpTo, reused);
    return new Anchor(
        address, state, generation, newEnd, record, steadySince, revisedAt, upTo, spare);
  }

  /**
   * Tells whether no other library has opened the file for writing since this anchor's commit. That
   * left it longer than it claims to be; the HDF5 library flags a file, and in closing cuts it.
   */
  boolean isUndisturbed(Superblock superblock, Source plain) throws IOException {
    return superblock.flags() == 0
        && superblock.currentEnd(plain) == end
        && plain.available(end, 1) == 1;
  }

  @SuppressWarnings("EnumOrdinal") // the order of the states is part of the format
  byte[] encode() {
    ByteBuffer out = Sealed.ANCHOR.start(address, SIZE_BYTES - Sealed.OVERHEAD_BYTES);
    record.write(out.put((byte) state.ordinal()).putLong(generation).putLong(end));
    spare.write(out.putLong(steadySince).putLong(revisedAt).putLong(reusedUpTo));
    return Sealed.finish(out);
  }

  /** Returns the tail that leads here. */
  byte[] tail(long tailAddress) {
    return Sealed.finish(Sealed.TAIL.start(tailAddress, Long.BYTES).putLong(address));
  }
}
