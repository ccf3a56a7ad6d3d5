package io.hyperslab.h5.message;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.util.Arrays;

/** Where a dataset's elements are, with one record for each layout class. */
public sealed interface DataLayoutMessage {
  /** Elements inside the object header. */
  record Compact(Cursor data) implements DataLayoutMessage {}

  /**
   * Elements in one block.
   *
   * @param address undefined until something is written
   * @param sizeBytes {@code Long.MAX_VALUE} in versions 1 and 2, which store no reliable size
   */
  record Contiguous(long address, long sizeBytes) implements DataLayoutMessage {}

  /** The structures that map a chunk's position to its address, in the specification's order. */
  enum IndexType {
    BTREE_V1,
    SINGLE_CHUNK,
    IMPLICIT,
    FIXED_ARRAY,
    EXTENSIBLE_ARRAY,
    BTREE_V2
  }

  /**
   * Elements in chunks.
   *
   * @param indexAddress undefined until something is written
   * @param filtersEdges false if chunks that pass the dataset's edge are stored unfiltered
   * @param singleBytes the stored size of a single chunk, or of any unfiltered one
   * @param singleSkippedFilters the filter mask of a single chunk
   */
  record Chunked(
      Shape chunk,
      long elementBytes,
      IndexType indexType,
      long indexAddress,
      boolean filtersEdges,
      long singleBytes,
      int singleSkippedFilters)
      implements DataLayoutMessage {}

  /** Elements drawn from other datasets, by the mappings in an object of the global heap. */
  record Virtual(long heapAddress, long heapIndex) implements DataLayoutMessage {}

  /** Reads the message. */
  static DataLayoutMessage read(Cursor in) throws IOException {
    int version = in.version(1, 5);
    if (version < 3) {
      return readOld(in);
    }
    int layoutClass = in.u8();
    return switch (layoutClass) {
      case 0 -> new Compact(in.slice(in.u16(), "compact data"));
      case 1 -> new Contiguous(in.address(), in.length());
      case 2 -> version == 3 ? withOldIndex(in.u8(), in) : withNewIndex(in);
      case 3 -> new Virtual(in.address(), in.u32());
      default -> throw in.corrupt("has the unknown class " + layoutClass);
    };
  }

  private static DataLayoutMessage readOld(Cursor in) throws IOException {
    int count = in.u8();
    int layoutClass = in.u8();
    in.skip(5);
    return switch (layoutClass) {
      case 0 -> new Compact(in.skip(4L * count).slice(in.u32(), "compact data"));
      case 1 -> new Contiguous(in.address(), Long.MAX_VALUE);
      case 2 -> withOldIndex(count, in);
      default -> throw in.corrupt("has the unknown class " + layoutClass);
    };
  }

  private static Chunked withOldIndex(int count, Cursor in) throws IOException {
    long address = in.address();
    Shape sizes = sizes(in, count, 4);
    return chunked(sizes, IndexType.BTREE_V1, address, true, sizes.elementCount(), 0);
  }

  private static Chunked withNewIndex(Cursor in) throws IOException {
    int flags = in.u8();
    int count = in.u8();
    int widthBytes = in.u8();
    in.require(widthBytes >= 1 && widthBytes <= 8, "has chunk lengths of an invalid width");
    Shape sizes = sizes(in, count, widthBytes);
    int code = in.u8();
    in.require(code >= 1 && code <= 5, "has an unknown kind of chunk index");
    IndexType type = IndexType.values()[code];
    boolean filteredSingle = type == IndexType.SINGLE_CHUNK && (flags & 2) != 0;
    long singleBytes = filteredSingle ? in.length() : sizes.elementCount();
    int skipped = filteredSingle ? (int) in.u32() : 0;
    // Each index repeats its creation parameters in its own header.
    in.skip(
        switch (type) {
          case FIXED_ARRAY -> 1;
          case EXTENSIBLE_ARRAY -> 5;
          case BTREE_V2 -> 6;
          default -> 0;
        });
    return chunked(sizes, type, in.address(), (flags & 1) == 0, singleBytes, skipped);
  }

  /** Reads a chunk's lengths, which the element's size follows as one more. */
  private static Shape sizes(Cursor in, int count, int widthBytes) throws IOException {
    in.require(count >= 2 && count <= Limits.RANK + 1, "has chunks of an invalid rank");
    long[] sizes = new long[count];
    for (int i = 0; i < count; i++) {
      sizes[i] = in.unsigned(widthBytes);
      in.require(sizes[i] > 0, "has chunks of length 0");
    }
    return DataspaceMessage.shape(sizes, 1, in);
  }

  private static Chunked chunked(
      Shape sizes, IndexType type, long address, boolean edges, long singleBytes, int skipped) {
    int rank = sizes.rank() - 1;
    Shape chunk = Shape.of(Arrays.copyOf(sizes.lengths(), rank));
    return new Chunked(chunk, sizes.length(rank), type, address, edges, singleBytes, skipped);
  }
}
