package io.hyperslab.h5.data;

import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.index.ChunkWalk;
import io.hyperslab.h5.value.Column;
import io.hyperslab.h5.value.Unpacking;
import io.hyperslab.h5.value.Verbatim;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * A read that cannot go straight to the caller's memory, because the elements need converting or
 * the memory's layout cannot be cut by chunk. It goes tile by tile through a buffer of bounded
 * size. A tile of a filtered dataset is whole chunks, so that none is decoded twice.
 */
final class StagedRead {
  private final ArrayReads reads;
  private final StoredArray array;
  private final Region region;
  private final Slab memory;
  private final Unpacking unpacking;
  private final boolean converts;
  private final Layouts wanted;
  private byte[] stored = new byte[0];
  private byte[] packed = stored;
  private long doneBytes;

  StagedRead(ArrayReads reads, ArrayReads.Read read) {
    this.reads = reads;
    array = read.array();
    region = read.region();
    memory = read.memory();
    unpacking = Unpacking.of(array.type());
    Verbatim verbatim = Verbatim.of(array.type());
    converts = verbatim == null || verbatim.swaps();
    wanted = new Layouts(Verbatim.bytes(unpacking.sizeBytes()).layout(), region.shape());
  }

  void run() throws IOException {
    long limit = reads.tuning().stageBytes() / elementBytes();
    ChunkWalk walk;
    if (array.store() instanceof Store.Chunked chunked && array.isFiltered()) {
      Shape chunk = chunked.chunk();
      walk = new ChunkWalk(region, Boxes.ofChunks(region, chunk, limit / chunk.elementCount()));
    } else {
      walk = new ChunkWalk(region.shape().whole(), Boxes.stretch(region.shape(), limit));
    }
    while (walk.next()) {
      read(walk.inRegion());
    }
  }

  private void read(Region box) throws IOException {
    long count = box.elementCount();
    if (count > Limits.HEAP_BYTES / (converts ? 2 : 1) / elementBytes()) {
      throw Limits.tooLarge(
          array.source().file().path() + ": converting " + array.label(),
          2 * count * elementBytes());
    }
    stored = withRoom(stored, count * array.type().sizeBytes());
    reads.readStored(array, Boxes.part(region, box), stored);
    packed = converts ? withRoom(packed, count * unpacking.sizeBytes()) : stored;
    if (converts) {
      Column from = Column.dense(stored, array.type().sizeBytes());
      unpacking.loop().run(from, Column.dense(packed, unpacking.sizeBytes()), (int) count);
    }
    MemorySegment source = MemorySegment.ofArray(packed);
    long startBytes = wanted.offsetBytes(box);
    doneBytes = 0;
    wanted
        .of(box)
        .forEachRun(
            1,
            0,
            count * unpacking.sizeBytes(),
            (offsetBytes, lengthBytes) -> {
              memory.unpack(
                  startBytes + offsetBytes,
                  source,
                  doneBytes,
                  lengthBytes,
                  ByteOrder.nativeOrder());
              doneBytes += lengthBytes;
            });
  }

  private long elementBytes() {
    return Math.max(array.type().sizeBytes(), unpacking.sizeBytes());
  }

  private static byte[] withRoom(byte[] buffer, long sizeBytes) {
    return buffer.length < sizeBytes ? new byte[(int) sizeBytes] : buffer;
  }
}
