package io.hyperslab.internal.arrays.request;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.arrays.format.StoredChunk;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.span.Mosaic;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.Arrays;

/**
 * Lists chunks as they are stored, and moves them between files without decoding them. Each file is
 * an {@code ArrayFile}, which no other thread changes meanwhile.
 */
public final class StoredChunks {
  /** Hears how far a move is, on every rank. Throwing on any gives it up on all. */
  @FunctionalInterface
  public interface Progress {
    /** Receives the number of chunks that all ranks together have moved. */
    void update(long doneChunks, long totalChunks) throws IOException;
  }

  private StoredChunks() {}

  /** Visits the chunks that a variable has in its file; none if it is not chunked. Local. */
  public static void forEach(Object file, Variable variable, StoredChunk.Visitor visitor)
      throws IOException {
    FileInternals.get().tiles(file, variable).forEachChunk(visitor);
  }

  /**
   * Tells whether {@link #move} gives the target the source's values. Both must have filters, and
   * the same stored type, chunks, filters and extent; so extend the target first. Local, and the
   * same on every rank.
   */
  public static boolean canMove(Object source, Variable from, Object target, Variable to)
      throws IOException {
    return canMove(FileInternals.get().tiles(source, from), FileInternals.get().tiles(target, to));
  }

  /** As {@link #canMove(Object, Variable, Object, Variable)}. */
  public static boolean canMove(TileMap source, TileMap target) throws IOException {
    Object form = source.chunkForm();
    return form != null
        && form.equals(target.chunkForm())
        && source.shape().equals(target.shape())
        && (Arrays.equals(fill(source), fill(target)) || isComplete(source));
  }

  /**
   * Tells whether {@link #forEach} lists all that a variable of HDF5 has stored, and the rest reads
   * the same in a new variable that is left unwritten there. Local, and the same on every rank.
   */
  public static boolean fillAlike(Object source, Variable from, Object target, Variable to)
      throws IOException {
    TileMap old = FileInternals.get().tiles(source, from);
    TileMap own = FileInternals.get().tiles(target, to);
    if (old instanceof Mosaic) {
      return false;
    }
    boolean areZeros = isZero(old.fill()) && isZero(own.fill());
    return areZeros
        || (to.encoding().fills()
            && to.type().datatype().isPresent()
            && old.element().order() == own.element().order()
            && Arrays.equals(old.fill(), own.fill()));
  }

  private static boolean isZero(byte[] bytes) {
    return Arrays.equals(bytes, new byte[bytes.length]);
  }

  private static byte[] fill(TileMap tiles) {
    return Arrays.copyOf(tiles.fill(), tiles.element().sizeBytes());
  }

  private static boolean isComplete(TileMap tiles) throws IOException {
    Shape chunk = requireNonNull(tiles.chunk());
    long[] absent = {1};
    for (int axis = 0; axis < chunk.rank(); axis++) {
      absent[0] *= Math.ceilDiv(tiles.shape().length(axis), chunk.length(axis));
    }
    tiles.forEachChunk(_ -> absent[0]--);
    return absent[0] == 0;
  }

  /**
   * Gives a new variable every stored chunk of another, whatever their filters. Chunks that were
   * never written stay so. Collective over the target's ranks, each of which has the source open.
   *
   * @throws IllegalArgumentException unless {@link #canMove}
   */
  public static void move(
      Object source, Variable from, Object target, Variable to, Progress progress)
      throws IOException {
    FileInternals.get().moveChunks(source, from, target, to, progress);
  }
}
