package io.hyperslab.h5.edit;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.data.Store;
import io.hyperslab.h5.data.StoredArray;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.ChunkTree;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.Message;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dataset: its description, its extent and where its elements are. */
final class DatasetNode extends ObjectNode {
  /** For each axis, its named dimension or null. */
  final List<@Nullable DimensionNode> axes;

  final int elementBytes;
  final Pipeline pipeline;

  /** Null if the dataset is contiguous. */
  final @Nullable ChunkTree chunks;

  /** Whether this only stands for a netCDF dimension, and so never gets elements. */
  boolean isPlaceholder;

  Shape shape;

  /** A contiguous dataset's elements. */
  long address = UNDEFINED;

  byte[] typeMessage;
  Fill fill = Fill.NONE;

  /** Whether this rank knows of any write, after which the fill value is settled. */
  volatile boolean hasData;

  private Variable variable;
  private volatile @Nullable DatatypeMessage type;

  /** The variable's encoding must be one that {@link Encodings#effective} returned. */
  DatasetNode(
      GroupNode parent,
      Variable variable,
      List<@Nullable DimensionNode> axes,
      Pipeline pipeline,
      HeaderWriter header)
      throws UnsupportedFeatureException {
    super(parent, variable.name(), header);
    this.variable = variable;
    this.axes = axes;
    this.pipeline = pipeline;
    typeMessage = TypeEncoder.encode(variable.type());
    elementBytes = (int) TypeEncoder.sizeBytes(variable.type());
    Shape chunk = variable.encoding().chunk().orElse(null);
    chunks = chunk == null ? null : new ChunkTree(chunk, elementBytes, isFiltered());
    shape = Encodings.initialShape(variable);
  }

  @Override
  Variable node() {
    return variable;
  }

  @Override
  void describe() {
    var dimensions = new ArrayList<>(variable.dimensions());
    for (int i = 0; i < axes.size(); i++) {
      DimensionNode axis = axes.get(i);
      if (axis != null) {
        dimensions.set(i, axis.dimension());
      }
    }
    String path = folder().node().resolve(name);
    variable = new Variable(path, variable.type(), dimensions, variable.encoding());
  }

  boolean isFiltered() {
    return !pipeline.isEmpty();
  }

  boolean isUnlimited(int axis) {
    return variable.dimensions().get(axis).isUnlimited();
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

  /** Returns the address of an unfiltered tile, all of which are allocated. */
  long tileAddress(long[] position) {
    return chunks == null ? address : requireNonNull(chunks.find(position)).address();
  }

  /** Returns the dataset as the reader takes it. */
  StoredArray stored(Source source) throws IOException {
    DatatypeMessage parsed = type;
    if (parsed == null) {
      parsed = DatatypeMessage.read(new Cursor(source, typeMessage, 0, "a datatype message"));
      type = parsed;
    }
    Store store =
        chunks == null
            ? new Store.Contiguous(address)
            : new Store.Chunked(tile(), chunks::find, pipeline, true);
    return new StoredArray(source, path(), parsed, shape, store, fill.element());
  }

  @Override
  void addMessages(Commit commit, boolean indexesOrder, List<HeaderWriter.Entry> messages)
      throws IOException {
    byte[] layout =
        chunks == null ? MessageBodies.contiguous(address, tileBytes()) : chunks.save(commit);
    byte[] filling = MessageBodies.fillValue(fill.element(), fill.isStored(), chunks != null);
    messages.add(
        new HeaderWriter.Entry(
            Message.DATASPACE, MessageBodies.dataspace(shape, variable.dimensions())));
    messages.add(new HeaderWriter.Entry(Message.LAYOUT, layout));
    messages.add(new HeaderWriter.Entry(Message.DATATYPE, typeMessage));
    messages.add(new HeaderWriter.Entry(Message.FILL_VALUE, filling));
    if (isFiltered()) {
      messages.add(
          new HeaderWriter.Entry(Message.FILTER_PIPELINE, MessageBodies.pipeline(pipeline)));
    }
  }
}
