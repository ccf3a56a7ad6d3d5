package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.collective.Arithmetic;
import io.hyperslab.internal.ranks.collective.Combiner;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * Applies updates a piece at a time, each while no other rank updates that target. This makes every
 * operator atomic at any width and alignment, at the speed of a bulk loop.
 */
final class Updater {
  /** A whole number of the items of every operator: pairs take 3, 5, 9 or 12 bytes too. */
  static final int PIECE_BYTES = 45 * 720;

  private static final ByteOrder NATIVE = ByteOrder.nativeOrder();

  private final Endpoint endpoint;
  private final Combiner combiner = new Combiner();
  private final MemorySegment expected = MemorySegment.ofArray(new byte[Long.BYTES]);
  private MemorySegment old = MemorySegment.ofArray(new byte[Long.BYTES]);

  Updater(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** Updates one piece, and lends its old values until the next call if the update fetches. */
  MemorySegment apply(
      Control control,
      Update update,
      Slab operands,
      long operandByte,
      Slab target,
      long targetByte,
      long bytes)
      throws JobFailedException {
    if (update.fetches() && old.byteSize() < bytes) {
      old = MemorySegment.ofArray(new byte[PIECE_BYTES]);
    }
    control.beginUpdate(endpoint);
    try {
      if (update.fetches()) {
        target.pack(targetByte, old, 0, bytes, NATIVE);
      }
      if (update.kind() == Update.Kind.COMPARE_AND_SWAP) {
        operands.pack(0, expected, 0, bytes, NATIVE);
        if (MemorySegment.mismatch(old, 0, bytes, expected, 0, bytes) < 0) {
          Slab.copy(operands.slice(bytes, bytes), target);
        }
      } else if (update.operator() != Arithmetic.KEEP) {
        combiner
            .use(update.operator(), update.element())
            .combine(target, targetByte, operands, operandByte, target, targetByte, bytes);
      }
    } finally {
      control.endUpdate();
    }
    return old;
  }
}
