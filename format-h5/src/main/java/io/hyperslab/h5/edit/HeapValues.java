package io.hyperslab.h5.edit;

import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.encode.Allocator;
import io.hyperslab.h5.encode.GlobalHeapWriter;
import io.hyperslab.h5.encode.Output;
import io.hyperslab.h5.encode.ValueEncoder;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Puts the variable-length parts of elements in the global heap, each rank in pages of its own. */
final class HeapValues {
  private final OpenFile file;
  private final Allocator allocator;
  private final GlobalHeapWriter heap = new GlobalHeapWriter();

  HeapValues(OpenFile file, Allocator allocator) {
    this.file = file;
    this.allocator = allocator;
  }

  /** Hands out consecutive pages; with no output it only measures. */
  private static final class Run implements GlobalHeapWriter.Pages {
    private final @Nullable Output output;
    private long next;

    Run(long start, @Nullable Output output) {
      this.next = start;
      this.output = output;
    }

    @Override
    public long allocatePages(long sizeBytes) {
      next += sizeBytes;
      return next - sizeBytes;
    }

    @Override
    public void write(long address, byte[] bytes) throws IOException {
      if (output != null) {
        output.write(address, bytes);
      }
    }
  }

  /** Checks this rank's values, and returns the bytes of new pages that they need. Collective. */
  long measure(ValueType type, Values values, long count) throws IOException {
    var run = new Run(0, null);
    Agreement.all(
        file.ranks(),
        "writeValues",
        () -> new ValueEncoder(heap.copy(), run).encode(type, values, count));
    return run.next;
  }

  /**
   * Stores values that were just measured, and returns the elements that point there. Collective.
   */
  byte[] store(ValueType type, Values values, long count, long measuredBytes) throws IOException {
    Communicator ranks = file.ranks();
    long start = 0;
    int rank = 0;
    for (byte[] theirs :
        ranks.allGather(ByteBuffer.allocate(Long.BYTES).putLong(measuredBytes).array())) {
      long sizeBytes = ByteBuffer.wrap(theirs).getLong();
      long address = sizeBytes == 0 ? 0 : allocator.pages(sizeBytes);
      start = rank++ == ranks.rank() ? address : start;
    }
    var output = new Output(file.storage(), 0);
    var run = new Run(start, output);
    return Agreement.compute(
        ranks,
        "writeValues",
        () -> {
          byte[] elements = new ValueEncoder(heap, run).encode(type, values, count);
          heap.flush(run);
          output.flush();
          file.storage().flushForPeers();
          return elements;
        });
  }
}
