package io.hyperslab.h5.edit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.h5.encode.ValueEncoder;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.value.Pointers;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks users' attributes, and chooses how they are stored. */
final class AttributeForms {
  private AttributeForms() {}

  /** Tells whether an attribute is a list of characters, which is stored as one string. */
  static boolean isText(Attribute attribute) {
    return attribute.type().equals(ValueType.of(Primitive.CHAR)) && attribute.shape().rank() <= 1;
  }

  /** Returns an attribute of which {@link #isText} holds. */
  static StoredAttribute text(Model model, Attribute attribute, @Nullable StoredForm form)
      throws IOException {
    String name = attribute.name();
    byte[] text = ((Numbers) attribute.values()).bits().toArray(JAVA_BYTE);
    boolean isNull = form != null && form.hasNullSpace();
    ElementType type;
    if (form != null && form.datatypeMessage().isPresent()) {
      type = ElementType.of(model, form.datatypeMessage().get().bits().toArray(JAVA_BYTE), null);
    } else if (form != null && (isNull || form.padding().isPresent())) {
      type = ElementType.of(model, new ValueType.FixedString(Math.max(1, text.length)), form);
    } else if (model.netCdf) {
      byte[] space =
          text.length == 0 ? MessageBodies.nullDataspace() : MessageBodies.dataspace(Shape.of());
      byte[] stored = TypeEncoder.cString(Math.max(1, text.length));
      return StoredAttribute.of(attribute, MessageBodies.attribute(name, stored, space, text));
    } else if (suitsPython(name, text)) {
      type = ElementType.of(model, TypeEncoder.characters(), null);
    } else {
      return StoredAttribute.of(attribute, StoredAttribute.text(name, text));
    }
    if (isNull && text.length > 0) {
      throw new UnsupportedFeatureException("an attribute with a null dataspace has no elements");
    }
    byte[] space = isNull ? MessageBodies.nullDataspace() : MessageBodies.dataspace(Shape.of());
    var strings = new Values.Texts(isNull ? List.of() : List.of(Utf8.decode(text)));
    return of(attribute, type, space, strings, strings.strings().size(), Map.of());
  }

  /**
   * h5py gives only a string of variable length as text. That ends at a NUL and is Unicode, and the
   * HDF5 library's own conventions cannot read it.
   */
  private static boolean suitsPython(String name, byte[] text) {
    String string = Utf8.decode(text);
    return string.indexOf(0) < 0
        && Utf8.isUnicode(string)
        && !NetCdfNames.RESERVED.contains(name)
        && !name.equals(Attribute.FILL_VALUE);
  }

  /** Returns any other attribute, whose references lead to {@code targets}. */
  static StoredAttribute of(
      Model model,
      Attribute attribute,
      ElementType type,
      @Nullable StoredForm form,
      Map<String, ObjectNode> targets)
      throws IOException {
    long count = attribute.shape().elementCount();
    boolean isNull = form != null && form.hasNullSpace();
    if (attribute.shape().rank() > Limits.RANK) {
      throw new UnsupportedFeatureException("it has more than 32 axes");
    }
    if (isNull && count > 0) {
      throw new UnsupportedFeatureException("an attribute with a null dataspace has no elements");
    }
    byte[] space =
        isNull || (model.netCdf && count == 0)
            ? MessageBodies.nullDataspace()
            : MessageBodies.dataspace(attribute.shape());
    return of(attribute, type, space, attribute.values(), count, targets);
  }

  private static StoredAttribute of(
      Attribute attribute,
      ElementType type,
      byte[] space,
      Values values,
      long count,
      Map<String, ObjectNode> targets)
      throws IOException {
    if (type.named == null && !type.points()) {
      byte[] elements = type.encode(values, count);
      return StoredAttribute.of(
          attribute, MessageBodies.attribute(attribute.name(), type.message(), space, elements));
    }
    if (count > 0 && Pointers.toRegions(type.parsed())) {
      throw new UnsupportedFeatureException("region references cannot be written");
    }
    ValueEncoder.detached().finding(_ -> 0).encode(type.parsed(), values, count);
    return StoredAttribute.of(
        new PointingAttribute(attribute, type, space, values, count, targets));
  }
}
