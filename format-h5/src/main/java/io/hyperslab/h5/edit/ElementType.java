package io.hyperslab.h5.edit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.h5.encode.ValueEncoder;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.value.Pointers;
import io.hyperslab.h5.value.ValueTypes;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The type of a dataset or attribute, as it is stored. Any thread may call. */
final class ElementType {
  private static final int CONSTANT = 1;

  /** The named type that is shared, or null. */
  final @Nullable TypeNode named;

  final int sizeBytes;

  private final Source source;
  private final byte[] message;

  /** Set if elements are little-endian numbers of this primitive, which need no parsed type. */
  private final @Nullable Primitive plain;

  private volatile @Nullable DatatypeMessage parsed;

  private ElementType(
      Source source,
      byte[] message,
      int sizeBytes,
      @Nullable Primitive plain,
      @Nullable TypeNode named) {
    this.source = source;
    this.message = message;
    this.sizeBytes = sizeBytes;
    this.plain = plain;
    this.named = named;
  }

  /** Returns the type of a stored dataset, whose message is never written again. */
  static ElementType kept(Model model, DatatypeMessage stored) {
    var type = new ElementType(model.source, new byte[0], stored.sizeBytes(), null, null);
    type.parsed = stored;
    return type;
  }

  /** Returns the type that a message describes, which may be that of a named type. */
  static ElementType of(Model model, byte[] message, @Nullable TypeNode named) throws IOException {
    DatatypeMessage stored = parse(model.source, message);
    var type = new ElementType(model.source, message, stored.sizeBytes(), null, named);
    type.parsed = stored;
    return type;
  }

  /** Returns the stored form of a type. A named type in the form is the caller's to find. */
  static ElementType of(Model model, ValueType type, @Nullable StoredForm form) throws IOException {
    if (form != null && form.datatypeMessage().isPresent()) {
      try {
        return of(model, form.datatypeMessage().get().bits().toArray(JAVA_BYTE), null)
            .describing(type);
      } catch (CorruptFileException e) {
        throw new UnsupportedFeatureException("its form holds no valid datatype message", e);
      }
    }
    byte[] message = form == null ? TypeEncoder.encode(type) : TypeEncoder.encode(type, form);
    Primitive plain =
        form == null && type instanceof ValueType.Atomic(Primitive stored) ? stored : null;
    return new ElementType(model.source, message, (int) TypeEncoder.sizeBytes(type), plain, null);
  }

  private static DatatypeMessage parse(Source source, byte[] message) throws IOException {
    return DatatypeMessage.read(new Cursor(source, message, 0, "a datatype message"));
  }

  /** Returns this type, which must hold the values of another. */
  ElementType describing(ValueType wanted) throws IOException {
    ValueType shown = ValueTypes.of(parsed());
    if (!shown.equals(wanted)
        && !shown.equals(ValueTypes.of(parse(source, TypeEncoder.encode(wanted))))) {
      throw new UnsupportedFeatureException(
          "it has the type %s, but its form stores %s".formatted(wanted, shown));
    }
    return this;
  }

  DatatypeMessage parsed() throws IOException {
    DatatypeMessage known = parsed;
    if (known == null) {
      known = parse(source, message);
      parsed = known;
    }
    return known;
  }

  /** Tells whether elements hold addresses, and so are known only when they are stored. */
  boolean points() throws IOException {
    return plain == null && Pointers.any(parsed());
  }

  /** Returns elements that hold no address. */
  byte[] encode(Values values, long count) throws IOException {
    return plain != null
        ? ValueEncoder.numbers(plain, values, count)
        : ValueEncoder.detached().encode(parsed(), values, count);
  }

  /** Returns the whole description, also of a named type. */
  byte[] message() {
    return message;
  }

  /** Returns what a dataset or attribute holds: the description, or else where it is. */
  byte[] held(Commit commit) {
    return named == null ? message : MessageBodies.sharedType(named.address(commit));
  }

  /** Returns {@link #held} as the message of an object header. */
  HeaderWriter.Entry entry(Commit commit) {
    int flags = CONSTANT | (named == null ? 0 : HeaderMessage.SHARED_FLAG);
    return new HeaderWriter.Entry(HeaderMessage.DATATYPE, flags, 0, held(commit));
  }

  /** Counts another user of a named type, which must be prepared. HDF5 frees it with its last. */
  void use() {
    if (named != null) {
      named.header().link();
      named.model.touch(named);
    }
  }
}
