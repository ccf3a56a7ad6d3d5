package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.message.Message;
import io.hyperslab.h5.message.ObjectHeader;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A version 2 object header. Its first block never moves and lies in one sector, so one write
 * changes the whole object. Messages that do not fit go to a second block, which is never
 * rewritten.
 */
public final class HeaderWriter {
  private static final int OVERHEAD_BYTES = 12;
  private static final int PREFIX_BYTES = 6;
  private static final int CONTINUATION_BYTES = PREFIX_BYTES + 16;
  private static final int TRACKS_ORDER = 0x05;
  private static final int INDEXES_ORDER = 0x08;
  private static final int CONSTANT = 1;

  /** One message; {@code order} is an attribute's creation order. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Entry(int type, int order, byte[] body) {
    /** Describes a message that is no attribute. */
    public Entry(int type, byte[] body) {
      this(type, 0, body);
    }
  }

  private long address = UNDEFINED;
  private int sizeBytes;
  private boolean written;
  private long overflowAddress;
  private byte @Nullable [] overflow;

  /** Returns the header of a new file's root group. */
  public static HeaderWriter root() {
    var header = new HeaderWriter();
    header.address = Preamble.ROOT_ADDRESS;
    header.sizeBytes = Allocator.SECTOR_BYTES - Preamble.ROOT_ADDRESS % Allocator.SECTOR_BYTES;
    return header;
  }

  /** Returns a header that the file holds. */
  public static HeaderWriter of(Source source, ObjectHeader stored) throws IOException {
    var header = new HeaderWriter();
    header.address = stored.address();
    header.sizeBytes = (int) stored.blocks().getFirst().sizeBytes();
    header.written = true;
    if (stored.blocks().size() == 2) {
      ObjectHeader.Block second = stored.blocks().getLast();
      header.overflowAddress = second.address();
      header.overflow = source.readBytes(second.address(), second.sizeBytes(), "an object header");
    }
    return header;
  }

  /** Tells whether the file holds this header. */
  public boolean isWritten() {
    return written;
  }

  /** Tells whether the header can be changed atomically, as one by another library may not. */
  public boolean isChangeable() {
    return !written
        || (Allocator.isInOnePage(address, sizeBytes)
            && sizeBytes >= OVERHEAD_BYTES + CONTINUATION_BYTES);
  }

  /** Returns the header's address, choosing it if need be. */
  public long address(Commit commit) {
    place(commit, Allocator.SECTOR_BYTES);
    return address;
  }

  private void place(Commit commit, int wantedBytes) {
    if (address == UNDEFINED) {
      sizeBytes = wantedBytes;
      address = commit.allocate(sizeBytes, true);
    }
  }

  /** Gives the header these messages. Those that change most often should come first. */
  public void write(Commit commit, int stage, List<Entry> messages, boolean indexesOrder)
      throws IOException {
    int neededBytes = OVERHEAD_BYTES;
    for (Entry message : messages) {
      neededBytes += PREFIX_BYTES + message.body().length;
    }
    place(commit, Math.min(Allocator.SECTOR_BYTES, neededBytes + 2 * CONTINUATION_BYTES));
    int endBytes = sizeBytes - Cursor.CHECKSUM_BYTES;
    int limitBytes = neededBytes <= sizeBytes ? endBytes : endBytes - CONTINUATION_BYTES;
    Bytes out = Bytes.signed("OHDR").u8(2).u8(TRACKS_ORDER | (indexesOrder ? INDEXES_ORDER : 0));
    out.u16(sizeBytes - OVERHEAD_BYTES);
    int next = 0;
    while (next < messages.size()
        && out.size() + PREFIX_BYTES + messages.get(next).body().length <= limitBytes) {
      add(out, messages.get(next++));
    }
    if (next < messages.size()) {
      add(out, continuation(commit, messages.subList(next, messages.size())));
    } else {
      freeOverflow(commit);
    }
    if (endBytes - out.size() >= PREFIX_BYTES) {
      add(out, new Entry(Message.NIL, new byte[endBytes - out.size() - PREFIX_BYTES]));
    }
    byte[] block = out.padTo(endBytes).checksum().toArray();
    if (written) {
      commit.rewrite(stage, address, block);
    } else {
      commit.write(address, block);
      written = true;
    }
  }

  private Entry continuation(Commit commit, List<Entry> messages) throws IOException {
    Bytes out = Bytes.signed("OCHK");
    messages.forEach(message -> add(out, message));
    byte[] block = out.checksum().toArray();
    if (!Arrays.equals(block, overflow)) {
      freeOverflow(commit);
      overflowAddress = commit.add(block);
      overflow = block;
    }
    return new Entry(
        Message.CONTINUATION, new Bytes().u64(overflowAddress).u64(block.length).toArray());
  }

  private void freeOverflow(Commit commit) {
    if (overflow != null) {
      commit.free(overflowAddress, overflow.length);
      overflow = null;
    }
  }

  private static void add(Bytes out, Entry message) {
    int flags = message.type() == Message.DATATYPE ? CONSTANT : 0;
    out.u8(message.type()).u16(message.body().length).u8(flags).u16(message.order());
    out.put(message.body());
  }
}
