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
    if (written) {
      Usability.requireDistinct(joined(blocks));
    }
    return blocks.stream().mapToLong(Slab::sizeBytes).sum();
  }

  static Slab joined(List<Slab> blocks) {
    return Slab.concat(blocks.toArray(new Slab[0]));
  }

  /** Refuses buffers that overlap, unless they are the same. Returns whether they are. */
  static boolean isInPlace(Slab source, Slab target) {
    if (source.coincidesWith(target)) {
      return true;
    }
    requireApart(source, target, "they may only be the very same bytes");
    return false;
  }

  /** Refuses one rank's data that overlaps the data of all, unless it is that rank's block. */
  static void requireApartOrOwn(Slab part, Slab all, long ownByte) {
    if (part.overlaps(all) && !part.coincidesWith(all.slice(ownByte, part.sizeBytes()))) {
      throw overlap("the smaller may only be this rank's own block of the larger");
    }
  }

  static void requireApartOrOwn(Slab part, List<Slab> blocks, int rank) {
    long ownByte = 0;
    for (Slab before : blocks.subList(0, rank)) {
      ownByte += before.sizeBytes();
    }
    requireApartOrOwn(part, joined(blocks), ownByte);
  }

  static void requireApart(Slab source, Slab target, String rule) {
    if (source.overlaps(target)) {
      throw overlap(rule);
    }
  }

  private static IllegalArgumentException overlap(String rule) {
    return new IllegalArgumentException("the source and the target overlap; " + rule);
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
    requireSamePrimitive("source", source, "target", target);
  }

  /** Refuses buffers of two different primitives, unless one is untyped. */
  static void requireSamePrimitive(String sourceRole, Slab source, String targetRole, Slab target) {
    Primitive from = source.primitive().orElse(Primitive.BYTE);
    Primitive to = target.primitive().orElse(Primitive.BYTE);
    if (from != to && from != Primitive.BYTE && to != Primitive.BYTE) {
      throw new IllegalArgumentException(
          "the %s is %s but the %s %s".formatted(sourceRole, from, targetRole, to));
    }
  }

  /** A hash of the blocks' sizes, for ranks to compare. */
  static long hashOfSizes(List<Slab> blocks) {
    return blocks.stream().mapToLong(Slab::sizeBytes).reduce(1, (a, b) -> a * 1_000_003 + b);
  }
}
