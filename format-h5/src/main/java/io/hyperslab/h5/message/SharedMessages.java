package io.hyperslab.h5.message;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.heap.FractalHeap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bodies of shared messages: in a named type's header, or in one of the file's shared
 * message heaps. Any thread may call.
 */
public final class SharedMessages {
  private static final int IN_HEAP = 1;
  private static final int INDEX_FIXED_BYTES = 14;

  private final Source source;
  private final @Nullable HeaderMessage table;
  private final Map<Integer, FractalHeap> heaps = new ConcurrentHashMap<>();

  /** Uses the shared message table message of the superblock extension, if there is one. */
  public SharedMessages(Source source, @Nullable HeaderMessage table) {
    this.source = source;
    this.table = table;
  }

  /** Returns a message's real body. */
  public Cursor body(HeaderMessage message) throws IOException {
    return message.isShared() ? follow(message.type(), message.body()) : message.body();
  }

  /** Returns the body that the pointer in {@code in} leads to. */
  public Cursor follow(int type, Cursor in) throws IOException {
    long address = headerOf(in);
    if (address == Source.UNDEFINED) {
      return inHeap(type, in);
    }
    HeaderMessage target = ObjectHeader.read(source, address).find(type);
    if (target == null) {
      throw in.corrupt("is shared with an object that has no such message");
    }
    if (!target.isShared()) {
      return target.body();
    }
    Cursor pointer = target.body();
    in.require(
        pointer.u8() == 3 && pointer.u8() == IN_HEAP, "is shared in a loop or chain of headers");
    return inHeap(type, pointer);
  }

  /** Returns the header that a pointer leads to; if a heap id comes next instead, no address. */
  public long headerOf(Cursor in) throws IOException {
    int version = in.version(1, 3);
    if (in.u8() == IN_HEAP && version == 3) {
      return Source.UNDEFINED;
    }
    long address = in.skip(version == 1 ? 6 + source.lengthBytes() : 0).address();
    in.require(address != Source.UNDEFINED, "is shared with no object");
    return address;
  }

  /** Returns the pointer by which a header holds the message that has a heap id. */
  public Cursor pointerTo(long heapId) {
    ByteBuffer out = ByteBuffer.allocate(2 + Long.BYTES).order(LITTLE_ENDIAN);
    out.put((byte) 3).put((byte) IN_HEAP).putLong(heapId);
    return new Cursor(source, out.array(), 0, "a shared message");
  }

  /** Returns the body under the heap id that comes next in {@code id}. */
  public Cursor inHeap(int type, Cursor id) throws IOException {
    FractalHeap heap = heaps.get(type);
    if (heap == null) {
      heap = openHeap(type == HeaderMessage.OLD_FILL_VALUE ? HeaderMessage.FILL_VALUE : type, id);
      heaps.put(type, heap);
    }
    Cursor object = heap.object(id);
    return object.slice(object.remaining(), HeaderMessage.name(type));
  }

  private FractalHeap openHeap(int type, Cursor id) throws IOException {
    if (table != null) {
      Cursor message = table.body();
      message.version(0, 0);
      long address = message.address();
      long indexBytes = INDEX_FIXED_BYTES + 2L * source.addressBytes();
      Cursor in =
          source.readChecked(address, 8 + message.u8() * indexBytes, "the shared message table");
      for (in.signature("SMTB"); in.remaining() > 0; ) {
        Cursor index = in.slice(indexBytes, "a shared message index");
        if ((index.skip(2).u16() >>> type & 1) != 0) {
          return new FractalHeap(source, index.seek(indexBytes - source.addressBytes()).address());
        }
      }
    }
    throw id.corrupt("is shared, but the file has no heap for such messages");
  }
}
