package io.hyperslab.pack.kernel;

import java.lang.classfile.TypeKind;
import org.jspecify.annotations.Nullable;

/** Transposes square tiles of 4- or 8-byte cells in registers, so both sides see whole vectors. */
final class VectorTiles {
  private VectorTiles() {}

  /** Returns the step for a band, or null if its cells are not lanes. */
  static Program.@Nullable Wide of(KernelKey job, int widestBytes) {
    long cellBytes = job.pattern.length(0);
    if (cellBytes != Integer.BYTES && cellBytes != Long.BYTES) {
      return null;
    }
    int edge = (int) Math.min(Pattern.BAND_COLUMNS, widestBytes / cellBytes);
    return new Program.Wide(
        body -> {
          VectorEmitter lanes = VectorEmitter.of((int) cellBytes, edge * (int) cellBytes);
          for (int column = 0; column < Pattern.BAND_COLUMNS; column += edge) {
            tile(body, lanes, job.pattern, column, edge);
          }
        },
        edge,
        0,
        0);
  }

  /** Vector i is row i in memory, and column i when packed. */
  private static void tile(Body body, VectorEmitter lanes, Pattern pattern, int column, int edge) {
    int[] vectors = new int[edge];
    for (int i = 0; i < edge; i++) {
      long row = pattern.memoryOffset(column) + i * pattern.memoryStrideBytes;
      lanes.load(body, row, pattern.packedOffset(column + i));
      vectors[i] = body.code.allocateLocal(TypeKind.REFERENCE);
      body.code.astore(vectors[i]);
    }
    // Each round exchanges one bit of the vector's number with the same bit of the lane's.
    for (int bit = 1; bit < edge; bit *= 2) {
      int[] low = new int[edge];
      int[] high = new int[edge];
      for (int lane = 0; lane < edge; lane++) {
        low[lane] = (lane & bit) == 0 ? lane : edge + lane - bit;
        high[lane] = low[lane] + bit;
      }
      Object lowSelector = lanes.selector(low);
      Object highSelector = lanes.selector(high);
      for (int i = 0; i < edge; i++) {
        if ((i & bit) == 0) {
          lanes.select(body, lowSelector, vectors[i], vectors[i + bit]);
          lanes.select(body, highSelector, vectors[i], vectors[i + bit]);
          body.code.astore(vectors[i + bit]).astore(vectors[i]);
        }
      }
    }
    for (int i = 0; i < edge; i++) {
      long row = pattern.memoryOffset(column) + i * pattern.memoryStrideBytes;
      body.code.aload(vectors[i]);
      lanes.store(body, row, pattern.packedOffset(column + i));
    }
  }
}
