package io.hyperslab.pack.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Chooses the program for a job, by fixed rules: the first that suits it is taken. */
final class Programs {
  /** A piece that needs more moves than this is left to the JDK's copy. */
  private static final int MAX_PIECE_MOVES = 16;

  /** Keeps a loop body small enough for the JIT to inline all of it. */
  private static final int MAX_ITEM_MOVES = 48;

  /** Each wider move of a ragged run adds a branch that is hard to predict. */
  private static final int RAGGED_BYTES = 32;

  private static final int PAGE_BYTES = 4096;

  private static final boolean HAS_VECTORS = hasVectors();

  private Programs() {}

  /** Tells whether moves of this width could gain anything over the JDK's copies. */
  static boolean gains(Pattern pattern, int widestBytes) {
    boolean shortPiece = false;
    for (int piece = 0; piece < pattern.pieceCount(); piece++) {
      shortPiece |= pattern.length(piece) <= (long) MAX_PIECE_MOVES * widestBytes;
    }
    return shortPiece || pattern.swapBytes > 1;
  }

  /** Tells, without loading the Vector API, whether a job is safe for it and may have a use. */
  static boolean mayUseVectors(KernelKey job, KernelTiers tuning) {
    Pattern pattern = job.pattern;
    // One scalar move copies such an item, and too few lie in a vector for a shuffle to pay.
    boolean sparse =
        pattern.pieceCount() == 1
            && pattern.sizeBytes() <= Long.BYTES
            && Long.bitCount(pattern.sizeBytes()) == 1
            && (pattern.form == Pattern.Form.LISTED
                || Math.abs(pattern.memoryStrideBytes)
                    > (VectorEmitter.MOST_BYTES - pattern.sizeBytes())
                        / (VectorShuffles.LEAST_MOVES - 1));
    return HAS_VECTORS && !job.mapped && tuning.vectorBytes() != 0 && !sparse && !collides(pattern);
  }

  /** Rows whole pages apart on both sides share a cache set; there words measure twice as fast. */
  private static boolean collides(Pattern pattern) {
    return pattern.isRows()
        && pattern.swapBytes == 1
        && pattern.memoryStrideBytes % PAGE_BYTES == 0
        && pattern.packedStrideBytes % PAGE_BYTES == 0;
  }

  /** Returns the program for vectors of a width, which is 0 for none. */
  static Program choose(KernelKey job, int vectorBytes) {
    if (job.pattern.form == Pattern.Form.RAGGED) {
      int widest = Math.clamp(vectorBytes, Long.BYTES, RAGGED_BYTES);
      String name = vectorBytes == 0 ? "scalar moves by length" : "moves by length" + width(widest);
      return new Program(name, body -> RaggedMoves.emit(body, widest), null);
    }
    if (job.pattern.swapBytes > 1) {
      return swaps(job.pattern, vectorBytes);
    }
    if (job.pattern.form == Pattern.Form.TILE) {
      return tiles(job.pattern, vectorBytes);
    }
    List<Consumer<Body>> moves = exactMoves(job.pattern, job.pattern.pieceCount(), vectorBytes);
    Consumer<Body> exact = body -> moves.forEach(move -> move.accept(body));
    String width = width(vectorBytes);
    if (vectorBytes > 0) {
      Program.Wide blends = VectorBlends.of(job, vectorBytes, moves.size());
      if (blends != null) {
        return new Program("blends" + width, exact, blends);
      }
      Program.Wide shuffle = VectorShuffles.of(job, vectorBytes, moves.size());
      if (shuffle != null) {
        return new Program("shuffles" + width, exact, shuffle);
      }
    }
    Program.Wide words = WordShifts.of(job);
    if (words != null) {
      return new Program("shifts of words", exact, words);
    }
    if (!gains(job.pattern, Math.max(Long.BYTES, vectorBytes))) {
      return new Program("bulk copies of constant length", exact, null);
    }
    boolean vectors = false;
    for (int piece = 0; piece < job.pattern.pieceCount(); piece++) {
      vectors |= vectorBytes > 0 && job.pattern.length(piece) >= VectorEmitter.LEAST_BYTES;
    }
    String name = vectors ? "unrolled moves" + width : "unrolled scalar moves";
    return new Program(name, exact, null);
  }

  private static Program tiles(Pattern tile, int vectorBytes) {
    Consumer<Body> squares = VectorTiles.of(tile, vectorBytes);
    if (squares != null) {
      return new Program("tiles" + width(vectorBytes), squares, null);
    }
    int edge = Pattern.TILE_EDGE;
    List<Consumer<Body>> row = exactMoves(tile, edge, 0);
    Consumer<Body> rows =
        body ->
            body.repeat(
                edge,
                tile.memoryOffset(edge),
                tile.packedOffset(edge),
                () -> row.forEach(move -> move.accept(body)));
    return new Program("scalar tiles", rows, null);
  }

  private static boolean hasVectors() {
    var module = ModuleLayer.boot().findModule("jdk.incubator.vector");
    return module.isPresent() && Programs.class.getModule().canRead(module.get());
  }

  static int vectorBytes(KernelTiers tuning) {
    return tuning.vectorBytes() == KernelTiers.PREFERRED
        ? VectorEmitter.preferredBytes()
        : tuning.vectorBytes();
  }

  /** Swaps a row that is at least one vector long; its last move may overlap the one before. */
  private static Program swaps(Pattern rows, int vectorBytes) {
    int step = Math.max(Long.BYTES, vectorBytes);
    long rowBytes = rows.length(0);
    Consumer<Body> row =
        body -> {
          body.repeat((int) (rowBytes / step), step, step, () -> body.move(0, 0, step));
          if (rowBytes % step != 0) {
            body.move(rowBytes - step, rowBytes - step, step);
          }
        };
    return new Program(vectorBytes == 0 ? "scalar swaps" : "swaps" + width(vectorBytes), row, null);
  }

  private static String width(int vectorBytes) {
    return " of " + vectorBytes * Byte.SIZE + "-bit vectors";
  }

  /** Covers the first pieces with the widest moves that fit; a move may overlap the one before. */
  private static List<Consumer<Body>> exactMoves(Pattern pattern, int pieces, int vectorBytes) {
    List<Consumer<Body>> moves = new ArrayList<>();
    for (int piece = 0; piece < pieces; piece++) {
      long inMemory = pattern.memoryOffset(piece);
      long inPacked = pattern.packedOffset(piece);
      long length = pattern.length(piece);
      int widest = (int) Long.highestOneBit(Math.min(length, Math.max(Long.BYTES, vectorBytes)));
      int allowed = MAX_ITEM_MOVES - moves.size() - (pieces - 1 - piece);
      if (Math.ceilDiv(length, widest) > Math.min(MAX_PIECE_MOVES, allowed)) {
        moves.add(body -> body.bulkMove(inMemory, inPacked, length));
        continue;
      }
      for (long done = 0; done < length; done += widest) {
        int bytes = (int) Math.min(widest, Long.highestOneBit(2 * (length - done) - 1));
        long offset = Math.min(done, length - bytes);
        moves.add(body -> body.move(inMemory + offset, inPacked + offset, bytes));
      }
    }
    return moves;
  }
}
