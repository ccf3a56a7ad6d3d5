package io.hyperslab.h5.message;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import java.io.IOException;

/**
 * The link info and attribute info messages, which differ only in one field's width. They say where
 * links or attributes are kept once there are too many for the header.
 *
 * @param nextOrder the next creation order to give out, if that is tracked
 * @param heapAddress the fractal heap; undefined while the messages are in the header
 * @param nameIndexAddress the B-tree by hash of name
 * @param orderIndexAddress the B-tree by creation order, or undefined
 */
public record InfoMessage(
    boolean tracksOrder,
    boolean indexesOrder,
    long nextOrder,
    long heapAddress,
    long nameIndexAddress,
    long orderIndexAddress) {
  /** Reads a link info message. */
  public static InfoMessage readLinkInfo(Cursor in) throws IOException {
    return read(in, 8);
  }

  /** Reads an attribute info message. */
  public static InfoMessage readAttributeInfo(Cursor in) throws IOException {
    return read(in, 2);
  }

  /** Tells whether the messages are in a fractal heap. */
  public boolean isDense() {
    return heapAddress != Source.UNDEFINED;
  }

  private static InfoMessage read(Cursor in, int orderBytes) throws IOException {
    in.version(0, 0);
    int flags = in.u8();
    boolean tracksOrder = (flags & 1) != 0;
    return new InfoMessage(
        tracksOrder,
        (flags & 2) != 0,
        tracksOrder ? in.bits(orderBytes) : 0,
        in.address(),
        in.address(),
        (flags & 2) == 0 ? Source.UNDEFINED : in.address());
  }
}
