package io.hyperslab.comm;

import io.hyperslab.internal.ranks.memory.Usability;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses unfit buffers before a call sends anything, so that the job is unharmed. */
final class BufferChecks {
  private BufferChecks() {}

  /** Requires one block for each rank, and returns their total size. */
  static long requireBlocks(List<Slab> blocks, int ranks, boolean written) {
    if (blocks.size() != ranks) {
      throw new IllegalArgumentException(
          "there are %d ranks but %d blocks".formatted(ranks, blocks.size()));
    }
    blocks.forEach(written ? Usability::requireWritable : Usability::requireReadable);
    return blocks.stream().mapToLong(Slab::sizeBytes).sum();
  }

  static void requireSize(String role, Slab slab, long blocks, long blockBytes) {
    if (slab.sizeBytes() != Math.multiplyExact(blocks, blockBytes)) {
      throw new IllegalArgumentException(
          "the %s holds %d bytes, but must hold %s%d"
              .formatted(
                  role, slab.sizeBytes(), blocks == 1 ? "" : blocks + " times ", blockBytes));
    }
  }

  /** Requires whole items that the operator can combine, and returns their primitive, if one. */
  static @Nullable Primitive requireItems(Slab source, Operator operator) {
    Primitive element = source.primitive().orElse(null);
    int itemBytes = operator.reduction.itemBytes(element);
    if (source.sizeBytes() != itemBytes && source.sizeBytes() % itemBytes != 0) {
      throw new IllegalArgumentException(
          "%s combines items of %d bytes, but the source holds %d bytes"
              .formatted(operator, itemBytes, source.sizeBytes()));
    }
    return element;
  }

  /** Requires a target that can take the result of combining such sources. */
  static void requireResult(Slab source, Slab target) {
    Usability.requireWritable(target);
    requireSize("target", target, 1, source.sizeBytes());
    Primitive from = source.primitive().orElse(Primitive.BYTE);
    Primitive to = target.primitive().orElse(Primitive.BYTE);
    if (from != to && from != Primitive.BYTE && to != Primitive.BYTE) {
      throw new IllegalArgumentException("the source is %s but the target %s".formatted(from, to));
    }
  }

  /** A hash of the blocks' sizes, for ranks to compare. */
  static long hashOfSizes(List<Slab> blocks) {
    return blocks.stream().mapToLong(Slab::sizeBytes).reduce(1, (a, b) -> a * 1_000_003 + b);
  }
}
