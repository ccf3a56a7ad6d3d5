package io.hyperslab.pack.kernel;

import static io.hyperslab.pack.kernel.Pattern.TILE_EDGE;

import java.lang.classfile.TypeKind;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Transposes square tiles of 4- or 8-byte cells in registers, so both sides see whole vectors. */
final class VectorTiles {
  /** The JIT does not compile a shuffle of two lanes. */
  private static final int LEAST_LANES = 4;

  private VectorTiles() {}

  /** Returns the program for tiles, or null if their cells are not lanes. */
  static @Nullable Consumer<Body> of(Pattern pattern, int widestBytes) {
    long cellBytes = pattern.length(0);
    int edge = (int) Math.min(TILE_EDGE, widestBytes / cellBytes);
    if ((cellBytes != Integer.BYTES && cellBytes != Long.BYTES) || edge < LEAST_LANES) {
      return null;
    }
    int below = edge * TILE_EDGE;
    return body -> {
      VectorEmitter lanes = VectorEmitter.of((int) cellBytes, edge * (int) cellBytes);
      Runnable rows =
          () -> {
            for (int column = 0; column < TILE_EDGE; column += edge) {
              square(body, lanes, pattern, column, edge);
            }
          };
      if (edge == TILE_EDGE) {
        rows.run();
      } else {
        body.repeat(
            TILE_EDGE / edge, pattern.memoryOffset(below), pattern.packedOffset(below), rows);
      }
    };
  }

  /** Vector i is row i in memory, and column i when packed. */
  private static void square(
      Body body, VectorEmitter lanes, Pattern pattern, int column, int edge) {
    int[] vectors = new int[edge];
    for (int i = 0; i < edge; i++) {
      lanes.load(body, pattern.memoryOffset(i * TILE_EDGE + column), 0);
      vectors[i] = body.code.allocateLocal(TypeKind.REFERENCE);
      body.code.astore(vectors[i]);
    }
    // Each round exchanges one bit of the vector's number with the same bit of the lane's.
    // The lanes that move are blended first, so that two vectors need only one shuffle.
    int moved = body.code.allocateLocal(TypeKind.REFERENCE);
    for (int bit = 1; bit < edge; bit *= 2) {
      int[] partners = new int[edge];
      long upper = 0;
      for (int lane = 0; lane < edge; lane++) {
        partners[lane] = lane ^ bit;
        upper |= (lane & bit) == 0 ? 0 : 1L << lane;
      }
      for (int i = 0; i < edge; i++) {
        if ((i & bit) == 0) {
          body.code.aload(vectors[i + bit]).aload(vectors[i]);
          lanes.blend(body, upper);
          lanes.rearrange(body, partners);
          body.code.astore(moved).aload(vectors[i]).aload(moved);
          lanes.blend(body, upper);
          body.code.astore(vectors[i]).aload(moved).aload(vectors[i + bit]);
          lanes.blend(body, upper);
          body.code.astore(vectors[i + bit]);
        }
      }
    }
    for (int i = 0; i < edge; i++) {
      body.code.aload(vectors[i]);
      lanes.store(body, 0, pattern.packedOffset(column + i));
    }
  }
}
