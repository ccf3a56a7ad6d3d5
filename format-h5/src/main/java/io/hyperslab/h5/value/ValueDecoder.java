package io.hyperslab.h5.value;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.heap.GlobalHeap;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.DatatypeMessage.Array;
import io.hyperslab.h5.message.DatatypeMessage.Compound;
import io.hyperslab.h5.message.DatatypeMessage.Member;
import io.hyperslab.h5.message.DatatypeMessage.Reference;
import io.hyperslab.h5.message.DatatypeMessage.Text;
import io.hyperslab.h5.message.DatatypeMessage.Unreadable;
import io.hyperslab.h5.message.DatatypeMessage.VariableLength;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns stored elements of any type into {@link Values}. One thread uses a decoder, for one call:
 * all that it returns counts against {@link Limits#HEAP_BYTES}, since many elements can point to
 * the same large object.
 */
public final class ValueDecoder {
  private static final int OBJECT_OVERHEAD_BYTES = 48;
  private static final int REFERENCE_TO_OBJECT = 2;
  private static final int REFERENCE_TO_REGION = 3;
  private static final int REFERENCE_TO_ATTRIBUTE = 4;

  private final Source source;
  private final ReferenceNames references;
  private final GlobalHeap heap;
  private long spentBytes;
  private @Nullable String refused;

  /** Starts with nothing decoded. */
  public ValueDecoder(Source source, ReferenceNames references) {
    this.source = source;
    this.references = references;
    heap = new GlobalHeap(source);
  }

  /** Decodes the elements that lie end to end at the start of {@code stored}. */
  public Values decode(DatatypeMessage type, byte[] stored, int count) throws IOException {
    refused = null;
    return decode(type, Column.dense(stored, type.sizeBytes()), count);
  }

  /** As {@link #decode(DatatypeMessage, byte[], int)}, for only a member that compounds have. */
  public Values decode(DatatypeMessage type, List<String> member, byte[] stored, int count)
      throws IOException {
    DatatypeMessage part = type;
    Column column = Column.dense(stored, type.sizeBytes());
    for (String name : member) {
      Member next =
          ((Compound) part)
              .members().stream()
                  .filter(each -> each.name().equals(name))
                  .findFirst()
                  .orElseThrow();
      part = next.type();
      column = column.shifted(next.offsetBytes());
    }
    return decode(part, column, count);
  }

  /** Returns the unsupported type that made the last call fail, if that was the reason. */
  public Optional<String> refusedType() {
    return Optional.ofNullable(refused);
  }

  private Values decode(DatatypeMessage type, Column stored, int count) throws IOException {
    spend(OBJECT_OVERHEAD_BYTES);
    return switch (type) {
      case Unreadable other -> throw refuse(other.description());
      case Text text -> texts(text, stored, count);
      case Compound compound -> records(compound, stored, count);
      case Array array -> array(array, stored, count);
      case VariableLength list -> lists(list, stored, count);
      case Reference reference -> paths(reference, stored, count);
      default -> {
        Primitive primitive = ValueTypes.of(type).primitive().orElse(Primitive.BYTE);
        yield Numbers.of(primitive, MemorySegment.ofArray(unpack(type, stored, count)));
      }
    };
  }

  private byte[] unpack(DatatypeMessage type, Column stored, int count) throws IOException {
    Unpacking unpacking = Unpacking.of(type);
    byte[] packed = new byte[spend(count * unpacking.sizeBytes())];
    unpacking.loop().run(stored, Column.dense(packed, unpacking.sizeBytes()), count);
    return packed;
  }

  private Values texts(Text type, Column stored, int count) throws IOException {
    Column packed =
        type.spacePadded() ? Column.dense(unpack(type, stored, count), type.sizeBytes()) : stored;
    var strings = new ArrayList<String>();
    for (int i = 0; i < count; i++) {
      Cursor in = cursor(packed, i, type);
      strings.add(type.isCString() ? text(in, type.sizeBytes()) : paddedText(packed, i, type));
    }
    return new Values.Texts(strings);
  }

  /** Padding is only what comes last, so a NUL before other bytes is part of the string. */
  private String paddedText(Column packed, int index, Text type) throws IOException {
    int length = type.sizeBytes();
    while (length > 0 && packed.bytes()[packed.at(index) + length - 1] == 0) {
      length--;
    }
    spend(OBJECT_OVERHEAD_BYTES + (long) length);
    return Utf8.decode(packed.bytes(), packed.at(index), length);
  }

  private String text(Cursor in, long sizeBytes) throws IOException {
    Cursor field = in.slice(sizeBytes, "a string");
    spend(OBJECT_OVERHEAD_BYTES + (long) field.bytesBeforeNul());
    return field.text(sizeBytes);
  }

  private Values records(Compound type, Column stored, int count) throws IOException {
    var columns = new LinkedHashMap<String, Values>();
    for (Member member : type.members()) {
      spend(2 * OBJECT_OVERHEAD_BYTES);
      columns.put(
          member.name(), decode(member.type(), stored.shifted(member.offsetBytes()), count));
    }
    return new Values.Records(columns);
  }

  private Values array(Array type, Column stored, int count) throws IOException {
    int sizeBytes = type.sizeBytes();
    Column dense = stored;
    if (stored.strideBytes() != sizeBytes) {
      dense = Column.dense(new byte[spend((long) count * sizeBytes)], sizeBytes);
      for (int i = 0; i < count; i++) {
        System.arraycopy(stored.bytes(), stored.at(i), dense.bytes(), dense.at(i), sizeBytes);
      }
    }
    Column elements = dense.within(0, type.element().sizeBytes());
    return decode(type.element(), elements, count * (int) type.shape().elementCount());
  }

  /** Each element is {@code length:4 collection index:4}. */
  private Values lists(VariableLength type, Column stored, int count) throws IOException {
    var strings = new ArrayList<String>();
    var items = new ArrayList<Values>();
    for (int i = 0; i < count; i++) {
      Cursor in = cursor(stored, i, type);
      long length = in.u32();
      long address = in.address();
      long sizeBytes = address == 0 ? 0 : length * type.element().sizeBytes();
      Cursor object = sizeBytes == 0 ? in : heap.object(address, in.u32());
      if (type.isText()) {
        strings.add(text(object, sizeBytes));
      } else {
        byte[] bytes = object.bytes(sizeBytes);
        spend(sizeBytes / 2); // Makes the time spent on padding count too.
        int elementBytes = type.element().sizeBytes();
        items.add(
            decode(type.element(), Column.dense(bytes, elementBytes), bytes.length / elementBytes));
      }
    }
    return type.isText() ? new Values.Texts(strings) : new Values.Sequences(items);
  }

  private Values paths(Reference type, Column stored, int count) throws IOException {
    var paths = new ArrayList<String>();
    for (int i = 0; i < count; i++) {
      Cursor in = cursor(stored, i, type);
      long address = type.revised() ? revisedAddress(in) : in.address();
      String path = address <= 0 ? "" : references.pathOf(address);
      spend(OBJECT_OVERHEAD_BYTES + (long) path.length());
      paths.add(path);
    }
    return new Values.Texts(paths);
  }

  /** A reference within the file to an object is {@code kind flags size address}. */
  private long revisedAddress(Cursor in) throws IOException {
    int kind = in.u8();
    if (kind == 0) {
      return Source.UNDEFINED;
    }
    if ((in.u8() & 1) != 0) {
      throw refuse("reference into another file");
    }
    return switch (kind) {
      case REFERENCE_TO_OBJECT -> in.skip(1).address();
      case REFERENCE_TO_REGION -> throw refuse("dataset region reference");
      case REFERENCE_TO_ATTRIBUTE -> throw refuse("attribute reference");
      default -> throw in.corrupt("is a reference of the unknown kind " + kind);
    };
  }

  private Cursor cursor(Column stored, int index, DatatypeMessage type) throws IOException {
    String what = "an element";
    return new Cursor(source, stored.bytes(), -stored.at(index), what)
        .skip(stored.at(index))
        .slice(type.sizeBytes(), what);
  }

  private IOException refuse(String type) {
    refused = type;
    return source.unsupported("the type '" + type + "' is not supported");
  }

  private int spend(long sizeBytes) throws IOException {
    spentBytes += sizeBytes;
    if (spentBytes > Limits.HEAP_BYTES) {
      throw Limits.tooLarge(source.file().path() + ": reading these values", spentBytes);
    }
    return (int) sizeBytes;
  }
}
