package io.hyperslab.pack;

import io.hyperslab.pack.kernel.Bulk;
import io.hyperslab.pack.plan.LayoutCopier;
import io.hyperslab.pack.plan.Signature;
import java.lang.foreign.MemorySegment;

/**
 * The copies of slabs that are not concatenations. Ranges have been checked, are not empty, and
 * count from the slab's own first byte.
 */
final class LeafCopies {
  private LeafCopies() {}

  /** Packs or unpacks a range. */
  static void move(
      Slab leaf,
      boolean pack,
      long from,
      MemorySegment packed,
      long at,
      long length,
      boolean swap) {
    long position = leaf.fromByte() + from;
    if (swap && leaf.signature().widestBytes() > 1) {
      moveSwapping(leaf, pack, position, packed, at, length);
    } else {
      leaf.plan().move(pack, leaf.memory(), leaf.baseBytes(), position, length, packed, at);
    }
  }

  private static void moveSwapping(
      Slab leaf, boolean pack, long position, MemorySegment packed, long at, long length) {
    MemorySegment memory = leaf.memory();
    Signature signature = leaf.signature();
    int width = signature.widestBytes();
    boolean whole =
        signature.isUniform() && (((leaf.phaseBytes() + position) | length) & (width - 1)) == 0;
    if (whole && leaf.plan().isRun() && packed.isMapped()) {
      // Vectors must not touch a mapping, and no loop of words beats the JDK's own over a long run.
      long place = leaf.baseBytes() + position;
      Bulk.copy(
          pack ? memory : packed,
          pack ? place : at,
          pack ? packed : memory,
          pack ? at : place,
          length,
          width);
      return;
    }
    LayoutCopier copier = LayoutCopier.ofThisThread();
    (pack ? copier.source() : copier.target()).set(memory, leaf.baseBytes(), leaf.plan(), position);
    (pack ? copier.target() : copier.source()).set(packed, at);
    copier.swap(length, signature, leaf.phaseBytes(), pack);
  }

  /**
   * Copies from one layout to another.
   *
   * @param sourceTyped whether a swap follows the source's primitives, or else the target's
   */
  static void copy(
      Slab source,
      long sourceByte,
      Slab target,
      long targetByte,
      long length,
      boolean swap,
      boolean sourceTyped) {
    long read = source.fromByte() + sourceByte;
    long written = target.fromByte() + targetByte;
    Slab typed = sourceTyped ? source : target;
    boolean swaps = swap && typed.signature().widestBytes() > 1;
    boolean pack = target.plan().isRun();
    if (!swaps && (pack || source.plan().isRun())) {
      Slab laid = pack ? source : target;
      Slab run = pack ? target : source;
      long from = pack ? read : written;
      long at = run.baseBytes() + (pack ? written : read);
      laid.plan().move(pack, laid.memory(), laid.baseBytes(), from, length, run.memory(), at);
      return;
    }
    LayoutCopier copier = LayoutCopier.ofThisThread();
    copier.source().set(source.memory(), source.baseBytes(), source.plan(), read);
    copier.target().set(target.memory(), target.baseBytes(), target.plan(), written);
    if (swaps) {
      copier.swap(length, typed.signature(), typed.phaseBytes(), sourceTyped);
    } else {
      copier.copy(length);
    }
  }
}
