package io.hyperslab.file;

import java.nio.ByteOrder;

/** How values are stored in a file. Their sizes and places are the same in both. */
public enum Representation {
  /** As in this machine's memory. */
  NATIVE,

  /** Big-endian, which is MPI's portable form of every primitive. */
  EXTERNAL32;

  ByteOrder order() {
    return this == NATIVE ? ByteOrder.nativeOrder() : ByteOrder.BIG_ENDIAN;
  }
}
