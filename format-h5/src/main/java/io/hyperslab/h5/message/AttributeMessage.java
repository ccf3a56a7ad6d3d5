package io.hyperslab.h5.message;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import java.io.IOException;

/**
 * An attribute, with its elements as stored.
 *
 * <pre>
 * attribute = version flags nameSize:2 typeSize:2 spaceSize:2 [characterSet] name type space data
 * </pre>
 *
 * @param typeMessage what {@code type} was read from
 * @param namedType the address of the named type that it shares, or else the undefined one
 */
public record AttributeMessage(
    String name,
    DatatypeMessage type,
    DataspaceMessage space,
    Cursor data,
    Cursor typeMessage,
    long namedType) {
  /** Reads the message. */
  public static AttributeMessage read(Cursor in, SharedMessages shared) throws IOException {
    int version = in.version(1, 3);
    int flags = in.u8() & (version == 1 ? 0 : 3);
    int alignment = version == 1 ? 8 : 1;
    long nameBytes = Cursor.align(in.u16(), alignment);
    long typeBytes = Cursor.align(in.u16(), alignment);
    long spaceBytes = Cursor.align(in.u16(), alignment);
    String name = in.skip(version == 3 ? 1 : 0).text(nameBytes);
    in.require(!name.isEmpty(), "has no name");
    Cursor typeIn = in.slice(typeBytes, HeaderMessage.name(HeaderMessage.DATATYPE));
    Cursor spaceIn = in.slice(spaceBytes, HeaderMessage.name(HeaderMessage.DATASPACE));
    long named = (flags & 1) == 0 ? Source.UNDEFINED : shared.headerOf(typeIn.copy());
    Cursor typeMessage = (flags & 1) == 0 ? typeIn : shared.follow(HeaderMessage.DATATYPE, typeIn);
    var type = DatatypeMessage.read(typeMessage.copy());
    var space =
        DataspaceMessage.read(
            (flags & 2) == 0 ? spaceIn : shared.follow(HeaderMessage.DATASPACE, spaceIn));
    long count = space.shape().elementCount();
    if (count > in.remaining() / type.sizeBytes()) {
      throw in.corrupt("is too short for the %s elements of '%s'".formatted(count, name));
    }
    Cursor data = in.slice(count * type.sizeBytes(), "an attribute's value");
    return new AttributeMessage(name, type, space, data, typeMessage, named);
  }

  /** Reads only the name from the message. */
  public static String readName(Cursor in) throws IOException {
    int version = in.version(1, 3);
    int nameBytes = in.skip(1).u16();
    return in.skip(version == 3 ? 5 : 4).text(nameBytes);
  }

  /** Returns a cursor of the caller's own over the elements. */
  @Override
  public Cursor data() {
    return data.copy();
  }
}
