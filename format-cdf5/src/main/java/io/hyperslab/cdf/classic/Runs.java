package io.hyperslab.cdf.classic;

import io.hyperslab.format.Accesses;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.storage.Transfer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;

/**
 * Many regions that are each one run in the file, as a single transfer. The runs are put in the
 * file's order, so the file is crossed once and the disorder is left to the memory's layout.
 */
final class Runs {
  /** Fewer regions are as quick with a transfer each. */
  static final int FEWEST = 32;

  private static final int DIGIT_BITS = 11;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

  private final long[] offsetsBytes;

  /** Where each run starts in the memory, in elements, and after the last where that ends. */
  private final long[] positions;

  private int count;
  private long lowestBytes = Long.MAX_VALUE;
  private long highestBytes;

  private Runs(int capacity) {
    offsetsBytes = new long[capacity];
    positions = new long[capacity + 1];
  }

  /** Returns the transfer, unless a region is in pieces, two overlap, or the memory has gaps. */
  static Optional<Transfer> join(
      Accesses.Bundle bundle, NcType type, long beginBytes, long[] stridesBytes) {
    Optional<MemorySegment> memory = bundle.memory().contiguous();
    if (memory.isEmpty()) {
      return Optional.empty();
    }
    var runs = new Runs(bundle.regions().size());
    for (Region region : bundle.regions()) {
      if (!runs.add(region, stridesBytes, type.sizeBytes)) {
        return Optional.empty();
      }
    }
    return runs.transfer(type, beginBytes, memory.get());
  }

  private boolean add(Region region, long[] stridesBytes, int elementBytes) {
    long offsetBytes = 0;
    long lastBytes = 0;
    long elements = 1;
    for (int axis = 0; axis < stridesBytes.length; axis++) {
      offsetBytes += region.start(axis) * stridesBytes[axis];
      lastBytes += (region.count(axis) - 1) * region.stride(axis) * stridesBytes[axis];
      elements *= region.count(axis);
    }
    if (elements == 0) {
      return true;
    }
    lowestBytes = Math.min(lowestBytes, offsetBytes);
    highestBytes = Math.max(highestBytes, offsetBytes);
    offsetsBytes[count] = offsetBytes;
    positions[count + 1] = positions[count] + elements;
    count++;
    return lastBytes == (elements - 1) * elementBytes;
  }

  private Optional<Transfer> transfer(NcType type, long beginBytes, MemorySegment memory) {
    long[] lengths = new long[count];
    long[] inFileBytes = new long[count];
    long[] inMemory = new long[count];
    int[] order = ascending(Integer.numberOfTrailingZeros(type.sizeBytes));
    long endBytes = 0;
    for (int i = 0; i < count; i++) {
      int run = order[i];
      if (offsetsBytes[run] < endBytes) {
        return Optional.empty();
      }
      inFileBytes[i] = offsetsBytes[run];
      inMemory[i] = positions[run];
      lengths[i] = positions[run + 1] - positions[run];
      endBytes = inFileBytes[i] + lengths[i] * type.sizeBytes;
    }
    return Optional.of(
        new Transfer(
            beginBytes,
            Datatype.hindexed(lengths, inFileBytes, type.primitive),
            Datatype.indexed(lengths, inMemory, type.primitive).over(memory, 0, 1),
            ByteOrder.BIG_ENDIAN));
  }

  /** A radix sort, whose time is in proportion to the count. Runs differ above the lowest bits. */
  private int[] ascending(int equalBits) {
    int[] order = new int[count];
    Arrays.setAll(order, i -> i);
    int[] next = new int[count];
    int bits = Long.SIZE - Long.numberOfLeadingZeros(highestBytes - lowestBytes);
    for (int shift = equalBits; shift < bits; shift += DIGIT_BITS) {
      int[] starts = new int[DIGIT_MASK + 2];
      for (int run = 0; run < count; run++) {
        starts[digit(run, shift) + 1]++;
      }
      for (int digit = 0; digit <= DIGIT_MASK; digit++) {
        starts[digit + 1] += starts[digit];
      }
      for (int run : order) {
        next[starts[digit(run, shift)]++] = run;
      }
      int[] sorted = next;
      next = order;
      order = sorted;
    }
    return order;
  }

  private int digit(int run, int shift) {
    return (int) ((offsetsBytes[run] - lowestBytes) >>> shift) & DIGIT_MASK;
  }
}
