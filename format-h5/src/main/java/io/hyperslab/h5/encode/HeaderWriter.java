package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.ObjectHeader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object header, in the layouts of {@link ObjectHeader}. Its first block never moves, and is cut
 * back to the sector that it starts in, so one write changes the whole object. Messages that do not
 * fit go to a second block, which is never rewritten.
 */
public final class HeaderWriter {
  private static final int CONTINUATION_BODY_BYTES = 16;
  private static final int OLD_PREFIX_BYTES = 16;
  private static final int SIZE_WIDTH = 0x03;
  private static final int TRACKS_ORDER = 0x04;
  private static final int INDEXES_ORDER = 0x08;
  private static final int STORES_LIMITS = 0x10;
  private static final int STORES_TIMES = 0x20;
  private static final int NEEDED_TO_WRITE = 0x08;
  private static final int MARK_IF_UNKNOWN = 0x10;
  private static final int WAS_UNKNOWN = 0x20;

  /** One message; {@code order} is an attribute's creation order. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Entry(int type, int flags, int order, byte[] body) {
    /** Describes a message that is no attribute, and has no flags. */
    public Entry(int type, byte[] body) {
      this(type, 0, 0, body);
    }
  }

  private final List<Entry> stored = new ArrayList<>(0);
  private final List<ObjectHeader.Block> continuations = new ArrayList<>(0);
  private byte[] timesAndLimits = {};
  private int version = 2;
  private int flags;
  private long linkCount = 1;
  private long address = UNDEFINED;
  private int sizeBytes;
  private boolean written;
  private byte @Nullable [] overflow;
  private @Nullable Commit checkedIn;
  private long writtenHash;

  /** Starts a header that may track, and then index, the order of its attributes. */
  public HeaderWriter(boolean tracksOrder, boolean indexesOrder) {
    flags = (tracksOrder ? TRACKS_ORDER : 0) | (indexesOrder ? INDEXES_ORDER : 0);
  }

  /** Returns the header of a new file's root group. */
  public static HeaderWriter root(boolean tracksOrder, boolean indexesOrder) {
    var header = new HeaderWriter(tracksOrder, indexesOrder);
    header.address = Preamble.ROOT_ADDRESS;
    header.sizeBytes = Allocator.SECTOR_BYTES - Preamble.ROOT_ADDRESS % Allocator.SECTOR_BYTES;
    return header;
  }

  /** Returns a header that the file holds. */
  public static HeaderWriter of(Source source, ObjectHeader original) throws IOException {
    var header = new HeaderWriter(false, false);
    header.address = original.address();
    header.version = original.version();
    header.flags = original.flags() & ~SIZE_WIDTH;
    header.written = true;
    header.linkCount = original.linkCount();
    int extraBytes =
        ((header.flags & STORES_TIMES) == 0 ? 0 : 16)
            + ((header.flags & STORES_LIMITS) == 0 ? 0 : 4);
    if (extraBytes > 0) {
      header.timesAndLimits = source.readBytes(header.address + 6, extraBytes, "an object header");
    }
    List<ObjectHeader.Block> blocks = original.blocks();
    header.continuations.addAll(blocks.subList(1, blocks.size()));
    header.fitSector(blocks.getFirst().sizeBytes());
    for (HeaderMessage message : original.messages()) {
      header.keep(message);
    }
    return header;
  }

  /** Where a header starts too near a sector's end, only the journal makes its rewrite atomic. */
  private void fitSector(long storedBytes) {
    int roomBytes = Allocator.SECTOR_BYTES - (int) (address % Allocator.SECTOR_BYTES);
    int mask = version == 1 ? -Long.BYTES : -1;
    sizeBytes = (int) Math.min(storedBytes, roomBytes) & mask;
    if (!holdsContinuation()) {
      sizeBytes = (int) Math.min(storedBytes, Allocator.SECTOR_BYTES) & mask;
    }
  }

  private void keep(HeaderMessage message) throws IOException {
    int type = message.type();
    if (type != HeaderMessage.NIL
        && type != HeaderMessage.CONTINUATION
        && type != HeaderMessage.LINK_COUNT) {
      boolean marks = type > HeaderMessage.CACHE_IMAGE && (message.flags() & MARK_IF_UNKNOWN) != 0;
      Cursor body = message.body();
      stored.add(
          new Entry(
              type,
              message.flags() | (marks ? WAS_UNKNOWN : 0),
              message.creationOrder(),
              body.bytes(body.remaining())));
    }
  }

  /** Returns why the header cannot be rewritten, or null if it can. */
  public @Nullable String obstacle() {
    for (Entry message : stored) {
      if (message.type() > 0xff
          || (message.type() > HeaderMessage.CACHE_IMAGE
              && (message.flags() & NEEDED_TO_WRITE) != 0)) {
        return "its header has the unknown message type %s, which a writer must understand"
            .formatted(message.type());
      }
    }
    return written && !holdsContinuation() ? "its header is too small to be continued" : null;
  }

  private boolean holdsContinuation() {
    return sizeBytes >= prefixBytes() + messageBytes(CONTINUATION_BODY_BYTES) + checksumBytes();
  }

  /** Returns the messages that the header had when it was read, less those about itself. */
  public List<Entry> stored() {
    return stored;
  }

  /** Tells whether the file holds this header. */
  public boolean isWritten() {
    return written;
  }

  /** Tells whether the header has version 1, which cannot point to dense attributes. */
  boolean isOld() {
    return version == 1;
  }

  /** Moves on to version 2, whose prefix and checksum need less room. */
  void upgrade() {
    version = 2;
  }

  /** Tells whether attributes have a creation order. */
  public boolean tracksOrder() {
    return (flags & TRACKS_ORDER) != 0;
  }

  /** Returns how many hard links lead here. */
  public long linkCount() {
    return linkCount;
  }

  /** Notes another hard link, or another user of a named type. */
  public void link() {
    linkCount++;
  }

  /** Notes that some of several hard links are gone. */
  public void unlink(long count) {
    linkCount -= count;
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

  /**
   * Returns the first block for these messages, and writes the second. Those that change most often
   * should come first.
   */
  public byte[] encode(Commit commit, List<Entry> messages) throws IOException {
    Source exposed = commit.exposed();
    if (exposed != null) {
      requireUntouched(commit, exposed, messages);
    }
    if (version == 2 && linkCount > 1) {
      messages.add(new Entry(HeaderMessage.LINK_COUNT, new Bytes().u8(0).u32(linkCount).toArray()));
    }
    long neededBytes = 0;
    for (Entry message : messages) {
      neededBytes += messageBytes(message.body().length);
    }
    int pointerBytes = messageBytes(CONTINUATION_BODY_BYTES);
    place(commit, (int) Math.min(Allocator.SECTOR_BYTES, neededBytes + 3L * pointerBytes));
    int roomBytes = sizeBytes - prefixBytes() - checksumBytes();
    int limitBytes = neededBytes <= roomBytes ? roomBytes : roomBytes - pointerBytes;
    var body = new Bytes();
    int next = 0;
    while (next < messages.size()
        && body.size() + messageBytes(messages.get(next).body().length) <= limitBytes) {
      add(body, messages.get(next++));
    }
    int count = messages.size();
    if (next < messages.size()) {
      add(body, continuation(commit, messages.subList(next, messages.size())));
      count++;
    } else {
      freeContinuations(commit);
    }
    if (roomBytes - body.size() >= messageBytes(0)) {
      add(body, new Entry(HeaderMessage.NIL, new byte[roomBytes - body.size() - messageBytes(0)]));
      count++;
    }
    Bytes out = prefix(count, roomBytes).put(body.padTo(roomBytes).toArray());
    return (version == 1 ? out : out.checksum()).toArray();
  }

  /** Refuses to overwrite what another writer has put in the header since this one last saw it. */
  @SuppressWarnings("ReferenceEquality")
  private void requireUntouched(Commit commit, Source file, List<Entry> next) throws IOException {
    if (written && commit != checkedIn) {
      long expected = checkedIn == null && !stored.isEmpty() ? hash(stored) : writtenHash;
      if (expected != hash(of(file, ObjectHeader.read(file, address)).stored)) {
        throw file.file().changedByAnother();
      }
    }
    checkedIn = commit;
    writtenHash = hash(next);
  }

  /** Ignores order and padding. */
  private static long hash(List<Entry> messages) {
    long sum = 0;
    for (Entry message : messages) {
      long hash = 0;
      for (int i = message.body().length - 1; i >= 0; i--) {
        hash = hash * 1_000_003 + message.body()[i];
      }
      sum += hash * 31 + message.type();
    }
    return sum;
  }

  /**
   * Puts what {@link #encode} returned in its place, in a stage of the commit if that is in use.
   */
  public void write(Commit commit, int stage, byte[] block) throws IOException {
    if (written) {
      commit.rewrite(stage, address, block);
    } else {
      commit.write(address, block);
      written = true;
    }
  }

  /** Gives up the header's blocks. */
  public void free(Commit commit) {
    freeContinuations(commit);
    if (written) {
      commit.free(address, sizeBytes);
    }
  }

  private Bytes prefix(int messageCount, int roomBytes) {
    if (version == 1) {
      return new Bytes().u16(1).u16(messageCount).u32(linkCount).u32(roomBytes).u32(0);
    }
    Bytes out = Bytes.signed("OHDR").u8(2).u8(flags | (sizeWidth() - 1));
    return out.put(timesAndLimits).bits(roomBytes, sizeWidth());
  }

  private int sizeWidth() {
    return sizeBytes > 0xff ? 2 : 1;
  }

  private int prefixBytes() {
    return version == 1 ? OLD_PREFIX_BYTES : 6 + timesAndLimits.length + sizeWidth();
  }

  private int checksumBytes() {
    return version == 1 ? 0 : Cursor.CHECKSUM_BYTES;
  }

  private int messageBytes(int bodyBytes) {
    return version == 1
        ? 8 + (int) Cursor.align(bodyBytes, 8)
        : (tracksOrder() ? 6 : 4) + bodyBytes;
  }

  private Entry continuation(Commit commit, List<Entry> messages) throws IOException {
    Bytes out = version == 1 ? new Bytes() : Bytes.signed("OCHK");
    for (Entry message : messages) {
      add(out, message);
    }
    byte[] unchecked = out.toArray();
    if (!Arrays.equals(unchecked, overflow)) {
      freeContinuations(commit);
      byte[] block = version == 1 ? unchecked : out.checksum().toArray();
      continuations.add(new ObjectHeader.Block(commit.add(block), block.length));
      overflow = unchecked;
    }
    ObjectHeader.Block block = continuations.getFirst();
    return new Entry(
        HeaderMessage.CONTINUATION,
        new Bytes().u64(block.address()).u64(block.sizeBytes()).toArray());
  }

  private void freeContinuations(Commit commit) {
    for (ObjectHeader.Block block : continuations) {
      commit.free(block.address(), block.sizeBytes());
    }
    continuations.clear();
    overflow = null;
  }

  private void add(Bytes out, Entry message) {
    int bodyBytes = message.body().length;
    int endBytes = out.size() + messageBytes(bodyBytes);
    if (version == 1) {
      out.u16(message.type()).u16(messageBytes(bodyBytes) - 8).u32(message.flags());
    } else {
      out.u8(message.type()).u16(bodyBytes).u8(message.flags());
      out.bits(message.order(), tracksOrder() ? 2 : 0);
    }
    out.put(message.body()).padTo(endBytes);
  }
}
