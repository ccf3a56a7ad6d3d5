package io.hyperslab.h5.edit;

import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.encode.GlobalHeapWriter;
import io.hyperslab.h5.encode.Output;
import io.hyperslab.h5.encode.ValueEncoder;
import io.hyperslab.h5.journal.Rewrite;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the variable-length parts of elements in the global heap, each rank in pages of its own. */
final class HeapValues {
  private final OpenFile file;
  private final CommitWriter commits;
  private final GlobalHeapWriter heap = new GlobalHeapWriter();

  HeapValues(OpenFile file, CommitWriter commits) {
    this.file = file;
    this.commits = commits;
  }

  /** Makes a rank's elements, the same each time that it is called. */
  interface Encoder {
    byte[] encode(ValueEncoder values) throws IOException;
  }

  /** Hands out consecutive pages; with no output it only measures. */
  private static final class Run implements GlobalHeapWriter.Pages {
    private final @Nullable Output output;
    private final List<Rewrite> links = new ArrayList<>(1);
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

    @Override
    public void link(long address, byte[] bytes) {
      links.add(new Rewrite(0, address, bytes));
    }
  }

  /**
   * Plans to check and store each rank's values, and gives it the elements that point there. If
   * {@code durable}, a collection takes in new values only once they are on disk.
   */
  void store(Encoder encoder, boolean durable, Stages.Receiver<byte[]> elements, Stages stages) {
    stages.gather(
        () -> {
          var measured = new Run(0, null);
          encoder.encode(new ValueEncoder(heap.copy(), measured));
          return ByteBuffer.allocate(Long.BYTES).putLong(measured.next).array();
        },
        sizes -> {
          var output = new Output(file.store(), commits.baseBytes());
          var run = new Run(allocate(sizes), output);
          stages.onEachRank(() -> {
            elements.accept(encoder.encode(new ValueEncoder(heap, run)));
            heap.flush(run);
            output.flush();
            if (durable && !run.links.isEmpty()) {
              file.store().force();
            }
            for (Rewrite link : run.links) {
              output.write(link.address(), link.bytes());
            }
            output.flush();
          });
        });
  }

  /** Gives every rank its pages, and returns this one's. */
  private long allocate(List<byte[]> sizes) {
    long own = 0;
    for (int rank = 0; rank < sizes.size(); rank++) {
      long sizeBytes = ByteBuffer.wrap(sizes.get(rank)).getLong();
      long address = sizeBytes == 0 ? 0 : commits.allocator().pages(sizeBytes);
      own = rank == file.rank() ? address : own;
    }
    return own;
  }
}
