package io.hyperslab.h5.data;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.filter.BitRound;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.value.Pointers;
import io.hyperslab.h5.value.ReferenceNames;
import io.hyperslab.h5.value.ValueDecoder;
import io.hyperslab.h5.value.Verbatim;
import io.hyperslab.internal.arrays.chunk.BoxLayouts;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.internal.arrays.format.StoredChunk;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.storage.Extent;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a dataset's elements are, and what they mean. Any thread may call. */
public final class StoredArray implements TileMap {
  private final Source source;
  private final String path;
  private final DatatypeMessage type;
  private final Shape shape;
  private final Store store;
  private final byte[] fill;
  private final ElementForm element;
  private final @Nullable Shape chunk;
  private final long[] stridesBytes;

  /** A filtered chunk. */
  private record Filtered(Source source, Pipeline pipeline, Pipeline.Stored stored)
      implements Tile.Encoded {
    @Override
    public Object key() {
      return List.of(pipeline, stored);
    }

    @Override
    public Optional<Extent> extent() {
      return Optional.of(new Extent(source.baseBytes() + stored.address(), stored.storedBytes()));
    }

    @Override
    public void load(ChunkBuffer target) throws IOException {
      pipeline.load(source, stored, target);
    }
  }

  /**
   * Describes a dataset.
   *
   * @param path names the dataset in messages
   * @param shape the extent; elements past it read as {@code fill}
   * @param fill one stored element, for those never written; with no bytes, zeros
   */
  public StoredArray(
      Source source, String path, DatatypeMessage type, Shape shape, Store store, byte[] fill) {
    this.source = source;
    this.path = path;
    this.type = type;
    this.shape = shape;
    this.store = store;
    this.fill = fill;
    Verbatim verbatim = Verbatim.of(type);
    element =
        verbatim == null
            ? ElementForm.bytes(type.sizeBytes(), new TypeRecoder(type))
            : new ElementForm(verbatim.primitive(), type.sizeBytes(), verbatim.order(), null);
    chunk = store instanceof Store.Chunked chunked ? chunked.chunk() : null;
    stridesBytes = BoxLayouts.denseStrides(chunk == null ? shape : chunk, type.sizeBytes());
  }

  private StoredArray(StoredArray other, ElementForm element) {
    source = other.source;
    path = other.path;
    type = other.type;
    shape = other.shape;
    store = other.store;
    fill = other.fill;
    chunk = other.chunk;
    stridesBytes = other.stridesBytes;
    this.element = element;
  }

