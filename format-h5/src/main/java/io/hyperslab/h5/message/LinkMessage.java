package io.hyperslab.h5.message;

import io.hyperslab.CorruptFileException;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import java.io.IOException;

/**
 * One name in a group.
 *
 * @param creationOrder the link's place among its group's, if the group tracks that; else 0
 * @param address a hard link's object header; else undefined
 * @param target a soft link's path, an external link's "file:path", or a description
 * @param file an external link's file, whose name may hold a colon too; else empty
 */
public record LinkMessage(
    String name, long creationOrder, Kind kind, long address, String target, String file) {
  /** What a link leads to. */
  public enum Kind {
    HARD,
    SOFT,
    EXTERNAL,
    USER_DEFINED
  }

  private static final int HAS_ORDER = 0x04;
  private static final int HAS_TYPE = 0x08;
  private static final int HAS_CHARACTER_SET = 0x10;
  private static final int EXTERNAL_TYPE = 64;

  /** Describes a link that stays within the file. */
  public LinkMessage(String name, long creationOrder, Kind kind, long address, String target) {
    this(name, creationOrder, kind, address, target, "");
  }

  /** Returns an external link's path in its file. */
  public String externalPath() {
    return target.substring(file.length() + 1);
  }

  /** Reads the message. */
  public static LinkMessage read(Cursor in) throws IOException {
    in.version(1, 1);
    int flags = in.u8();
    int type = (flags & HAS_TYPE) == 0 ? 0 : in.u8();
    long order = (flags & HAS_ORDER) == 0 ? 0 : in.bits(8);
    in.skip((flags & HAS_CHARACTER_SET) == 0 ? 0 : 1);
    String name = checkedName(in.text(in.unsigned(1 << (flags & 3))), in);
    if (type == 0) {
      return new LinkMessage(name, order, Kind.HARD, in.address(), "");
    }
    Cursor value = in.slice(in.u16(), "a link's target");
    if (type == 1) {
      return new LinkMessage(
          name, order, Kind.SOFT, Source.UNDEFINED, value.text(value.remaining()));
    }
    if (type == EXTERNAL_TYPE) {
      String file = value.skip(1).terminatedText(1);
      String target = file + ":" + value.text(value.remaining());
      return new LinkMessage(name, order, Kind.EXTERNAL, Source.UNDEFINED, target, file);
    }
    return new LinkMessage(
        name, order, Kind.USER_DEFINED, Source.UNDEFINED, "a user-defined link of type " + type);
  }

  /** Returns a link's name, which must be one step of a path. */
  public static String checkedName(String name, Cursor in) throws CorruptFileException {
    in.require(
        !name.isEmpty() && !name.equals(".") && name.indexOf('/') < 0,
        "has a name that is empty, is '.' or holds a slash");
    return name;
  }
}
