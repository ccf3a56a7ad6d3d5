package io.hyperslab.h5.view;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.message.AttributeMessage;
import io.hyperslab.h5.message.DataspaceMessage;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.value.ReferenceNames;
import io.hyperslab.h5.value.ValueDecoder;
import io.hyperslab.h5.value.ValueTypes;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** Turns stored attributes into the caller's. One thread uses a decoder, for one object. */
final class AttributeDecoder {
  private static final Values NOTHING = Numbers.of(Primitive.BYTE, MemorySegment.NULL);

  private final ValueDecoder decoder;
  private final Conventions view;

  AttributeDecoder(Source source, ReferenceNames references, Conventions view) {
    decoder = new ValueDecoder(source, references);
    this.view = view;
  }

  /** An attribute of an unsupported type has no values, so that its neighbours can be read. */
  Attribute decode(AttributeMessage stored) throws IOException {
    Shape shape = stored.space().shape();
    if (stored.type() instanceof DatatypeMessage.Text text && isText(text, stored.space())) {
      return Attribute.of(stored.name(), characters(text, stored.data()));
    }
    if (stored.type() instanceof DatatypeMessage.VariableLength list
        && list.wasCharacters()
        && shape.rank() == 0) {
      return Attribute.of(stored.name(), ((Values.Texts) values(stored)).strings().getFirst());
    }
    if (view == Conventions.NETCDF4 && shape.rank() == 0) {
      shape = Shape.of(1);
    }
    try {
      return new Attribute(stored.name(), ValueTypes.of(stored.type()), shape, values(stored));
    } catch (UnsupportedFeatureException e) {
      var type = new ValueType.Unsupported(decoder.refusedType().orElseThrow(() -> e));
      return new Attribute(stored.name(), type, shape, NOTHING);
    }
  }

  Values values(AttributeMessage stored) throws IOException {
    Cursor data = stored.data();
    int count = (int) stored.space().shape().elementCount();
    return decoder.decode(stored.type(), data.bytes(data.remaining()), count);
  }

  /** A single string of fixed size is how netCDF, and most C programs, store text. */
  private boolean isText(DatatypeMessage.Text type, DataspaceMessage space) {
    return ((space.isNull() && !isForeign()) || space.shape().rank() == 0)
        && (type.isCString() || (view == Conventions.NETCDF4 && !type.spacePadded()));
  }

  private boolean isForeign() {
    return view != Conventions.OWN && view != Conventions.NETCDF4;
  }

  /** netCDF's text may hold NULs, but after a C string's there may be any bytes. */
  private Numbers characters(DatatypeMessage.Text type, Cursor data) throws IOException {
    boolean endsAtNul = isForeign() && type.isCString();
    byte[] bytes = data.bytes(endsAtNul ? data.bytesBeforeNul() : data.remaining());
    int length = bytes.length;
    while (!type.isCString() && length > 0 && bytes[length - 1] == 0) {
      length--;
    }
    return Numbers.of(Primitive.CHAR, MemorySegment.ofArray(bytes).asSlice(0, length));
  }
}
