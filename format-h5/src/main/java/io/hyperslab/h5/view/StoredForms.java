package io.hyperslab.h5.view;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.message.AttributeMessage;
import io.hyperslab.h5.message.DataLayoutMessage;
import io.hyperslab.h5.message.DataspaceMessage;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.InfoMessage;
import io.hyperslab.h5.message.ObjectHeader;
import io.hyperslab.h5.object.Dataset;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.value.Pointers;
import io.hyperslab.h5.value.ReferenceNames;
import io.hyperslab.h5.value.ValueDecoder;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * Describes how objects and attributes are stored.
 *
 * @param references finds the paths of named types
 */
public record StoredForms(Source source, ReferenceNames references) {
  /** Returns the form of a dataset. */
  public StoredForm of(H5Object object, Variable variable) throws IOException {
    Dataset dataset = object.dataset();
    StoredForm form =
        typed(listed(object), object.datatypeBytes(), dataset.type(), object.namedTypeAddress());
    DataspaceMessage space = dataset.space();
    if (space.isNull()) {
      form = form.withNullSpace();
    } else if (dataset.layout() instanceof DataLayoutMessage.Chunked) {
      // An unlimited axis has no maximum to state.
      long[] maxima = space.maxima().stream().mapToLong(maximum -> Math.max(0, maximum)).toArray();
      form = form.withShape(space.shape()).withMaximum(Shape.of(maxima));
    }
    form = dataset.layout() instanceof DataLayoutMessage.Compact ? form.compact() : form.sparse();
    byte[] fill = dataset.fillBytes();
    if (fill.length == 0) {
      return form.withoutFillValue();
    }
    if (variable.type().primitive().orElse(null) == Primitive.CHAR) {
      return form.withFillValue(Numbers.of(Primitive.CHAR, MemorySegment.ofArray(fill)));
    }
    return form.withFillValue(values(dataset.type(), fill, 1));
  }

  /** Returns the form of a group or named type. */
  StoredForm of(H5Object object) throws IOException {
    if (object.kind() == H5Object.Kind.TYPE) {
      return typed(listed(object), object.datatypeBytes(), object.datatype(), Source.UNDEFINED);
    }
    HeaderMessage message = object.header().find(HeaderMessage.LINK_INFO);
    InfoMessage info = message == null ? null : InfoMessage.readLinkInfo(message.body());
    return listed(object)
        .withLinkOrder(
            listing(info != null && info.tracksOrder(), info != null && info.indexesOrder()));
  }

  /** Returns the form of an attribute. */
  StoredForm of(AttributeMessage attribute) throws IOException {
    StoredForm form =
        attribute.space().isNull() ? StoredForm.defaults().withNullSpace() : StoredForm.defaults();
    return typed(
        form,
        DatatypeMessage.bytes(attribute.typeMessage()),
        attribute.type(),
        attribute.namedType());
  }

  /** Returns stored elements as values; those of a type that cannot be read, as their bytes. */
  Values values(DatatypeMessage type, byte[] stored, int count) throws IOException {
    return type instanceof DatatypeMessage.Unreadable
        ? Numbers.of(Primitive.BYTE, MemorySegment.ofArray(stored))
        : new ValueDecoder(source, references).decode(type, stored, count);
  }

  /** Returns the form that states only how an object lists its attributes. */
  static StoredForm listed(H5Object object) {
    ObjectHeader header = object.header();
    return StoredForm.defaults()
        .withAttributeOrder(listing(header.tracksAttributeOrder(), header.indexesAttributeOrder()));
  }

  private static StoredForm.ListOrder listing(boolean tracks, boolean indexes) {
    return !tracks
        ? StoredForm.ListOrder.BY_NAME
        : indexes ? StoredForm.ListOrder.INDEXED : StoredForm.ListOrder.BY_CREATION;
  }

  private StoredForm typed(StoredForm given, byte[] message, DatatypeMessage type, long named)
      throws IOException {
    StoredForm form =
        switch (type) {
          case DatatypeMessage.FixedPoint number -> given.withByteOrder(number.order());
          case DatatypeMessage.FloatingPoint number -> given.withByteOrder(number.order());
          case DatatypeMessage.Enumeration labels -> given.withByteOrder(labels.base().order());
          case DatatypeMessage.BitField flags -> given.withByteOrder(flags.bits().order());
          case DatatypeMessage.Text _ -> strings(given, message[1]);
          case DatatypeMessage.VariableLength list when list.isText() ->
              strings(given, (message[1] >> 4 & 15) | message[2] << 4);
          default -> given;
        };
    // Addresses of another size would change the type's own.
    if (source.addressBytes() == Long.BYTES || !Pointers.any(type)) {
      form = form.withDatatypeMessage(Numbers.of(Primitive.BYTE, MemorySegment.ofArray(message)));
    }
    String path = named == Source.UNDEFINED ? "" : references.pathOf(named);
    return path.length() > 1 ? form.withNamedType(path) : form;
  }

  private static StoredForm strings(StoredForm form, int bits) {
    StoredForm.Padding padding =
        switch (bits & 15) {
          case 0 -> StoredForm.Padding.NUL_TERMINATED;
          case 2 -> StoredForm.Padding.SPACE_PADDED;
          default -> StoredForm.Padding.NUL_PADDED;
        };
    return form.withStrings(
        padding, (bits & 0xf0) == 0 ? StoredForm.CharacterSet.ASCII : StoredForm.CharacterSet.UTF8);
  }
}
