package io.hyperslab.internal.arrays.format;

import io.hyperslab.pack.Primitive;
import java.io.IOException;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * How one element is stored: as a run of one primitive, which reaches the caller by a plain copy or
 * one that swaps bytes, or else as bytes that need a recoder.
 */
public record ElementForm(
    Primitive unit, int sizeBytes, ByteOrder order, @Nullable Recoder recoder) {

  /** Turns stored elements into the packed stream of their type's datatype, and back. */
  public interface Recoder {
    /** Decodes the first elements of an array. */
    void decode(byte[] stored, byte[] packed, int count);

    /** Encodes the first elements of an array. Only a variable that can be written is asked. */
    void encode(byte[] packed, byte[] stored, int count) throws IOException;
  }

  /** Returns the form of one number. */
  public static ElementForm of(Primitive number, ByteOrder order) {
    return new ElementForm(number, (int) number.sizeBytes(), order, null);
  }

  /** Returns the form of bytes that are taken as they are, or else by a recoder. */
  public static ElementForm bytes(int sizeBytes, @Nullable Recoder recoder) {
    return new ElementForm(Primitive.BYTE, sizeBytes, ByteOrder.nativeOrder(), recoder);
  }
}
