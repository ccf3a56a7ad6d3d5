package io.hyperslab.h5.edit;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.util.Objects.requireNonNull;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.Preamble;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.filter.Filter;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.message.AttributeMessage;
import io.hyperslab.h5.message.DataLayoutMessage;
import io.hyperslab.h5.message.DataspaceMessage;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.FillValueMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.Message;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.message.ObjectHeader;
import io.hyperslab.h5.message.SharedMessages;
import io.hyperslab.internal.arrays.format.Catalog;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the model of a file that we wrote, and that other libraries may have added to. Whatever
 * the model could not write back unharmed is refused. Local; changes nothing.
 */
final class Loader {
  private static final Set<Integer> KNOWN_MESSAGES =
      Set.of(
          Message.NIL,
          Message.CONTINUATION,
          Message.ATTRIBUTE,
          Message.ATTRIBUTE_INFO,
          Message.LINK,
          Message.LINK_INFO,
          Message.GROUP_INFO,
          Message.DATASPACE,
          Message.DATATYPE,
          Message.FILL_VALUE,
          Message.LAYOUT,
          Message.FILTER_PIPELINE);

  private record Pending(GroupNode folder, ObjectHeader header) {}

  private final Source source;
  private final Catalog catalog;
  private final Model model;
  private final boolean saves;
  private final Set<Long> seen = new HashSet<>();
  private final Deque<Pending> pending = new ArrayDeque<>();

  private Loader(OpenFile file, Source source, Catalog catalog, boolean netCdf) throws IOException {
    this.source = source;
    this.catalog = catalog;
    saves = file.rank() == 0;
    ObjectHeader root = header("/", catalog.rootId());
    model = new Model(HeaderWriter.of(source, root), netCdf, file.path().toString());
    pending.add(new Pending(model.root, root));
  }

  /** Reads everything but the elements; {@code catalog} tells what the structures mean. */
  static Model load(OpenFile file, Superblock superblock, Catalog catalog, boolean netCdf)
      throws IOException {
    Source source = superblock.source(file);
    if (!Preamble.isOurs(source, superblock)) {
      throw source.unsupported(
          "only HDF5 files that Hyperslab created can be changed safely; open this one read-only, or copy it");
    }
    source.locate(0, superblock.endAddress(), "the space that the superblock claims");
    var loader = new Loader(file, source, catalog, netCdf);
    while (!loader.pending.isEmpty()) {
      loader.folder(loader.pending.remove());
    }
    return loader.model;
  }

  private ObjectHeader header(String path, long address) throws IOException {
    require(seen.add(address), path, "is a second name of an object");
    ObjectHeader header = ObjectHeader.read(source, address);
    require(header.version() == 2, path, "has an old kind of header");
    for (Message message : header.messages()) {
      require(
          KNOWN_MESSAGES.contains(message.type()) && !message.isShared(),
          path,
          "has a header message of type " + message.type() + " that cannot be kept");
    }
    return header;
  }

  private void folder(Pending next) throws IOException {
    GroupNode folder = next.folder();
    attributes(folder, next.header(), catalog.attributes(folder.node()));
    axes(folder, next.header());
    folder.links.load(
        source, next.header(), model.netCdf, (name, message) -> member(folder, name, message));
    if (!saves) {
      folder.links.detach();
    }
  }

  /** Dimensions come first, since a variable's link may precede that of its dimension's scale. */
  private void axes(GroupNode folder, ObjectHeader header) throws IOException {
    List<Dimension> dimensions = catalog.dimensions(folder.node());
    if (dimensions.isEmpty()) {
      return;
    }
    var links = new Table<Raw>(true);
    links.load(source, header, true, (_, message) -> new Raw(message));
    for (Dimension dimension : dimensions) {
      Raw link = links.get(dimension.name());
      long address = link == null ? UNDEFINED : LinkMessage.read(link.body().copy()).address();
      require(address != UNDEFINED, dimension.path(), "is a dimension with no scale");
      var attributes = new Table<Raw>(false);
      attributes.load(
          source, ObjectHeader.read(source, address), true, (_, message) -> new Raw(message));
      Raw id = attributes.get(NetCdfNames.DIMENSION_ID);
      require(id != null || !model.netCdf, dimension.path(), "is a dimension with no number");
      long number =
          id == null
              ? model.nextAxisId()
              : AttributeMessage.read(id.body().copy(), new SharedMessages(source, null))
                  .data()
                  .u32();
      var axis = new DimensionNode(folder, dimension, (int) number);
      axis.length = catalog.length(dimension);
      model.register(axis);
    }
  }

