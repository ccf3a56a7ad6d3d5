package io.hyperslab.h5.message;

import io.hyperslab.CorruptFileException;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Trail;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages that describe a group, dataset or named type, from all the header's blocks.
 *
 * <pre>
 * version 1 = 1 0 count:2 references:4 size:4 pad:4 (type:2 size:2 flags pad:3 body)*
 * version 2 = "OHDR" 2 flags [times:16] [limits:4] size (type size:2 flags [order:2] body)* checksum
 * </pre>
 *
 * @param flags version 2's flags; 0 in version 1
 * @param oldLinkCount version 1's count of hard links; 1 in version 2
 * @param blocks the first block, then the continuations, each with its prefix and checksum
 * @param messages in the order stored, null and continuation messages included
 */
public record ObjectHeader(
    long address,
    int version,
    int flags,
    long oldLinkCount,
    List<Block> blocks,
    List<HeaderMessage> messages) {
  private static final String NAME = "an object header";
  private static final int FIRST_READ_BYTES = 512;
  private static final int TRACKS_ATTRIBUTE_ORDER = 0x04;
  private static final int INDEXES_ATTRIBUTE_ORDER = 0x08;
  private static final int STORES_LIMITS = 0x10;
  private static final int STORES_TIMES = 0x20;
  private static final int MUST_BE_UNDERSTOOD = 0x80;
  private static final int MESSAGE_OVERHEAD_BYTES = 96;

  /** A stretch of the file that belongs to a header. */
  public record Block(long address, long sizeBytes) {}

  /** Reads the header at an address. */
  public static ObjectHeader read(Source source, long address) throws IOException {
    Cursor in = source.readUpTo(address, FIRST_READ_BYTES, NAME);
    int version = in.copy().u8() == 1 ? 1 : in.signature("OHDR").version(2, 2);
    int flags = version == 1 ? 0 : in.u8();
    long bodyBytes;
    long links = 1;
    if (version == 1) {
      links = in.skip(4).u32();
      bodyBytes = in.u32();
      in.skip(4);
    } else {
      in.skip(((flags & STORES_TIMES) == 0 ? 0 : 16) + ((flags & STORES_LIMITS) == 0 ? 0 : 4));
      bodyBytes = in.unsigned(1 << (flags & 3));
    }
    int prefixBytes = in.consumed();
    long sizeBytes = prefixBytes + bodyBytes + (version == 1 ? 0 : Cursor.CHECKSUM_BYTES);
    var header =
        new ObjectHeader(address, version, flags, links, new ArrayList<>(), new ArrayList<>());
    header.blocks.add(new Block(address, sizeBytes));
    var trail = new Trail(source, NAME);
    long totalBytes = 0;
    for (int i = 0; i < header.blocks.size(); i++) {
      Block block = header.blocks.get(i);
      trail.enter(block.address(), block.sizeBytes());
      totalBytes += block.sizeBytes();
      if (version == 2) {
        Cursor checked = checked(source, block, i == 0 ? in : null);
        header.parse(i == 0 ? checked.skip(prefixBytes) : checked.signature("OCHK"), totalBytes);
      } else if (i == 0 && bodyBytes <= in.remaining()) {
        header.parse(in.slice(bodyBytes, NAME), totalBytes);
      } else {
        Cursor whole = source.read(block.address(), block.sizeBytes(), NAME);
        header.parse(whole.skip(i == 0 ? prefixBytes : 0), totalBytes);
      }
    }
    return header;
  }

  /** Takes a block from what has been read of it, if that is all of it and sound. */
  private static Cursor checked(Source source, Block block, @Nullable Cursor read)
      throws IOException {
    if (read != null && block.sizeBytes() <= read.consumed() + read.remaining()) {
      try {
        return read.checked(block.sizeBytes());
      } catch (CorruptFileException _) {
        // Reading it again tells a torn read from damage.
      }
    }
    return source.readChecked(block.address(), block.sizeBytes(), NAME);
  }

  /** Tells whether attribute messages carry their creation order. */
  public boolean tracksAttributeOrder() {
    return (flags & TRACKS_ATTRIBUTE_ORDER) != 0;
  }

  /** Tells whether dense attributes have an index by creation order. */
  public boolean indexesAttributeOrder() {
    return (flags & INDEXES_ATTRIBUTE_ORDER) != 0;
  }

  /** Returns how many hard links lead here. */
  public long linkCount() throws IOException {
    HeaderMessage count = find(HeaderMessage.LINK_COUNT);
    return count == null ? oldLinkCount : count.body().skip(1).u32();
  }

  /** Returns the first message of a type. */
  public @Nullable HeaderMessage find(int type) {
    for (HeaderMessage message : messages) {
      if (message.type() == type) {
        return message;
      }
    }
    return null;
  }

  /** Returns every message of a type. */
  public List<HeaderMessage> all(int type) {
    return messages.stream().filter(message -> message.type() == type).toList();
  }

  /** Returns roughly how much heap this header holds. */
  public long heapBytes() {
    long sizeBytes = FIRST_READ_BYTES + (long) MESSAGE_OVERHEAD_BYTES * messages.size();
    for (Block block : blocks) {
      sizeBytes += block.sizeBytes();
    }
    return sizeBytes;
  }

  private void parse(Cursor in, long totalBytes) throws IOException {
    int prefixBytes = version == 1 ? 8 : tracksAttributeOrder() ? 6 : 4;
    while (in.remaining() >= prefixBytes) {
      int type = version == 1 ? in.u16() : in.u8();
      int sizeBytes = in.u16();
      int messageFlags = in.u8();
      int order = tracksAttributeOrder() ? in.u16() : 0;
      Cursor body = in.skip(version == 1 ? 3 : 0).slice(sizeBytes, HeaderMessage.name(type));
      var message = new HeaderMessage(type, messageFlags, order, body);
      messages.add(message);
      if (type == HeaderMessage.CONTINUATION) {
        Cursor place = message.body();
        blocks.add(new Block(place.address(), place.length()));
      } else if (type > HeaderMessage.CACHE_IMAGE && (messageFlags & MUST_BE_UNDERSTOOD) != 0) {
        throw in.source()
            .unsupported(
                "the object at address %s needs the unknown message type %s"
                    .formatted(address, type));
      }
      long heapBytes = totalBytes + (long) MESSAGE_OVERHEAD_BYTES * messages.size();
      if (heapBytes > Limits.HEAP_BYTES) {
        throw Limits.tooLarge(in.source().file().path() + ": " + NAME, heapBytes);
      }
    }
  }
}
