package io.hyperslab.h5.filter;

import io.hyperslab.CorruptFileException;
import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.codec.Codec;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The filter pipeline message: the filters that each chunk passed through, in writing order. Any
 * thread may call.
 */
public record Pipeline(List<Filter> filters) {
  /** The pipeline of unfiltered data. */
  public static final Pipeline NONE = new Pipeline(List.of());

  private static final int MOST_FILTERS = 32;
  private static final int FIRST_NAMED_ID = 256;

  /** Copies the filters. */
  public Pipeline {
    filters = List.copyOf(filters);
  }

  /** Reads the message. */
  public static Pipeline read(Cursor in) throws IOException {
    boolean padded = in.version(1, 2) == 1;
    int count = in.u8();
    in.require(count <= MOST_FILTERS, "lists more than 32 filters");
    in.skip(padded ? 6 : 0);
    var filters = new ArrayList<Filter>();
    for (int i = 0; i < count; i++) {
      int id = in.u16();
      int nameBytes = padded || id >= FIRST_NAMED_ID ? in.u16() : 0;
      int flags = in.u16();
      int parameterCount = in.u16();
      String name = in.text(nameBytes);
      var parameters = new ArrayList<Integer>();
      for (int p = 0; p < parameterCount; p++) {
        parameters.add((int) in.u32());
      }
      in.skip(padded ? parameterCount % 2 * 4L : 0);
      filters.add(new Filter(id, name, flags, parameters));
    }
    return new Pipeline(filters);
  }

  /** Tells whether there is no filter. */
  public boolean isEmpty() {
    return filters.isEmpty();
  }

  /** Returns the filters as a schema states them, where a shuffle takes the element size. */
  public List<Filter> stated(int elementBytes) {
    var stated = new ArrayList<Filter>();
    for (Filter filter : filters) {
      boolean usual =
          filter.id() == Filter.SHUFFLE && filter.parameters().equals(List.of(elementBytes));
      stated.add(usual ? new Filter(filter.id(), "", filter.flags(), List.of()) : filter);
    }
    return stated;
  }

  /** Returns a filter's number and name, for messages. */
  public static String label(Filter filter) {
    String number = "filter " + filter.id();
    String name = filter.id() == Filter.FLETCHER32 ? "Fletcher32" : filter.shortName();
    return name.equals(number) ? number : number + " (" + name + ")";
  }

  /** Returns the mask of a chunk that has passed through no filter. */
  public int plainMask() {
    return (int) ((1L << filters.size()) - 1);
  }

  /** Applies the filters, in place, but for those of {@link #skipped}, which it returns. */
  public int encode(ChunkBuffer chunk) throws IOException {
    int skipped = skipped();
    encode(chunk, skipped);
    return skipped;
  }

  /** Applies the filters, in place, but for those of a mask that includes {@link #skipped}. */
  public void encode(ChunkBuffer chunk, int skipped) throws IOException {
    for (int i = 0; i < filters.size(); i++) {
      if ((skipped >>> i & 1) == 0) {
        apply(filters.get(i), chunk);
      }
    }
  }

  private static void apply(Filter filter, ChunkBuffer chunk) throws IOException {
    Codec codec = Codecs.find(filter.id());
    if (codec == null) {
      Fletcher32.append(chunk);
      return;
    }
    int roomBytes = bounded(chunk.sizeBytes() + growthBytes(filter, chunk.sizeBytes()));
    ByteBuffer target = ByteBuffer.wrap(chunk.spare(roomBytes), 0, roomBytes);
    try {
      int sizeBytes = codec.encode(filter.parameters(), chunk.buffer(), target);
      chunk.swap(Objects.checkIndex(sizeBytes - 1, roomBytes) + 1);
    } catch (IOException | RuntimeException e) {
      throw new HyperslabException(label(filter) + " failed to encode a chunk: " + e, e);
    }
  }

  /** Returns the mask of the filters that no codec here can apply. */
  public int skipped() {
    int mask = 0;
    for (int i = 0; i < filters.size(); i++) {
      Filter filter = filters.get(i);
      Codec codec = Codecs.find(filter.id());
      boolean applies =
          codec == null ? filter.id() == Filter.FLETCHER32 : codec.canEncode(filter.parameters());
      mask |= applies ? 0 : 1 << i;
    }
    return mask;
  }

