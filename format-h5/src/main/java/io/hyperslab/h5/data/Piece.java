package io.hyperslab.h5.data;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** The part of a read that one chunk, or one stretch of an unchunked dataset, serves. */
sealed interface Piece {
  /** Returns the memory that the piece fills. */
  Slab target();

  /** Bytes that go from the file to the caller as they are. */
  record Direct(Transfer transfer) implements Piece {
    @Override
    public Slab target() {
      return transfer.memory();
    }
  }

  /** Elements that are in memory already: compact data, or the fill value over and over. */
  record Known(Slab source, ByteOrder order, Slab target) implements Piece {
    void deliver() {
      Slab.copy(source, order, target, ByteOrder.nativeOrder());
    }
  }

  /**
   * Part of a filtered chunk.
   *
   * @param layout the part's place in the decoded chunk, from {@code offsetBytes} on
   * @param isWhole whether the read takes all that the chunk holds of the dataset
   */
  record Encoded(
      Source source,
      Pipeline pipeline,
      Pipeline.Stored stored,
      Datatype layout,
      long offsetBytes,
      ByteOrder order,
      Slab target,
      boolean isWhole)
      implements Piece {

    void deliver(byte[] decoded) {
      Slab part = layout.over(MemorySegment.ofArray(decoded), offsetBytes, 1);
      Slab.copy(part, order, target, ByteOrder.nativeOrder());
    }
  }
}
