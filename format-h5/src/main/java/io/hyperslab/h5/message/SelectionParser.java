package io.hyperslab.h5.message;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.internal.arrays.span.BlockTree;
import io.hyperslab.internal.arrays.span.ElementSet;
import io.hyperslab.internal.arrays.span.RegularSet;
import io.hyperslab.internal.arrays.span.Stripes;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the selections of a virtual dataset's mappings.
 *
 * <pre>
 * selection = (none | all):4 1:4 reserved:8
 *           | hyperslab:4 1:4 reserved:8 rank:4 blocks          numbers of 4 bytes
 *           | hyperslab:4 2:4 flags size:4 rank:4 regular       numbers of 8 bytes
 *           | hyperslab:4 3:4 flags width rank:4 (regular | blocks)
 * regular   = (start stride count block) for each axis          all ones: unlimited
 * blocks    = count (first for each axis, last for each axis)*
 * </pre>
 */
final class SelectionParser {
  private static final int NONE = 0;
  private static final int HYPERSLAB = 2;
  private static final int ALL = 3;
  private static final int REGULAR = 1;
  private static final ElementSet EMPTY = RegularSet.of(Shape.of(0));

  private SelectionParser() {}

  /** Returns a selection that stays below index 2^63, or null for all of an array. */
  static @Nullable ElementSet read(Cursor in) throws IOException {
    long kind = in.u32();
    long version = in.u32();
    if (kind == NONE || kind == ALL) {
      in.skip(8).require(version == 1, "has a selection of an unknown version");
      return kind == ALL ? null : EMPTY;
    }
    in.require(kind == HYPERSLAB, "has a selection that is no hyperslab");
    in.require(version >= 1 && version <= 3, "has a hyperslab of an unknown version");
    int flags = version == 1 ? 0 : in.u8();
    int widthBytes = version == 3 ? in.u8() : version == 2 ? 8 : 4;
    in.skip(version == 1 ? 8 : version == 2 ? 4 : 0);
    in.require(flags <= REGULAR, "has a hyperslab with unknown flags");
    in.require(
        widthBytes == 2 || widthBytes == 4 || widthBytes == 8, "has numbers of an invalid width");
    long rank = in.u32();
    in.require(rank >= 1 && rank <= Limits.RANK, "has a hyperslab of an invalid rank");
    try {
      return flags == REGULAR
          ? regular(in, (int) rank, widthBytes)
          : blocks(in, (int) rank, widthBytes);
    } catch (IllegalArgumentException e) {
      throw in.corrupt("has " + e.getMessage());
    }
  }

  private static ElementSet regular(Cursor in, int rank, int widthBytes) throws IOException {
    var axes = new ArrayList<Stripes>();
    int unlimited = 0;
    boolean isEmpty = false;
    for (int axis = 0; axis < rank; axis++) {
      long start = in.unsigned(widthBytes);
      long stride = in.unsigned(widthBytes);
      long count = in.unsignedOrAbsent(widthBytes);
      long block = in.unsignedOrAbsent(widthBytes);
      isEmpty |= count == 0 || block == 0;
      in.require(
          isEmpty || count == 1 || (block > 0 && stride >= block), "has blocks that overlap");
      if (count == 1 || isEmpty) {
        axes.add(Stripes.run(start, block));
      } else {
        axes.add(
            new Stripes(
                start, stride, block, count < 0 ? count : Math.multiplyExact(count, block)));
      }
      if (count < 0 || block < 0) {
        unlimited++;
      } else {
        axes.getLast().end();
      }
    }
    in.require(unlimited <= 1, "has a selection with several unlimited axes");
    return isEmpty ? EMPTY : new RegularSet(axes);
  }

  private static ElementSet blocks(Cursor in, int rank, int widthBytes) throws IOException {
    long count = in.unsigned(widthBytes);
    in.require(count <= in.remaining() / (2L * rank * widthBytes), "is cut short");
    List<long[]> blocks = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      long[] corners = new long[2 * rank];
      for (int j = 0; j < corners.length; j++) {
        corners[j] = in.unsigned(widthBytes);
      }
      blocks.add(corners);
    }
    return blocks.isEmpty() ? EMPTY : BlockTree.of(rank, blocks);
  }
}
