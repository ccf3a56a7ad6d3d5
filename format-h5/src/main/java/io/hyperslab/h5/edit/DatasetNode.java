package io.hyperslab.h5.edit;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.util.Objects.requireNonNull;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.data.Store;
import io.hyperslab.h5.data.StoredArray;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.ChunkTree;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.filter.DeflateEffort;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.message.DataLayoutMessage;
import io.hyperslab.h5.message.DataspaceMessage;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.object.Dataset;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.view.OpenVariable;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A dataset: its description, its extent and where its elements are. A stored one is read as the
 * reader does, until {@link #prepareData} takes over its storage.
 */
final class DatasetNode extends ObjectNode {

  /** For each axis, its named dimension or null. */
  final List<@Nullable DimensionNode> axes;

  final ElementType type;
  final int elementBytes;

  /** Whether it gets space only where it is written, as a stored one does. */
  final boolean isSparse;

  final Pipeline pipeline;

  /** Made when the first chunk is filtered. */
  @Nullable DeflateEffort effort;

  /** Null unless the dataset is chunked. */
  final @Nullable ChunkTree chunks;

  /** Whether this only stands for a dimension, and so never gets elements. */
  final boolean isPlaceholder;

  /** The stored extent, which may lag behind {@link #visibleShape}. */
  Shape shape;

  /** A contiguous dataset's elements. */
  long address = UNDEFINED;

  /** The elements that the header holds, until a write moves them to a block of their own. */
  byte @Nullable [] compact;

  Fill fill = Fill.NONE;

  /** The objects that a new dataset's fill value refers to, under their paths. */
  Map<String, ObjectNode> fillTargets = Map.of();

  /** Whether this rank knows of any write, after which the fill value is settled. */
  volatile boolean hasData;

  /** Whether chunks may hold, beyond the extent, what a killed run wrote there. */
  boolean hasStaleMargins;

  /** The boxes that a lone rank is about to write, and that lack space. */
  final Queue<Region> wanted = new ConcurrentLinkedQueue<>();

  /** As first described; names may have changed since. */
  private final Variable variable;

  private final @Nullable OpenVariable open;
  private final long[] maxima;
  private final @Nullable StoredForm form;
  private byte @Nullable [] fillMessage;
  private volatile boolean isPrepared;
  private boolean isRefilled;
  private boolean readsStoredFill;

  /** Starts a new dataset, whose encoding {@link Encodings#effective} has settled. */
  DatasetNode(
      GroupNode parent,
      Variable variable,
      ElementType type,
      @Nullable StoredForm form,
      List<@Nullable DimensionNode> axes,
      boolean isPlaceholder)
      throws UnsupportedFeatureException {
    super(parent.model, parent, variable, form);
    this.variable = variable;
    this.type = type;
    this.form = form;
    this.axes = axes;
    this.isPlaceholder = isPlaceholder;
    open = null;
    elementBytes = type.sizeBytes;
    isSparse = form != null && form.isSparse() && !becomesCompact();
    hasData = isSparse;
    // The HDF5 library gives a shuffle of pointers no size, and then skips it.
    pipeline =
        Encodings.pipeline(
            variable.encoding(), variable.type().datatype().isEmpty() ? 0 : elementBytes);
    chunks = newIndex();
    maxima = new long[variable.rank()];
    long[] lengths = new long[maxima.length];
    for (int axis = 0; axis < maxima.length; axis++) {
      maxima[axis] =
          variable.dimensions().get(axis).fixedLength().orElse(DataspaceMessage.UNLIMITED);
      lengths[axis] = Math.max(0, maxima[axis]);
    }
    if (form != null) {
      Dataspaces.apply(form, variable, lengths, maxima);
    }
    shape = Shape.of(lengths);
    isPrepared = true;
  }

  /** Stands for a stored dataset. */
  DatasetNode(
      GroupNode parent,
      H5Object stored,
      OpenVariable open,
      List<@Nullable DimensionNode> axes,
      String name) {
    super(parent.model, parent, stored, open.variable().path(), name);
    this.open = open;
    this.axes = axes;
    variable = open.variable();
    Dataset dataset = open.dataset();
    isPlaceholder = open.marks().isPlaceholder();
    type = ElementType.kept(model, dataset.type());
    form = null;
    isSparse = true;
    elementBytes = dataset.type().sizeBytes();
    pipeline = variable.encoding().chunk().isPresent() ? dataset.pipeline() : Pipeline.NONE;
    chunks = newIndex();
    shape = dataset.space().shape();
    maxima = new long[shape.rank()];
    for (int axis = 0; axis < maxima.length; axis++) {
      maxima[axis] = dataset.space().maxima().get(axis);
    }
    hasData = true;
    hasStaleMargins = true;
  }

  private @Nullable ChunkTree newIndex() {
    Shape chunk = variable.encoding().chunk().orElse(null);
    return chunk == null ? null : new ChunkTree(chunk, elementBytes, isFiltered());
  }

  @Override
  Variable node() {
    return (Variable) super.node();
  }

  @Override
  Variable describe(String path) {
    var dimensions = new ArrayList<>(variable.dimensions());
    for (int i = 0; i < axes.size(); i++) {
      DimensionNode axis = axes.get(i);
      if (axis != null) {
        dimensions.set(i, axis.dimension());
      }
    }
    return new Variable(path, variable.type(), dimensions, variable.encoding());
  }

  /** Readies the storage for a change, or refuses. Any thread may call. */
  void prepareData() throws IOException {
    if (!isPrepared) {
      synchronized (this) {
        if (!isPrepared) {
          prepare();
          try {
            load(requireNonNull(open));
          } catch (CorruptFileException | UnsupportedFeatureException e) {
            throw model.refusal(path(), e);
          }
          isPrepared = true;
        }
      }
    }
  }

  private void load(OpenVariable original) throws IOException {
    Dataset dataset = original.dataset();
    byte[] unwritten = original.array().fill();
    switch (dataset.layout()) {
      case DataLayoutMessage.Virtual _ -> throw new IllegalStateException("the reader refuses it");
      case DataLayoutMessage.Compact(Cursor data) -> compact = data.copy().bytes(tileBytes());
      case DataLayoutMessage.Contiguous(long at, long _) -> {
        address = at;
        if (at != UNDEFINED) {
          dataset.source().locate(at, tileBytes(), "its elements");
        }
      }
      case DataLayoutMessage.Chunked layout -> {
        Encodings.requireChunkFits(tile().lengths(), elementBytes, isFiltered());
        requireNonNull(chunks).load(dataset.source(), layout, dataset.space());
      }
    }
    // A fill value that points into the heap cannot be copied: HDF5 frees what it overwrites.
    fill = Fill.kept(this, fillValue().orElse(null), unwritten, dataset.fill().written());
    boolean isString = variable.type() instanceof ValueType.VariableString;
    readsStoredFill = fill.points() && (!isString || fill.needsHeap());
    if (readsStoredFill
        && (isFiltered() || !isString)
        && !Arrays.equals(unwritten, new byte[unwritten.length])) {
      throw new UnsupportedFeatureException("its fill value is in the heap, and cannot be copied");
    }
  }

  /** Takes a new dataset's elements into its header. */
  void makeCompact(byte[] elements) {
    compact = elements;
    address = UNDEFINED;
    fillMessage = fillMessage == null ? null : MessageBodies.allocatedEarly(fillMessage);
  }

  /** Returns the form that a new dataset was given, if any. */
  @Nullable StoredForm form() {
    return form;
  }

  /** Tells whether the elements are to move into the header when the file is closed. */
  boolean becomesCompact() {
    return form != null && form.isCompact() && variable.encoding().chunk().isEmpty();
  }

  Optional<Values> fillValue() throws IOException {
    return isPrepared
        ? Optional.ofNullable(fill.value())
        : model.base().fillValue(requireNonNull(stored), variable);
  }

  /** Changes the fill value of a dataset that holds no data. */
  void refill(Fill next) {
    fill = next;
    isRefilled = true;
    fillMessage = null;
    model.touch(this);
  }

  /** Returns the shape that users see: the extent, but on a shared axis that axis's length. */
  Shape visibleShape() {
    long[] lengths = null;
    for (int i = 0; i < axes.size(); i++) {
      DimensionNode axis = axes.get(i);
      if (axis != null && axis.length > shape.length(i) && axis.binds()) {
        lengths = lengths == null ? shape.lengths() : lengths;
        lengths[i] = axis.length;
      }
    }
    return lengths == null ? shape : Shape.of(lengths);
  }

  /** Returns the addresses of the scales that an axis had when the file was opened. */
  List<Long> storedScales(int axis) {
    List<List<Long>> scales = open == null ? List.of() : open.marks().axisScales();
    return scales.size() == axes.size() ? scales.get(axis) : List.of();
  }

  boolean isFiltered() {
    return !pipeline.isEmpty();
  }

  boolean isUnlimited(int axis) {
    return maxima[axis] == DataspaceMessage.UNLIMITED;
  }

  boolean isScale() {
    DimensionNode first = axes.isEmpty() ? null : axes.getFirst();
    return first != null && equals(first.scale);
  }

  /** Returns the shape of a chunk, or of a contiguous dataset. */
  Shape tile() {
    return variable.encoding().chunk().orElse(shape);
  }

  long tileBytes() {
    return tile().elementCount() * elementBytes;
  }

  /** Returns the address of an unfiltered tile, which must be allocated. */
  long tileAddress(long[] position) {
    return chunks == null ? address : requireNonNull(chunks.find(position)).address();
  }

  /**
   * Tells whether a prepared dataset has all its space. Filtered chunks get theirs as they come.
   */
  boolean isAllocated() {
    if (chunks == null) {
      return address != UNDEFINED || tileBytes() == 0;
    }
    return !isSparse || isFiltered() || chunks.size() == Extents.grid(this, shape).elementCount();
  }

  /** Returns the dataset as the reader takes it. */
  StoredArray stored(Source source) throws IOException {
    if (open != null && !isPrepared) {
      return open.array();
    }

    Store store =
        chunks != null
            ? new Store.Chunked(tile(), chunks, chunks, pipeline, true)
            : compact == null ? new Store.Contiguous(address) : new Store.Compact(compact);
    byte[] unwritten =
        open != null && readsStoredFill && !isRefilled ? open.array().fill() : fill.element();
    return new StoredArray(source, path(), type.parsed(), shape, store, unwritten);
  }

  @Override
  boolean replaces(int type) {
    if (open == null) {
      return true;
    }
    return switch (type) {
      case HeaderMessage.DATASPACE -> !shape.equals(open.dataset().space().shape());
      case HeaderMessage.LAYOUT -> chunks == null ? hasMoved(open.dataset()) : chunks.isChanged();
      case HeaderMessage.FILL_VALUE, HeaderMessage.OLD_FILL_VALUE -> isRefilled;
      default -> false;
    };
  }

  private boolean hasMoved(Dataset original) {
    return address != UNDEFINED
        && !(original.layout() instanceof DataLayoutMessage.Contiguous block
            && block.address() == address);
  }

  @Override
  void addMessages(Commit commit, List<HeaderWriter.Entry> messages) throws IOException {
    if (replaces(HeaderMessage.DATASPACE)) {
      byte[] space =
          form != null && form.hasNullSpace()
              ? MessageBodies.nullDataspace()
              : MessageBodies.dataspace(shape, maxima);
      messages.add(new HeaderWriter.Entry(HeaderMessage.DATASPACE, space));
    }
    if (replaces(HeaderMessage.LAYOUT)) {
      byte[] layout =
          chunks != null
              ? chunks.save(commit)
              : compact != null
                  ? MessageBodies.compact(compact)
                  : MessageBodies.contiguous(address, tileBytes());
      messages.add(new HeaderWriter.Entry(HeaderMessage.LAYOUT, layout));
    }
    if (open == null) {
      messages.add(type.entry(commit));
    }
    if (replaces(HeaderMessage.FILL_VALUE)) {
      fillMessage = fillMessage == null ? fill.message(commit, this) : fillMessage;
      messages.add(new HeaderWriter.Entry(HeaderMessage.FILL_VALUE, fillMessage));
    }
    if (open == null && isFiltered()) {
      messages.add(
          new HeaderWriter.Entry(HeaderMessage.FILTER_PIPELINE, MessageBodies.pipeline(pipeline)));
    }
  }

  @Override
  void freeContents(Commit commit) throws IOException {
    if (chunks != null) {
      chunks.forEach((_, chunk) -> commit.freeData(chunk.address(), chunk.sizeBytes()));
      chunks.free(commit);
    } else if (address != UNDEFINED) {
      commit.freeData(address, tileBytes());
    }
  }
}
