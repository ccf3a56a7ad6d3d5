package io.hyperslab.h5.edit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.h5.encode.ValueEncoder;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An attribute, which is encoded when it is first committed. */
final class StoredAttribute implements Table.Content {
  /** Makes an attribute's message. */
  @FunctionalInterface
  interface Encoder {
    byte[] encode(Commit commit) throws IOException;
  }

  /** Null for the format's own bookkeeping, which users do not see. */
  final @Nullable Attribute value;

  private final Encoder encoder;
  private byte @Nullable [] message;

  StoredAttribute(@Nullable Attribute value, Encoder encoder) {
    this.value = value;
    this.encoder = encoder;
  }

  /** Checks a user's attribute, and chooses its stored form. */
  static StoredAttribute of(Attribute attribute, boolean netCdf) throws IOException {
    String name = attribute.name();
    ValueType type = attribute.type();
    long count = attribute.shape().elementCount();
    if (attribute.shape().rank() > Limits.RANK) {
      throw new UnsupportedFeatureException("it has more than 32 axes");
    }
    if (type.equals(ValueType.of(Primitive.CHAR)) && attribute.shape().rank() <= 1) {
      byte[] text = ((Numbers) attribute.values()).bits().toArray(JAVA_BYTE);
      byte[] message = netCdf ? netCdfText(name, text) : text(name, text);
      return new StoredAttribute(attribute, _ -> message);
    }
    byte[] stored = TypeEncoder.encode(type);
    byte[] space =
        netCdf && count == 0
            ? MessageBodies.nullDataspace()
            : MessageBodies.dataspace(attribute.shape());
    ValueEncoder.detached().encode(type, attribute.values(), count);
    return new StoredAttribute(
        attribute,
        commit ->
            MessageBodies.attribute(
                name, stored, space, commit.values().encode(type, attribute.values(), count)));
  }

  /** Returns the message of one string that ends in a NUL. */
  static byte[] terminatedText(String name, String text) {
    return text(name, Utf8.encode(text + '\0'));
  }

  private static byte[] text(String name, byte[] text) {
    boolean ascii = true;
    for (byte next : text) {
      ascii &= next >= 0;
    }
    int size = Math.max(1, text.length);
    byte[] type = ascii ? TypeEncoder.cString(size) : TypeEncoder.utf8String(size);
    return MessageBodies.attribute(
        name, type, MessageBodies.dataspace(Shape.of()), Arrays.copyOf(text, size));
  }

  private static byte[] netCdfText(String name, byte[] text) {
    byte[] space =
        text.length == 0 ? MessageBodies.nullDataspace() : MessageBodies.dataspace(Shape.of());
    return MessageBodies.attribute(
        name, TypeEncoder.cString(Math.max(1, text.length)), space, text);
  }

  /** Returns a user's attribute under another name. */
  StoredAttribute renamed(String name) {
    Attribute old = requireNonNull(value);
    return new StoredAttribute(
        new Attribute(name, old.type(), old.shape(), old.values()),
        commit -> MessageBodies.renamedAttribute(message(commit, old.name(), 0), name));
  }

  @Override
  public byte[] message(Commit commit, String name, long order) throws IOException {
    if (message == null) {
      message = encoder.encode(commit);
    }
    return message;
  }
}