  /** A message that is only looked at. */
  private record Raw(Cursor body) implements Table.Content {
    @Override
    public byte[] message(Commit commit, String name, long order) throws IOException {
      return body.copy().bytes(body.remaining());
    }
  }

  private ObjectNode member(GroupNode folder, String linkName, Cursor message) throws IOException {
    LinkMessage link = LinkMessage.read(message);
    boolean disguised = model.netCdf && linkName.startsWith(NetCdfNames.NON_COORDINATE);
    String name = disguised ? linkName.substring(NetCdfNames.NON_COORDINATE.length()) : linkName;
    String path = folder.node().resolve(name);
    require(link.kind() == LinkMessage.Kind.HARD, path, "is a soft or external link");
    ObjectHeader header = header(path, link.address());
    if (header.find(Message.LINK_INFO) != null) {
      var child = new GroupNode(folder, name, HeaderWriter.of(source, header));
      model.register(child);
      pending.add(new Pending(child, header));
      return child;
    }
    require(header.find(Message.LAYOUT) != null, path, "is a named type");
    DimensionNode scaled = disguised ? null : model.findAxis(path);
    Variable variable = catalog.find(path).orElse(null) instanceof Variable found ? found : null;
    boolean isPlaceholder =
        scaled != null
            && model.netCdf
            && (variable == null || variable.dimensions().indexOf(scaled.dimension()) != 0);
    DatasetNode dataset =
        isPlaceholder
            ? placeholder(requireNonNull(scaled), header)
            : variable(folder, present(variable, path), header);
    require(
        scaled == null || dataset.axes.indexOf(scaled) == 0, path, "is a scale of no dimension");
    dataset.linkName = linkName;
    if (scaled != null) {
      scaled.scale = dataset;
    }
    return dataset;
  }

  private Variable present(@Nullable Variable variable, String path)
      throws UnsupportedFeatureException {
    require(variable != null, path, "is a dataset that is no variable");
    return requireNonNull(variable);
  }

  private DatasetNode placeholder(DimensionNode axis, ObjectHeader header) throws IOException {
    Dimension dimension = axis.dimension();
    Encoding encoding =
        DataLayoutMessage.read(body(header, Message.LAYOUT))
                instanceof DataLayoutMessage.Chunked chunked
            ? Encoding.defaults().withChunk(chunked.chunk())
            : Encoding.defaults();
    var variable =
        new Variable(
            dimension.path(), ValueType.of(Primitive.FLOAT32), List.of(dimension), encoding);
    var dataset =
        new DatasetNode(
            axis.folder,
            variable,
            Arrays.asList(axis),
            Pipeline.NONE,
            HeaderWriter.of(source, header));
    dataset.isPlaceholder = true;
    dataset.shape = DataspaceMessage.read(body(header, Message.DATASPACE)).shape();
    attributes(dataset, header, List.of());
    return dataset;
  }

