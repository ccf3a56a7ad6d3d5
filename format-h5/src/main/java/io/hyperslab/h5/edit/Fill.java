package io.hyperslab.h5.edit;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.RangeException;
import io.hyperslab.h5.encode.ValueEncoder;
import io.hyperslab.internal.arrays.format.DefaultFill;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a dataset's unwritten elements hold.
 *
 * @param value what marks them, if anything does
 * @param element that value as stored; with no bytes, zeros
 * @param isStored false if the dataset's encoding turns filling off
 */
@SuppressWarnings("ArrayRecordComponent") // never changed
record Fill(@Nullable Values value, byte[] element, boolean isStored) {
  static final Fill NONE = new Fill(null, new byte[0], true);

  /** Returns the fill of a variable that has this {@code _FillValue} attribute, or none. */
  static Fill of(DatasetNode dataset, @Nullable Attribute attribute) throws IOException {
    Variable variable = dataset.node();
    boolean netCdf = dataset.model.netCdf;
    ValueType type = variable.type();
    boolean stored = variable.encoding().fills();
    Values value = attribute == null ? null : single(type, attribute);
    if (value == null && netCdf) {
      value =
          type.primitive().isEmpty() ? null : DefaultFill.of(type.primitive().get()).orElse(null);
    }
    // netCDF-C takes a dataset with no value in its fill message for one that is not filled.
    if (value == null || type.datatype().isEmpty() || (netCdf && !stored)) {
      return new Fill(value, NONE.element, stored || type.datatype().isEmpty());
    }
    byte[] element = ValueEncoder.detached().encode(type, value, 1);
    if (dataset.order() == BIG_ENDIAN) {
      Datatype layout = type.datatype().get();
      Slab little = layout.over(MemorySegment.ofArray(element.clone()), 0, 1);
      Slab.copy(
          little, LITTLE_ENDIAN, layout.over(MemorySegment.ofArray(element), 0, 1), BIG_ENDIAN);
    }
    return new Fill(value, element, stored);
  }

  /** Files in the wild have such attributes of other types and lengths; those mark nothing. */
  private static @Nullable Values single(ValueType type, Attribute attribute) {
    boolean isText = attribute.type().primitive().orElse(null) == Primitive.CHAR;
    if (isText
        && (type instanceof ValueType.FixedString || type instanceof ValueType.VariableString)) {
      return new Values.Texts(List.of(attribute.text()));
    }
    if (attribute.shape().elementCount() != 1) {
      return null;
    }
    if (attribute.type().equals(type)
        || (type instanceof ValueType.FixedString && attribute.values() instanceof Values.Texts)) {
      return attribute.values();
    }
    Primitive wanted = type.primitive().orElse(Primitive.CHAR);
    if (isText || wanted == Primitive.CHAR || !(attribute.values() instanceof Numbers number)) {
      return null;
    }
    try {
      return number.as(wanted);
    } catch (RangeException _) {
      return null;
    }
  }

  /** Returns the string that each unwritten element must point to, unless zeros will do. */
  @Nullable String text() {
    return element.length == 0
            && value instanceof Values.Texts(List<String> strings)
            && !strings.getFirst().isEmpty()
        ? strings.getFirst()
        : null;
  }

  /** Tells whether new space, which holds zeros, has to be written. */
  boolean needsWriting() {
    return isStored && !Arrays.equals(element, new byte[element.length]);
  }
}
