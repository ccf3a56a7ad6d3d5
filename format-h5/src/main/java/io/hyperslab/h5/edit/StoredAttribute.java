package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.NamedMessage;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An attribute: a stored one, which stays as bytes, or a new one. */
final class StoredAttribute implements Table.Content {
  private static final long[] NO_OBJECTS = {};

  /** Makes a message that holds addresses, which are known only in a commit. */
  interface Encoder {
    byte[] encode(Commit commit) throws IOException;
  }

  /** Whether it is the format's own bookkeeping, which users do not see. */
  final boolean isHidden;

  private @Nullable NamedMessage stored;
  private @Nullable Encoder encoder;
  private byte @Nullable [] message;
  private long[] heapObjects = NO_OBJECTS;
  private volatile @Nullable Attribute value;

  private StoredAttribute(boolean isHidden) {
    this.isHidden = isHidden;
  }

  static StoredAttribute kept(NamedMessage stored, boolean isHidden) {
    var attribute = new StoredAttribute(isHidden);
    attribute.stored = stored;
    return attribute;
  }

  static StoredAttribute hidden(Encoder encoder) {
    var attribute = new StoredAttribute(true);
    attribute.encoder = encoder;
    return attribute;
  }

  static StoredAttribute hidden(byte[] message) {
    var attribute = new StoredAttribute(true);
    attribute.message = message;
    return attribute;
  }

  /** Returns bookkeeping that is one string, which ends in a NUL. */
  static StoredAttribute label(String name, String text) {
    byte[] bytes = Utf8.encode(text);
    return hidden(text(name, Arrays.copyOf(bytes, bytes.length + 1)));
  }

  /** Returns a user's attribute that has this message. */
  static StoredAttribute of(Attribute attribute, byte[] message) {
    var result = new StoredAttribute(false);
    result.value = attribute;
    result.message = message;
    return result;
  }

  /** Returns a user's attribute whose message holds addresses. */
  static StoredAttribute of(PointingAttribute pointing) {
    var result = new StoredAttribute(false);
    result.value = pointing.attribute();
    result.encoder = pointing;
    return result;
  }

  /** Notes that the attribute has become part of the file. */
  void use() {
    if (encoder instanceof PointingAttribute pointing) {
      pointing.type().use();
    }
  }

  /** Returns the message of text in a string of fixed size. */
  static byte[] text(String name, byte[] text) {
    boolean ascii = true;
    boolean goesOnAfterNul = false;
    for (int i = 0; i < text.length; i++) {
      ascii &= text[i] >= 0;
      goesOnAfterNul |= i > 0 && text[i - 1] == 0 && text[i] != 0;
    }
    int size = Math.max(1, text.length);
    // A C string would end at its first NUL.
    byte[] type =
        goesOnAfterNul
            ? TypeEncoder.paddedString(size)
            : ascii ? TypeEncoder.cString(size) : TypeEncoder.utf8String(size);
    return MessageBodies.attribute(
        name, type, MessageBodies.dataspace(Shape.of()), Arrays.copyOf(text, size));
  }

  /** Returns what users see. */
  Attribute value(ObjectNode owner) throws IOException {
    Attribute known = value;
    if (known == null) {
      Cursor body = requireNonNull(stored).body();
      known = owner.model.base().attribute(requireNonNull(owner.stored), body);
      value = known;
    }
    return known;
  }

  /** Returns a user's attribute under another name. A stored one keeps its type's bytes. */
  StoredAttribute renamed(ObjectNode owner, String name) throws IOException {
    if (stored == null) {
      Attribute old = value(owner);
      var renamed = new Attribute(name, old.type(), old.shape(), old.values());
      return encoder instanceof PointingAttribute pointing
          ? of(pointing.as(renamed))
          : of(renamed, MessageBodies.renamedAttribute(requireNonNull(message), name));
    }
    if (stored.pointer() != null) {
      throw owner.model.refusal(
          owner.path() + ":" + stored.name(),
          "other objects share the attribute's message; define it under the new name instead");
    }
    Cursor old = stored.body();
    byte[] bytes = MessageBodies.renamedAttribute(stored.held(), name);
    var body =
        new Cursor(old.source(), bytes, old.here(), HeaderMessage.name(HeaderMessage.ATTRIBUTE));
    return kept(new NamedMessage(name, stored.order(), 0, body, null), false);
  }

  @Override
  public boolean grows() {
    return encoder instanceof ReferenceList;
  }

  @Override
  public byte[] message(Commit commit, String name, long order) throws IOException {
    if (message == null) {
      message = stored == null ? requireNonNull(encoder).encode(commit) : stored.held();
      heapObjects = commit.takeHeapObjects();
    }
    return message;
  }

  @Override
  public boolean holdsSpace() {
    return heapObjects.length > 0;
  }

  @Override
  public void release(Commit commit) {
    if (holdsSpace()) {
      commit.freeHeapObjects(heapObjects);
      heapObjects = NO_OBJECTS;
      message = null;
    }
  }
}
