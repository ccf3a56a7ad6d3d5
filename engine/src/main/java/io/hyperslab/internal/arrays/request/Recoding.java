package io.hyperslab.internal.arrays.request;

import io.hyperslab.RangeException;
import io.hyperslab.internal.arrays.convert.Conversion;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Moves one request's elements between the caller's memory and a buffer, a few at a time, and on
 * the way converts numbers, recodes what is stored oddly, and skips holes. For one thread.
 */
final class Recoding {
  private static final int STEP_BYTES = 32 << 10;
  private static final ByteOrder NATIVE = ByteOrder.nativeOrder();

  private final ArrayRequest request;
  private final @Nullable Conversion conversion;
  private final ElementForm.@Nullable Recoder recoder;
  private final long bufferBytes;
  private final int step;
  private final MemorySegment held;
  private final byte[] packed;
  private final byte[] stored;

  /** The buffer holds elements of this form, or with null of the variable's own type. */
  Recoding(ArrayRequest request, @Nullable ElementForm form) {
    this.request = request;
    conversion = request.conversion;
    recoder = form == null ? null : form.recoder();
    bufferBytes = form == null ? request.elementBytes : form.sizeBytes();
    long widest = Math.max(bufferBytes, Math.max(request.elementBytes, request.heldBytes));
    step = Math.clamp(request.selection.slotCount, 1, (int) Math.max(1, STEP_BYTES / widest));
    boolean plain = conversion == null && recoder == null;
    held = MemorySegment.ofArray(new byte[conversion == null ? 0 : step * (int) request.heldBytes]);
    packed = new byte[plain ? 0 : Math.toIntExact(step * request.elementBytes)];
    stored = new byte[recoder == null ? 0 : step * (int) bufferBytes];
  }

  boolean serves(ArrayRequest other) {
    return request.equals(other);
  }

  /** Packs the whole request, each value at its slot; with no buffer it only checks them. */
  void pack(@Nullable MemorySegment buffer) throws IOException {
    for (Selection.Part part : request.selection.parts) {
      move(true, part, buffer == null ? null : buffer.asSlice(part.firstSlot() * bufferBytes));
    }
  }

  /** Moves a whole part, which starts the buffer. */
  void move(boolean writing, Selection.Part part, @Nullable MemorySegment buffer)
      throws IOException {
    int[] holes = part.cells() == null ? new int[0] : part.cells().holes;
    long from = 0;
    for (int i = 0; i <= holes.length; i++) {
      long to = i < holes.length ? holes[i] : part.slotCount();
      move(writing, part.firstSlot() + from, buffer, from, to - from);
      from = to + 1;
    }
  }

  /** Moves values that follow each other, both in the memory and in the buffer. */
  void move(boolean writing, long slot, @Nullable MemorySegment buffer, long index, long count)
      throws IOException {
    if (conversion == null && recoder == null && buffer != null) {
      exchange(writing, slot, buffer, index * bufferBytes, count);
      return;
    }
    MemorySegment own = MemorySegment.ofArray(packed);
    MemorySegment outer = recoder == null ? own : MemorySegment.ofArray(stored);
    for (long done = 0; done < count; done += step) {
      int some = (int) Math.min(step, count - done);
      long atBytes = (index + done) * bufferBytes;
      if (writing) {
        encode(slot + done, own, some);
      }
      if (buffer != null && writing) {
        MemorySegment.copy(outer, 0, buffer, atBytes, some * bufferBytes);
      } else if (buffer != null) {
        MemorySegment.copy(buffer, atBytes, outer, 0, some * bufferBytes);
        decode(slot + done, own, some);
      }
    }
  }

  private void encode(long slot, MemorySegment own, int count) throws IOException {
    exchange(true, slot, conversion == null ? own : held, 0, count);
    if (conversion != null) {
      conversion.apply(held, own, count, slot);
    }
    if (recoder != null) {
      recoder.encode(packed, stored, count);
    }
  }

  private void decode(long slot, MemorySegment own, int count) throws IOException {
    if (recoder != null) {
      recoder.decode(stored, packed, count);
    }
    if (conversion != null) {
      conversion.apply(narrowed(own, count, slot), held, count, slot);
    }
    exchange(false, slot, conversion == null ? own : held, 0, count);
  }

  private MemorySegment narrowed(MemorySegment own, int count, long slot) throws RangeException {
    ValueType.Opaque wide = request.wide;
    try {
      return wide == null
          ? own
          : MemorySegment.ofArray(
              wide.toDoubles(
                  Numbers.of(Primitive.BYTE, own.asSlice(0, count * request.elementBytes))));
    } catch (RangeException e) {
      String origin = slot == 0 ? "" : ", counting from element " + slot;
      throw new RangeException(
          "variable '" + request.variable.path() + "'" + origin + ": " + e.getMessage());
    }
  }

  private void exchange(boolean writing, long slot, MemorySegment buffer, long at, long count) {
    long bytes = request.heldBytes;
    if (writing) {
      request.memory.pack(slot * bytes, buffer, at, count * bytes, NATIVE);
    } else {
      request.memory.unpack(slot * bytes, buffer, at, count * bytes, NATIVE);
    }
  }
}
