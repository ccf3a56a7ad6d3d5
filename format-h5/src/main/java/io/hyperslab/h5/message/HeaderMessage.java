package io.hyperslab.h5.message;

import io.hyperslab.h5.disk.Cursor;

/**
 * One message of an object header, not yet decoded.
 *
 * @param creationOrder an attribute's place among its owner's, if the header tracks that; else 0
 */
public record HeaderMessage(int type, int flags, int creationOrder, Cursor body) {
  public static final int NIL = 0x00;
  public static final int DATASPACE = 0x01;
  public static final int LINK_INFO = 0x02;
  public static final int DATATYPE = 0x03;
  public static final int OLD_FILL_VALUE = 0x04;
  public static final int FILL_VALUE = 0x05;
  public static final int LINK = 0x06;
  public static final int EXTERNAL_FILES = 0x07;
  public static final int LAYOUT = 0x08;
  public static final int GROUP_INFO = 0x0a;
  public static final int FILTER_PIPELINE = 0x0b;
  public static final int ATTRIBUTE = 0x0c;
  public static final int SHARED_MESSAGE_TABLE = 0x0f;
  public static final int CONTINUATION = 0x10;
  public static final int SYMBOL_TABLE = 0x11;
  public static final int DRIVER_INFO = 0x14;
  public static final int ATTRIBUTE_INFO = 0x15;
  public static final int LINK_COUNT = 0x16;
  public static final int CACHE_IMAGE = 0x18;

  /** The flag of a body that only says where the real one is. */
  public static final int SHARED_FLAG = 0x02;

  /** Returns a cursor of the caller's own over the body. */
  @Override
  public Cursor body() {
    return body.copy();
  }

  /** Tells whether the body only says where the real one is. */
  public boolean isShared() {
    return (flags & SHARED_FLAG) != 0;
  }

  /** Returns what errors call a message of some type. */
  public static String name(int type) {
    return switch (type) {
      case DATASPACE -> "a dataspace message";
      case LINK_INFO -> "a link info message";
      case DATATYPE -> "a datatype message";
      case OLD_FILL_VALUE, FILL_VALUE -> "a fill value message";
      case LINK -> "a link message";
      case LAYOUT -> "a data layout message";
      case FILTER_PIPELINE -> "a filter pipeline message";
      case ATTRIBUTE -> "an attribute message";
      case CONTINUATION -> "a continuation message";
      case SYMBOL_TABLE -> "a symbol table message";
      case ATTRIBUTE_INFO -> "an attribute info message";
      default -> "a header message";
    };
  }
}
