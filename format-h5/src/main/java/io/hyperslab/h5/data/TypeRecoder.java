package io.hyperslab.h5.data;

import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.value.Column;
import io.hyperslab.h5.value.Packing;
import io.hyperslab.h5.value.Unpacking;
import io.hyperslab.internal.arrays.format.ElementForm;
import java.io.IOException;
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

  @Override
  public void encode(byte[] packed, byte[] stored, int count) throws IOException {
    Packing.run(type, packed, stored, count);
  }
}
