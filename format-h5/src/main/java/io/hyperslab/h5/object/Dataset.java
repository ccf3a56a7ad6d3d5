package io.hyperslab.h5.object;

import io.hyperslab.h5.data.Store;
import io.hyperslab.h5.data.StoredArray;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.index.ChunkIndexes;
import io.hyperslab.h5.message.DataLayoutMessage;
import io.hyperslab.h5.message.DataspaceMessage;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.FillValueMessage;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.value.Pointers;
import io.hyperslab.schema.Encoding;
import java.io.IOException;

/**
 * The messages that describe a dataset, checked against each other.
 *
 * @param source sees nothing older than the dataset's header
 * @param isExternal whether the elements are in other files
 */
public record Dataset(
    Source source,
    long address,
    DatatypeMessage type,
    DataspaceMessage space,
    DataLayoutMessage layout,
    Pipeline pipeline,
    FillValueMessage fill,
    boolean isExternal) {

  static Dataset read(H5Object object) throws IOException {
    Cursor spaceIn = object.required(HeaderMessage.DATASPACE);
    var space = DataspaceMessage.read(spaceIn);
    DatatypeMessage type = object.datatype();
    DataspaceMessage.shape(space.shape().lengths(), type.sizeBytes(), spaceIn);
    Cursor layoutIn = object.required(HeaderMessage.LAYOUT);
    var layout = DataLayoutMessage.read(layoutIn);
    if (layout instanceof DataLayoutMessage.Chunked chunked) {
      layoutIn.require(
          chunked.chunk().rank() == space.shape().rank(), "differs in rank from its dataspace");
      layoutIn.require(
          chunked.elementBytes() == type.sizeBytes(), "differs in element size from its datatype");
    }
    Cursor filters = object.optional(HeaderMessage.FILTER_PIPELINE);
    return new Dataset(
        object.source(),
        object.address(),
        type,
        space,
        layout,
        filters == null ? Pipeline.NONE : Pipeline.read(filters),
        fill(object, type),
        object.header().find(HeaderMessage.EXTERNAL_FILES) != null);
  }

  private static FillValueMessage fill(H5Object object, DatatypeMessage type) throws IOException {
    Cursor in = object.optional(HeaderMessage.FILL_VALUE);
    Cursor old = in == null ? object.optional(HeaderMessage.OLD_FILL_VALUE) : null;
    var none = new Cursor(object.source(), new byte[0], object.address(), "a fill value");
    FillValueMessage fill =
        in != null
            ? FillValueMessage.read(in)
            : old != null ? FillValueMessage.readOld(old) : new FillValueMessage(true, none);
    Cursor value = fill.value();
    value.require(
        value.remaining() == 0 || value.remaining() == type.sizeBytes(),
        "differs in size from its datatype");
    return fill;
  }

  /** Returns the stored fill value; with no bytes if the dataset sets none. */
  public byte[] fillBytes() throws IOException {
    Cursor value = fill.value();
    return value.bytes(value.remaining());
  }

  /** Returns the part of the layout and filters that a schema can state. */
  public Encoding encoding() {
    Encoding encoding = fill.written() ? Encoding.defaults() : Encoding.defaults().withoutFill();
    if (!(layout instanceof DataLayoutMessage.Chunked chunked)) {
      return encoding;
    }
    return encoding
        .withChunk(chunked.chunk())
        .withFilters(Pointers.any(type) ? pipeline.filters() : pipeline.stated(type.sizeBytes()));
  }

  /**
   * Prepares to read the elements, and refuses those that are not in this file.
   *
   * @param unwritten one stored element, or no bytes for zeros
   */
  public StoredArray open(String path, byte[] unwritten) throws IOException {
    if (isExternal) {
      throw refusal(path, "has external storage: its data is in other files");
    }
    long sizeBytes = space.shape().elementCount() * type.sizeBytes();
    Store store =
        switch (layout) {
          case DataLayoutMessage.Virtual _ ->
              throw refusal(path, "is a virtual dataset: its data is in other datasets");
          case DataLayoutMessage.Compact(Cursor data) ->
              new Store.Compact(data.copy().bytes(sizeBytes));
          case DataLayoutMessage.Contiguous(long at, long storedBytes) -> {
            if (at != Source.UNDEFINED && storedBytes < sizeBytes) {
              throw source.corrupt(
                  address,
                  "dataset '%s' needs %s bytes, but its storage has %s"
                      .formatted(path, sizeBytes, storedBytes));
            }
            yield new Store.Contiguous(at);
          }
          case DataLayoutMessage.Chunked chunked ->
              new Store.Chunked(
                  chunked.chunk(),
                  ChunkIndexes.open(source, chunked, space, !pipeline.isEmpty()),
                  visitor ->
                      ChunkIndexes.forEach(source, chunked, space, !pipeline.isEmpty(), visitor),
                  pipeline,
                  chunked.filtersEdges());
        };
    return new StoredArray(source, path, type, space.shape(), store, unwritten);
  }

  private IOException refusal(String path, String reason) {
    return source.unsupported("dataset '%s' %s, %s".formatted(path, reason, OuterData.REMEDY));
  }
}
