package io.hyperslab.h5.data;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.value.References;
import io.hyperslab.h5.value.ValueDecoder;
import io.hyperslab.h5.value.Verbatim;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads regions of one open file's datasets, touching only the chunks that they need. Any thread
 * may call, except that collective reads come from one thread of each rank.
 */
public final class ArrayReads {
  /**
   * A collective read hands storage at most this many pieces together, and reads the rest alone.
   */
  private static final int MOST_COLLECTIVE_PIECES = 1 << 14;

  /** Stands for every other thread, to ask whether memory is confined; it is never started. */
  private static final Thread STRANGER = Thread.ofVirtual().unstarted(() -> {});

  private final OpenFile file;
  private final ReadTuning tuning;
  private volatile DecodedChunks chunks;

  /**
   * One region, which may pass the dataset's extent.
   *
   * @param memory takes the region's elements in row-major order, each as its {@link
   *     io.hyperslab.schema.ValueType#datatype} packs it
   */
  public record Read(StoredArray array, Region region, Slab memory) {}

  private record Copy(StoredArray array, Verbatim element, Region region, Slab memory) {}

  /** Reads as the file's hints say. */
  public ArrayReads(OpenFile file) {
    this(file, ReadTuning.of(file));
  }

  /** Reads with the given sizes. */
  public ArrayReads(OpenFile file, ReadTuning tuning) {
    this.file = file;
    this.tuning = tuning;
    chunks = new DecodedChunks(tuning.cacheBytes());
  }

  /** Returns the sizes in effect. */
  public ReadTuning tuning() {
    return tuning;
  }

  /** Drops the decoded chunks, since their bytes in the file may have changed. */
  public void forget() {
    chunks = new DecodedChunks(tuning.cacheBytes());
  }

  /** Reads regions, together with every other rank if {@code collective}. */
  public void read(List<Read> reads, boolean collective) throws IOException {
    read(() -> reads, collective);
  }

  /** As {@link #read(List, boolean)}, where finding the datasets can fail on some ranks. */
  public void read(Agreement.Task<List<Read>> reads, boolean collective) throws IOException {
    if (!collective || file.ranks().size() == 1) {
      read(reads.call(), file.storage()::read, tuning.turnBytes());
      return;
    }
    var together = new ArrayList<Transfer>();
    Crew.Reader collector =
        transfers -> {
          synchronized (together) {
            if (together.size() < MOST_COLLECTIVE_PIECES) {
              together.addAll(transfers);
              return;
            }
          }
          file.storage().read(transfers);
        };
    Agreement.all(file.ranks(), "read", () -> read(reads.call(), collector, Long.MAX_VALUE));
    file.storage().readAll(together);
  }

  private void read(List<Read> reads, Crew.Reader reader, long turnBytes) throws IOException {
    var copies = new ArrayList<Copy>(reads.size());
    for (Read read : reads) {
      Verbatim element = Verbatim.of(read.array().type());
      if (element != null
          && (read.memory().contiguous().isPresent()
              || Pieces.suitsAnyMemory(read.array(), read.region()))) {
        copies.add(new Copy(read.array(), element, read.region(), read.memory()));
      } else {
        new StagedRead(this, read).run();
      }
    }
    copy(copies, reader, turnBytes);
  }

  /** Reads a region of any type onto the heap. Independent. */
  public Values values(StoredArray array, Region region, References references) throws IOException {
    byte[] stored = stored(array, region);
    try {
      return new ValueDecoder(array.source(), references)
          .decode(array.type(), stored, (int) region.elementCount());
    } catch (UnsupportedFeatureException e) {
      throw new UnsupportedFeatureException(e.getMessage() + ", in " + array.label(), e);
    }
  }

  /** Returns a region's elements as the file stores them. Independent. */
  public byte[] stored(StoredArray array, Region region) throws IOException {
    long count = region.elementCount();
    int elementBytes = array.type().sizeBytes();
    if (count > Limits.HEAP_BYTES / elementBytes) {
      long sizeBytes = Math.min(count, Long.MAX_VALUE / elementBytes) * elementBytes;
      throw Limits.tooLarge(
          file.path() + ": reading " + region + " of " + array.label(), sizeBytes);
    }
    byte[] stored = new byte[(int) count * elementBytes];
    readStored(array, region, stored);
    return stored;
  }

  /** Fills the start of an array with a region's elements, as the file stores them. */
  void readStored(StoredArray array, Region region, byte[] target) throws IOException {
    var element = Verbatim.bytes(array.type().sizeBytes());
    Slab memory = Slab.of(target).slice(0, region.elementCount() * element.sizeBytes());
    if (!region.isEmpty()) {
      copy(
          List.of(new Copy(array, element, region, memory)),
          file.storage()::read,
          tuning.turnBytes());
    }
  }

  private void copy(List<Copy> copies, Crew.Reader reader, long turnBytes) throws IOException {
    var reads = new ArrayList<Pieces>(copies.size());
    boolean isShared = true;
    for (Copy copy : copies) {
      reads.add(new Pieces(copy.array(), copy.element(), copy.region(), copy.memory(), turnBytes));
      isShared &= copy.memory().isAccessibleBy(STRANGER);
    }
    new Crew(reader, chunks, reads, turnBytes, isShared)
        .run(threads(copies, turnBytes, isShared) - 1);
  }

  /** Returns how many threads the work can keep busy, and the heap has room for. */
  private int threads(List<Copy> copies, long turnBytes, boolean isShared) {
    double turns = 0;
    long largestChunkBytes = 1;
    for (Copy copy : copies) {
      if (copy.array().store() instanceof Store.Chunked chunked && copy.array().isFiltered()) {
        long chunkBytes = chunked.chunk().elementCount() * copy.element().sizeBytes();
        largestChunkBytes = Math.max(largestChunkBytes, chunkBytes);
        turns +=
            Boxes.chunksSpanned(copy.region(), chunked.chunk()).elementCount()
                * Math.min(1, (double) chunkBytes / tuning.sharedDecodingBytes());
      } else if (isShared) {
        turns += (double) copy.memory().sizeBytes() / turnBytes;
      }
    }
    // Each thread holds two arrays for the chunk that it decodes, and two that await delivery.
    long room = Limits.HEAP_BYTES / 4 / largestChunkBytes;
    return Math.clamp(Math.min((long) turns, room), 1, tuning.threads());
  }
}
