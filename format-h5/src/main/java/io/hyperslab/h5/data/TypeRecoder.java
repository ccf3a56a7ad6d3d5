package io.hyperslab.h5.data;

import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.value.Column;
import io.hyperslab.h5.value.StoredOrder;
import io.hyperslab.h5.value.Unpacking;
import io.hyperslab.h5.value.ValueTypes;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Recodes the elements of a type that is not stored as callers see it. Any thread may call. */
final class TypeRecoder implements ElementForm.Recoder {
  private final DatatypeMessage type;

  /** Made when first needed, since a type with pointers has none. */
  private volatile @Nullable Unpacking unpacking;

  TypeRecoder(DatatypeMessage type) {
    this.type = type;
  }

  @Override
  public void decode(byte[] stored, byte[] packed, int count) {
    Unpacking known = unpacking;
    if (known == null) {
      known = Unpacking.of(type);
      unpacking = known;
    }
    known
        .loop()
        .run(
            Column.dense(stored, type.sizeBytes()), Column.dense(packed, known.sizeBytes()), count);
  }

  /** The types that can be written have one byte order, and are odd only by their padding. */
  @Override
  public void encode(byte[] packed, byte[] stored, int count) throws IOException {
    Datatype element = ValueTypes.of(type).datatype().orElseThrow();
    Slab source = Slab.of(packed).slice(0, count * element.sizeBytes());
    Slab.copy(
        source,
        ByteOrder.nativeOrder(),
        element.over(MemorySegment.ofArray(stored), 0, count),
        Objects.requireNonNullElse(StoredOrder.of(type), ByteOrder.LITTLE_ENDIAN));
  }
}