  /** Returns a filter that a chunk with this mask passed through, and that has no codec here. */
  public @Nullable Filter missing(int skippedFilters) {
    for (int i = 0; i < filters.size(); i++) {
      int id = filters.get(i).id();
      if ((skippedFilters >>> i & 1) == 0 && id > Filter.FLETCHER32 && Codecs.find(id) == null) {
        return filters.get(i);
      }
    }
    return null;
  }

  /**
   * Where some filtered bytes are, and what they must become.
   *
   * @param what names the bytes in messages
   * @param skipped bit i is set if filter i was not applied
   */
  public record Stored(
      String what, long address, long storedBytes, int skipped, long decodedBytes) {}

  /** Reads filtered bytes into {@code chunk} and undoes the filters. */
  public void load(Source source, Stored stored, ChunkBuffer chunk) throws IOException {
    long offsetBytes = source.locate(stored.address(), stored.storedBytes(), stored.what());
    long largestBytes = Math.max(stored.storedBytes(), stored.decodedBytes());
    if (largestBytes > Limits.HEAP_BYTES) {
      throw Limits.tooLarge(source.file().path() + ": " + stored.what(), largestBytes);
    }
    // With room for the decoded size, this array will also serve the next step, and the next chunk.
    chunk.reset(
        (int) (largestBytes <= Limits.HEAP_BYTES / 8 ? largestBytes : stored.storedBytes()));
    chunk.resize((int) stored.storedBytes());
    source.file().source().readBytes(offsetBytes, chunk.buffer());
    source.confirm();
    decode(source, stored, chunk);
  }

  /** Undoes the filters of bytes that are in {@code chunk} already. */
  public void decode(Source source, Stored stored, ChunkBuffer chunk) throws IOException {
    for (int i = filters.size() - 1; i >= 0; i--) {
      if ((stored.skipped() >>> i & 1) == 0) {
        undo(source, stored, i, chunk);
      }
    }
    if (chunk.sizeBytes() != stored.decodedBytes()) {
      throw source.corrupt(
          stored.address(),
          "%s decodes to %s bytes, not %s"
              .formatted(stored.what(), chunk.sizeBytes(), stored.decodedBytes()));
    }
  }

  private void undo(Source source, Stored stored, int step, ChunkBuffer chunk) throws IOException {
    Filter filter = filters.get(step);
    Codec codec = Codecs.find(filter.id());
    if (codec == null && filter.id() != Filter.FLETCHER32) {
      throw source.unsupported(
          "%s needs %s, which is not built in; add a Codec for it"
              .formatted(stored.what(), label(filter)));
    }
    try {
      if (codec == null) {
        Fletcher32.verifyAndRemove(chunk);
      } else {
        int roomBytes = roomBytes(stored.decodedBytes(), step);
        ByteBuffer target = ByteBuffer.wrap(chunk.spare(roomBytes), 0, roomBytes);
        int sizeBytes = codec.decode(filter.parameters(), chunk.buffer(), target);
        chunk.swap(Objects.checkIndex(sizeBytes, roomBytes + 1));
      }
    } catch (UnsupportedFeatureException e) {
      throw new UnsupportedFeatureException(
          "%s: %s: %s".formatted(source.file().path(), stored.what(), e.getMessage()), e);
    } catch (IOException | RuntimeException e) {
      // What a bounds check says would mean nothing to a user.
      boolean speaks = e.getMessage() != null && !(e instanceof IndexOutOfBoundsException);
      String reason = speaks ? e.getMessage() : "the data is damaged";
      CorruptFileException failure =
          source.corrupt(
              stored.address(), "%s fails %s: %s".formatted(stored.what(), label(filter), reason));
      failure.initCause(e);
      throw failure;
    }
  }

  /** Bounds what a step can yield: the filters before it may have grown the chunk a little. */
  private int roomBytes(long decodedBytes, int step) {
    long roomBytes = decodedBytes;
    for (Filter earlier : filters.subList(0, step)) {
      roomBytes += growthBytes(earlier, roomBytes);
    }
    return bounded(roomBytes);
  }

  private static long growthBytes(Filter filter, long sizeBytes) {
    return switch (filter.id()) {
      case Filter.SHUFFLE -> 0;
      case Filter.FLETCHER32 -> Fletcher32.SIZE_BYTES;
      case Filter.DEFLATE, Filter.LZF -> sizeBytes / 7 + 1024;
      default -> sizeBytes / 32 + 1024;
    };
  }

  private static int bounded(long sizeBytes) {
    return (int) Math.min(sizeBytes, Integer.MAX_VALUE - 16);
  }
}
