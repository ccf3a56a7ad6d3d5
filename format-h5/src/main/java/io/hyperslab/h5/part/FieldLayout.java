package io.hyperslab.h5.part;

import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Encoding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * How a 3-D field is spread over the ranks, and how it is stored. Boxes may overlap by their ghost
 * zones: each shared cell is written by one rank, normally the one whose box holds it more deeply.
 * A layout is immutable, and serves any number of fields, steps and files of the same ranks.
 */
public final class FieldLayout {
  private final Box own;
  private final List<Box> written;
  private final Box whole;
  private final Encoding encoding;

  private FieldLayout(Box own, List<Box> written, Box whole, Encoding encoding) {
    this.own = own;
    this.written = written;
    this.whole = whole;
    this.encoding = encoding;
  }

  /** Returns the layout in which each rank holds its box, ghost zones included. Collective. */
  public static FieldLayout of(Communicator ranks, Box own) throws IOException {
    ByteBuffer mine = ByteBuffer.allocate(own.cellCount() == 0 ? 0 : 6 * Long.BYTES);
    for (int axis = 0; mine.hasRemaining(); axis++) {
      mine.putLong(own.first(axis)).putLong(own.last(axis));
    }
    var boxes = new ArrayList<Box>();
    long[] lengths = new long[3];
    for (byte[] theirs : ranks.allGather(mine.array())) {
      var in = ByteBuffer.wrap(theirs);
      Box box =
          theirs.length == 0
              ? Box.EMPTY
              : Box.of(
                  in.getLong(),
                  in.getLong(),
                  in.getLong(),
                  in.getLong(),
                  in.getLong(),
                  in.getLong());
      boxes.add(box);
      Arrays.setAll(lengths, axis -> Math.max(lengths[axis], box.last(2 - axis) + 1));
    }
    Box whole = Box.of(Shape.of(lengths).whole());
    return new FieldLayout(
        own, GhostZones.dissolve(boxes, ranks.rank()), whole, Encoding.defaults());
  }

  /** Returns the layout of a program with one rank. */
  public static FieldLayout of(Box own) throws IOException {
    return of(Communicator.self(), own);
  }

  /** Stores fields in chunks of this many cells along i, j and k. */
  public FieldLayout withChunk(long i, long j, long k) {
    return withEncoding(encoding.withChunk(Shape.of(k, j, i)));
  }

  /** Replaces the chunks, filters and filling. An encoding's chunk is in (k, j, i) order. */
  public FieldLayout withEncoding(Encoding replacement) {
    return new FieldLayout(own, written, whole, replacement);
  }

  /** Returns this rank's box, ghost zones included: what its memory holds. */
  public Box own() {
    return own;
  }

  /** Returns the cells that this rank writes: one box, unless the layout is irregular. */
  public List<Box> written() {
    return written;
  }

  /** Returns the field's extent, from index 0 to the greatest that any rank holds. */
  public Box whole() {
    return whole;
  }

  /** Returns how fields are stored. */
  public Encoding encoding() {
    return encoding;
  }
}
