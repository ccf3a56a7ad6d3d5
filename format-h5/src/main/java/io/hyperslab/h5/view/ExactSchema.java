package io.hyperslab.h5.view;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.message.AttributeMessage;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.h5.value.Pointers;
import io.hyperslab.h5.value.ValueTypes;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Alias;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Collects all of a file's definitions with their stored forms. It walks the groups breadth first,
 * so an object is defined under the path that references to it have.
 */
final class ExactSchema {
  private final Hierarchy file;
  private final Conventions view;
  private final Snapshot snapshot;
  private final StoredForms forms;
  private final BiConsumer<String, String> leftOut;
  private final Schema.Builder schema = Schema.builder();
  private final Map<Long, String> defined = new HashMap<>();
  private final Deque<Map.Entry<Group, H5Object>> waiting = new ArrayDeque<>();

  private ExactSchema(Hierarchy file, Conventions shown, BiConsumer<String, String> leftOut) {
    this.file = file;
    this.leftOut = leftOut;
    view = shown == Conventions.NETCDF4 ? shown : Conventions.HDF5;
    snapshot = new Snapshot(file, view);
    forms = new StoredForms(file.source(), file.references());
  }

  static Schema of(Hierarchy file, Conventions shown, BiConsumer<String, String> leftOut)
      throws IOException {
    return new ExactSchema(file, shown, leftOut).build();
  }

  private Schema build() throws IOException {
    H5Object root = file.root();
    StoredForm form = forms.of(root);
    // A root that states no listing marks the new file as ours.
    boolean isOwn =
        Conventions.isOwn(file)
            && form.linkOrder().orElseThrow() == StoredForm.ListOrder.BY_CREATION;
    schema.storedForm(Group.ROOT.path(), isOwn ? StoredForms.listed(root) : form);
    if (view == Conventions.NETCDF4 && root.attributes().find(Conventions.CLASSIC_MODEL) != null) {
      schema.classicModel();
    }
    addUserBlock();
    adopt(Group.ROOT.path(), root);
    waiting.add(Map.entry(Group.ROOT, root));
    while (!waiting.isEmpty()) {
      Map.Entry<Group, H5Object> next = waiting.remove();
      attempt(next.getKey().path(), () -> addMembers(next.getKey(), next.getValue()));
    }
    return schema.build();
  }

  private void attempt(String what, Agreement.Step step) throws IOException {
    try {
      step.run();
    } catch (CorruptFileException | UnsupportedFeatureException e) {
      leftOut.accept(what, Causes.describe(e));
    }
  }

  private void addUserBlock() throws IOException {
    long sizeBytes = file.superblock().baseBytes();
    if (sizeBytes > Limits.HEAP_BYTES / 4) {
      leftOut.accept(
          Group.ROOT.path(),
          "its user block of " + sizeBytes + " bytes takes over a sixteenth of -Xmx");
    } else if (sizeBytes > 0) {
      byte[] bytes = new byte[(int) sizeBytes];
      file.source().file().source().readBytes(0, ByteBuffer.wrap(bytes));
      schema.userBlock(bytes);
    }
  }

  private void addMembers(Group group, H5Object parent) throws IOException {
    for (Scale scale : snapshot.dimensions().definedIn(group)) {
      schema.add(scale.dimension());
    }
    for (LinkMessage link : parent.links().list()) {
      String path = group.resolve(link.name());
      switch (link.kind()) {
        case HARD -> attempt(path, () -> add(group, parent, link));
        case USER_DEFINED -> leftOut.accept(path, link.target());
        case SOFT, EXTERNAL -> addPathLink(path, link);
      }
    }
  }

  private void addPathLink(String path, LinkMessage link) {
    if (link.kind() == LinkMessage.Kind.SOFT && !link.target().isEmpty()) {
      schema.softLink(path, link.target());
    } else if (!link.file().isEmpty() && !link.externalPath().isEmpty()) {
      schema.externalLink(path, link.file(), link.externalPath());
    } else {
      leftOut.accept(path, "a link with no target");
    }
  }

  private void add(Group group, H5Object parent, LinkMessage link) throws IOException {
    H5Object object = file.object(link.address());
    Link shown = snapshot.link(group, parent, link);
    if (shown == null && object.kind() == H5Object.Kind.DATASET) {
      return; // It only stands for a dimension.
    }
    String path = shown == null ? group.resolve(link.name()) : shown.path();
    String first = defined.get(link.address());
    if (shown != null && shown.kind() == Link.Kind.UNREADABLE) {
      leftOut.accept(path, shown.detail());
    } else if (first != null) {
      schema.add(new Alias(path, Alias.Kind.HARD, "", first));
    } else if (object.kind() == H5Object.Kind.DATASET) {
      Variable variable = snapshot.describe(path, object).variable();
      requireNoRegions(object.datatype());
      StoredForm form = forms.of(object, variable);
      schema.add(variable);
      schema.storedForm(path, form);
      adopt(path, object);
    } else {
      StoredForm form = forms.of(object);
      if (object.kind() == H5Object.Kind.GROUP) {
        waiting.add(Map.entry(schema.group(path), object));
      } else {
        schema.type(path, ValueTypes.of(object.datatype()));
      }
      schema.storedForm(path, form);
      adopt(path, object);
    }
  }

  private static void requireNoRegions(DatatypeMessage type) throws UnsupportedFeatureException {
    if (Pointers.toRegions(type)) {
      throw new UnsupportedFeatureException("region references cannot be written");
    }
  }

  /** Notes the path of an object that has just been defined, and adds its attributes. */
  private void adopt(String path, H5Object object) throws IOException {
    defined.put(object.address(), path);
    attempt(
        path + ":*",
        () -> {
          var decoder = new AttributeDecoder(object.source(), file.references(), view);
          for (AttributeMessage stored :
              object.attributes().listAsStored(snapshot.hidden(object).negate())) {
            attempt(
                path + ":" + stored.name(),
                () -> schema.attribute(path, attribute(decoder, stored), forms.of(stored)));
          }
        });
  }

  private Attribute attribute(AttributeDecoder decoder, AttributeMessage stored)
      throws IOException {
    requireNoRegions(stored.type());
    Attribute shown = decoder.decode(stored);
    Cursor data = stored.data();
    if (shown.type() instanceof ValueType.Unsupported) {
      int count = (int) stored.space().shape().elementCount();
      Values values = forms.values(stored.type(), data.bytes(data.remaining()), count);
      return new Attribute(shown.name(), shown.type(), shown.shape(), values);
    }
    // netCDF-C shows what follows a NUL too.
    boolean isCut =
        shown.values() instanceof Numbers
            && stored.type() instanceof DatatypeMessage.Text text
            && text.isCString();
    return isCut
        ? Attribute.of(
            shown.name(),
            Numbers.of(Primitive.CHAR, MemorySegment.ofArray(data.bytes(data.remaining()))))
        : shown;
  }
}
