package io.hyperslab.h5.message;

import io.hyperslab.h5.disk.Cursor;
import java.io.IOException;

/**
 * What a dataset's unwritten elements hold.
 *
 * @param written false if the writer never stores the value in allocated space
 * @param value one stored element; with no bytes if the dataset sets none, which means zeros
 */
public record FillValueMessage(boolean written, Cursor value) {
  private static final String NAME = "a fill value";
  private static final int NEVER = 1;
  private static final int HAS_VALUE = 0x20;

  /** Reads the message. */
  public static FillValueMessage read(Cursor in) throws IOException {
    int time;
    boolean hasValue;
    if (in.version(1, 3) < 3) {
      time = in.skip(1).u8();
      hasValue = in.u8() != 0;
    } else {
      int flags = in.u8();
      time = flags >>> 2 & 3;
      hasValue = (flags & HAS_VALUE) != 0;
    }
    // A size of -1 also stands for no value.
    long sizeBytes = hasValue ? Math.max(0, in.unsignedOrAbsent(4)) : 0;
    return new FillValueMessage(time != NEVER, in.slice(sizeBytes, NAME));
  }

  /** Reads the message that files from before HDF5 1.6 have instead. */
  public static FillValueMessage readOld(Cursor in) throws IOException {
    return new FillValueMessage(true, in.slice(in.u32(), NAME));
  }

  /** Returns a cursor of the caller's own over the value. */
  @Override
  public Cursor value() {
    return value.copy();
  }
}