  private DatasetNode variable(GroupNode folder, Variable variable, ObjectHeader header)
      throws IOException {
    String path = variable.path();
    var axes = new ArrayList<@Nullable DimensionNode>(variable.rank());
    for (Dimension dimension : variable.dimensions()) {
      axes.add(dimension.isAnonymous() ? null : model.findAxis(dimension.path()));
    }
    require(!model.netCdf || !axes.contains(null), path, "has a dimension from no group above it");
    Message filters = header.find(Message.FILTER_PIPELINE);
    Pipeline pipeline = filters == null ? Pipeline.NONE : Pipeline.read(filters.body());
    for (Filter filter : pipeline.filters()) {
      require(
          filter.id() <= Filter.FLETCHER32 && variable.type().datatype().isPresent(),
          path,
          "needs " + filter.label());
    }
    var dataset =
        new DatasetNode(folder, variable, axes, pipeline, HeaderWriter.of(source, header));
    type(dataset, body(header, Message.DATATYPE));
    layout(dataset, header);
    var filling = FillValueMessage.read(body(header, Message.FILL_VALUE));
    byte[] element = filling.value().bytes(filling.value().remaining());
    require(
        element.length == 0
            || (element.length == dataset.elementBytes && variable.type().datatype().isPresent()),
        path,
        "has a fill value that cannot be copied");
    dataset.fill = new Fill(catalog.fillValue(variable).orElse(null), element, filling.written());
    dataset.hasData = true;
    attributes(dataset, header, catalog.attributes(variable));
    axes.stream().filter(Objects::nonNull).forEach(axis -> axis.users.add(dataset));
    model.register(dataset);
    return dataset;
  }

  private void type(DatasetNode dataset, Cursor message) throws IOException {
    byte[] stored = message.copy().bytes(message.remaining());
    if (!Arrays.equals(stored, dataset.typeMessage)) {
      boolean same = DatatypeMessage.read(message).equals(dataset.stored(source).type());
      require(same, dataset.path(), "is big-endian, or has another type that cannot be written");
      dataset.typeMessage = stored;
    }
  }

  private void layout(DatasetNode dataset, ObjectHeader header) throws IOException {
    var space = DataspaceMessage.read(body(header, Message.DATASPACE));
    dataset.shape = space.shape();
    for (int axis = 0; axis < dataset.shape.rank(); axis++) {
      long length =
          dataset.node().dimensions().get(axis).fixedLength().orElse(DataspaceMessage.UNLIMITED);
      boolean fits =
          length == space.maxima().get(axis)
              && (dataset.isUnlimited(axis) || length == dataset.shape.length(axis));
      require(
          fits && !space.isNull(),
          dataset.path(),
          "has an extent that is neither fixed nor unlimited");
    }
    boolean known =
        switch (DataLayoutMessage.read(body(header, Message.LAYOUT))) {
          case DataLayoutMessage.Contiguous block -> {
            dataset.address = block.address();
            yield true;
          }
          case DataLayoutMessage.Chunked chunked ->
              chunked.indexType() == DataLayoutMessage.IndexType.BTREE_V2
                  && chunked.filtersEdges()
                  && requireNonNull(dataset.chunks).load(source, chunked.indexAddress());
          default -> false;
        };
    require(known, dataset.path(), "has a layout or chunk index that cannot be changed atomically");
  }

  private void attributes(ObjectNode owner, ObjectHeader header, List<Attribute> visible)
      throws IOException {
    var byName = new HashMap<String, Attribute>();
    visible.forEach(attribute -> byName.put(attribute.name(), attribute));
    owner.attributes.load(
        source,
        header,
        model.netCdf,
        (name, message) -> {
          byte[] stored = message.bytes(message.remaining());

          return new StoredAttribute(byName.get(name), _ -> stored);
        });
    if (!saves) {
      owner.attributes.detach();
    }
  }

  private Cursor body(ObjectHeader header, int type) throws CorruptFileException {
    Message message = header.find(type);
    if (message == null) {
      throw source.corrupt(header.address(), "a dataset lacks its message of type " + type);
    }
    return message.body();
  }

  private void require(boolean holds, String path, String problem)
      throws UnsupportedFeatureException {
    if (!holds) {
      throw source.unsupported(
          "cannot be changed safely, since another library added to it: '%s' %s; open it read-only, or copy it"
              .formatted(path, problem));
    }
  }
}