  /** Returns this array for writes that round floats or doubles, but for their fill values. */
  public StoredArray rounding(int bits, @Nullable Values own, @Nullable Values declared) {
    return element.recoder() != null
        ? this
        : new StoredArray(
            this,
            ElementForm.bytes(element.sizeBytes(), new BitRound(element, bits, own, declared)));
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public @Nullable Shape chunk() {
    return chunk;
  }

  @Override
  public long[] stridesBytes() {
    return stridesBytes;
  }

  @Override
  public ElementForm element() {
    return element;
  }

  @Override
  public boolean isFiltered() {
    return store instanceof Store.Chunked chunked && !chunked.pipeline().isEmpty();
  }

  @Override
  public byte[] fill() {
    return fill;
  }

  @Override
  public Tile find(long[] position) throws IOException {
    if (store instanceof Store.Chunked chunked) {
      return findChunk(chunked, position);
    }
    if (store instanceof Store.Contiguous(long address)) {
      return address == Source.UNDEFINED
          ? Tile.ABSENT
          : plain(address, shape.elementCount() * type.sizeBytes());
    }
    return new Tile.Held(MemorySegment.ofArray(((Store.Compact) store).bytes()));
  }

  private Tile findChunk(Store.Chunked chunked, long[] position) throws IOException {
    Chunk found = chunked.index().find(position);
    if (found == null) {
      return Tile.ABSENT;
    }
    long chunkBytes = chunked.chunk().elementCount() * type.sizeBytes();
    if (passesFilters(chunked, position)) {
      return new Filtered(
          source,
          chunked.pipeline(),
          new Pipeline.Stored(
              "a chunk of " + label(),
              found.address(),
              found.sizeBytes(),
              found.skippedFilters(),
              chunkBytes));
    }
    if (found.sizeBytes() != chunkBytes) {
      throw source.corrupt(
          found.address(),
          "an unfiltered chunk of %s has %s bytes, not %s"
              .formatted(label(), found.sizeBytes(), chunkBytes));
    }
    return plain(found.address(), chunkBytes);
  }

  private boolean passesFilters(Store.Chunked chunked, long[] position) {
    return !chunked.pipeline().isEmpty()
        && (chunked.filtersEdges()
            || Boxes.held(shape, chunked.chunk(), position) == chunked.chunk().elementCount());
  }

  private Tile plain(long address, long sizeBytes) throws IOException {
    return new Tile.Plain(offsetBytes(address, sizeBytes));
  }

  private long offsetBytes(long address, long sizeBytes) throws IOException {
    if (address < 0 || sizeBytes > Storage.MAX_SIZE_BYTES - source.baseBytes() - address) {
      throw source.corrupt(
          0, "%s has no valid address and size: %s, %s".formatted(label(), address, sizeBytes));
    }
    return source.baseBytes() + address;
  }

  @Override
  public void forEachChunk(StoredChunk.Visitor visitor) throws IOException {
    if (store instanceof Store.Chunked chunked) {
      int plainMask = chunked.pipeline().plainMask();
      chunked
          .all()
          .forEach((position, found) -> {
            int skipped = passesFilters(chunked, position) ? found.skippedFilters() : plainMask;
            long offsetBytes = offsetBytes(found.address(), found.sizeBytes());
            visitor.visit(
                new StoredChunk(
                    Shape.of(position), offsetBytes, found.sizeBytes(), skipped & plainMask));
          });
    }
  }

  @Override
  public long storedBytes() throws IOException {
    if (chunk == null) {
      return find(new long[shape.rank()]) instanceof Tile.Absent ? 0 : TileMap.super.storedBytes();
    }
    long[] sum = {0};
    forEachChunk(each -> sum[0] += each.sizeBytes());
    return sum[0];
  }

  @Override
  public @Nullable Object chunkForm() {
    return store instanceof Store.Chunked chunked && isFiltered() && !Pointers.any(type)
        ? List.of(bitsOf(type), chunked.chunk(), chunked.pipeline())
        : null;
  }

  /** Returns what decides the meaning of an element's bits, without names and labels. */
  private static Object bitsOf(DatatypeMessage type) {
    return switch (type) {
      case DatatypeMessage.Compound compound ->
          List.of(
              compound.sizeBytes(),
              compound.members().stream()
                  .map(member -> List.of(member.offsetBytes(), bitsOf(member.type())))
                  .toList());
      case DatatypeMessage.Array array -> List.of(array.shape(), bitsOf(array.element()));
      case DatatypeMessage.Enumeration labels -> labels.base();
      case DatatypeMessage.Text text -> List.of(text.sizeBytes(), text.spacePadded());
      default -> type;
    };
  }

  /** Turns elements, as they are stored, into the values of the variable that this dataset is. */
  public Values decode(Variable variable, byte[] stored, int count, ReferenceNames references)
      throws IOException {
    if (variable.type().primitive().orElse(null) == Primitive.CHAR) {
      return Numbers.of(Primitive.CHAR, MemorySegment.ofArray(stored));
    }
    try {
      return new ValueDecoder(source, references).decode(type, stored, count);
    } catch (UnsupportedFeatureException e) {
      throw new UnsupportedFeatureException(e.getMessage() + ", in " + label(), e);
    }
  }

  private String label() {
    return "dataset '" + path + "'";
  }
}
