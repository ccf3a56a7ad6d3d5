package io.hyperslab.h5.encode;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Filter;
import java.util.Arrays;

/** Writes the bodies of header messages, in the versions that HDF5 1.10 reads. */
public final class MessageBodies {
  private static final int ALLOCATED_LATE = 2;
  private static final int ALLOCATED_BY_CHUNK = 3;
  private static final int NEVER_FILLED = 1 << 2;
  private static final int FILLED_IF_SET = 2 << 2;
  private static final int HAS_FILL_VALUE = 0x20;
  private static final int UTF8 = 1;

  private MessageBodies() {}

  /** Returns a dataspace that cannot grow. */
  public static byte[] dataspace(Shape shape) {
    return lengths(shape, 0).toArray();
  }

  /** Returns a dataspace that can grow to these maxima. */
  public static byte[] dataspace(Shape shape, long[] maxima) {
    Bytes out = lengths(shape, maxima.length == 0 ? 0 : 1);
    for (long maximum : maxima) {
      out.u64(maximum);
    }
    return out.toArray();
  }

  /** Returns the dataspace with no elements. */
  public static byte[] nullDataspace() {
    return new byte[] {2, 0, 0, 2};
  }

  private static Bytes lengths(Shape shape, int flags) {
    Bytes out = new Bytes().u8(2).u8(shape.rank()).u8(flags).u8(shape.rank() == 0 ? 0 : 1);
    for (long length : shape.lengths()) {
      out.u64(length);
    }
    return out;
  }

  /** Returns a fill value message; with no bytes, {@code value} stands for zeros. */
  public static byte[] fillValue(byte[] value, boolean written, boolean chunked) {
    int flags =
        (chunked ? ALLOCATED_BY_CHUNK : ALLOCATED_LATE) | (written ? FILLED_IF_SET : NEVER_FILLED);
    return value.length == 0
        ? new byte[] {3, (byte) flags}
        : new Bytes().u8(3).u8(flags | HAS_FILL_VALUE).u32(value.length).put(value).toArray();
  }

  /** Returns one of {@link #fillValue}'s messages as a compact dataset has it. */
  public static byte[] allocatedEarly(byte[] fillValue) {
    byte[] early = fillValue.clone();
    early[1] = (byte) ((early[1] & ~ALLOCATED_BY_CHUNK) | 1);
    return early;
  }

  /** Returns the layout of a dataset whose elements lie in its header. */
  public static byte[] compact(byte[] elements) {
    return new Bytes().u8(3).u8(0).u16(elements.length).put(elements).toArray();
  }

  /**
   * Returns what stands for the datatype message of the named type whose header is at an address.
   */
  public static byte[] sharedType(long address) {
    return new Bytes().u8(2).u8(2).u64(address).toArray();
  }

  /** Returns the layout of a dataset in one block. */
  public static byte[] contiguous(long address, long sizeBytes) {
    return new Bytes().u8(3).u8(1).u64(address).u64(sizeBytes).toArray();
  }

  /** Returns a filter pipeline. Only filters from number 256 on have a name. */
  public static byte[] pipeline(Pipeline pipeline) {
    Bytes out = new Bytes().u8(2).u8(pipeline.filters().size());
    for (Filter filter : pipeline.filters()) {
      byte[] name = filter.name().isEmpty() ? new byte[0] : Utf8.encode(filter.name() + "\0");
      out.u16(filter.id());
      if (filter.id() >= 256) {
        out.u16(name.length);
      }
      out.u16(filter.flags()).u16(filter.parameters().size()).put(name);
      for (int parameter : filter.parameters()) {
        out.u32(parameter);
      }
    }
    return out.toArray();
  }

  /** Returns a hard link; {@code order} is negative in a group that does not track it. */
  public static byte[] link(String name, long order, long address) {
    return linkStart(name, order, 0).u64(address).toArray();
  }

  /** Returns a soft link. */
  public static byte[] softLink(String name, long order, String target) {
    byte[] text = Utf8.encode(target);
    return linkStart(name, order, 1).u16(text.length).put(text).toArray();
  }

  /** Returns a link to a path in another file. */
  public static byte[] externalLink(String name, long order, String file, String target) {
    byte[] value = new Bytes().u8(0).terminated(file).terminated(target).toArray();
    return linkStart(name, order, 64).u16(value.length).put(value).toArray();
  }

  private static Bytes linkStart(String name, long order, int type) {
    byte[] text = Utf8.encode(name);
    int wide = text.length > 0xff ? 1 : 0;
    Bytes out = new Bytes().u8(1).u8(0x10 | (type == 0 ? 0 : 8) | (order < 0 ? 0 : 4) | wide);
    out.bits(type, type == 0 ? 0 : 1).bits(order, order < 0 ? 0 : 8).u8(UTF8);
    return out.bits(text.length, 1 + wide).put(text);
  }

  /** Returns an attribute, from its encoded parts. */
  public static byte[] attribute(String name, byte[] type, byte[] space, byte[] elements) {
    return attribute(name, false, type, space, elements);
  }

  /** Returns an attribute whose type, if it {@code isShared}, is one of {@link #sharedType}. */
  public static byte[] attribute(
      String name, boolean isShared, byte[] type, byte[] space, byte[] elements) {
    return attributeStart(name, isShared ? 1 : 0, type.length, space.length)
        .put(type)
        .put(space)
        .put(elements)
        .toArray();
  }

  /** Returns an attribute of any version under another name. */
  public static byte[] renamedAttribute(byte[] message, String name) {
    int padding = message[0] == 1 ? 8 : 1;
    int typeBytes = (int) Bytes.bitsAt(message, 4, 2);
    int spaceBytes = (int) Bytes.bitsAt(message, 6, 2);
    int typeAt =
        (message[0] == 3 ? 9 : 8) + (int) Cursor.align(Bytes.bitsAt(message, 2, 2), padding);
    int spaceAt = typeAt + (int) Cursor.align(typeBytes, padding);
    int elementsAt = spaceAt + (int) Cursor.align(spaceBytes, padding);
    return attributeStart(name, message[0] == 1 ? 0 : message[1], typeBytes, spaceBytes)
        .put(Arrays.copyOfRange(message, typeAt, typeAt + typeBytes))
        .put(Arrays.copyOfRange(message, spaceAt, spaceAt + spaceBytes))
        .put(Arrays.copyOfRange(message, elementsAt, message.length))
        .toArray();
  }

  private static Bytes attributeStart(String name, int flags, int typeBytes, int spaceBytes) {
    Bytes out = new Bytes().u8(3).u8(flags).u16(Utf8.encode(name).length + 1);
    return out.u16(typeBytes).u16(spaceBytes).u8(UTF8).terminated(name);
  }
}
