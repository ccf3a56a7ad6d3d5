package io.hyperslab.cdf.classic;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.hyperslab.internal.arrays.format.Accesses;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Many regions that are each one run in the file, as a few transfers and no object for each region.
 * Runs of equal length share a transfer, in the file's order; the disorder is left to the memory's
 * layout.
 */
final class Runs {
  /** Fewer regions are as quick with a transfer each. */
  static final int FEWEST = 32;

  /** A run of this many elements is worth a transfer of its own. */
  private static final int SHORT = 128;

  private static final int DIGIT_BITS = 11;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

  private final long[] offsetsBytes;

  /** Where each run starts in the memory, in elements, and after the last where that ends. */
  private final long[] positions;

  /** How many runs there are of each short length. */
  private final int[] shortRuns = new int[SHORT];

  private int count;
  private long lowestBytes = Long.MAX_VALUE;
  private long highestBytes;

  private Runs(int capacity) {
    offsetsBytes = new long[capacity];
    positions = new long[capacity + 1];
  }

  /** Returns the transfers, unless a region is in pieces, two overlap, or the memory has gaps. */
  static Optional<List<Transfer>> join(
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
    return runs.transfers(type, beginBytes, memory.get());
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
    if (elements < SHORT) {
      shortRuns[(int) elements]++;
    }
    return lastBytes == (elements - 1) * elementBytes;
  }

  private Optional<List<Transfer>> transfers(NcType type, long beginBytes, MemorySegment memory) {
    long[][] inFileBytes = new long[SHORT][];
    long[][] inMemory = new long[SHORT][];
    Arrays.setAll(inFileBytes, length -> new long[shortRuns[length]]);
    Arrays.setAll(inMemory, length -> new long[shortRuns[length]]);
    int[] filled = new int[SHORT];
    var transfers = new ArrayList<Transfer>();
    long endBytes = 0;
    for (int run : ascending(Integer.numberOfTrailingZeros(type.sizeBytes))) {
      long length = positions[run + 1] - positions[run];
      if (offsetsBytes[run] < endBytes) {
        return Optional.empty();
      }
      endBytes = offsetsBytes[run] + length * type.sizeBytes;
      if (length < SHORT) {
        int index = filled[(int) length]++;
        inFileBytes[(int) length][index] = offsetsBytes[run];
        inMemory[(int) length][index] = positions[run];
      } else {
        Slab values = type.primitive.over(memory, positions[run] * type.sizeBytes, length);
        Datatype layout = Datatype.contiguous(length, type.primitive);
        transfers.add(new Transfer(beginBytes + offsetsBytes[run], layout, values, BIG_ENDIAN));
      }
    }
    for (int length = 1; length < SHORT; length++) {
      if (filled[length] > 0) {
        Datatype layout = Datatype.hindexedBlock(length, inFileBytes[length], type.primitive);
        Datatype held = Datatype.indexedBlock(length, inMemory[length], type.primitive);
        transfers.add(new Transfer(beginBytes, layout, held.over(memory, 0, 1), BIG_ENDIAN));
      }
    }
    return Optional.of(transfers);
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
