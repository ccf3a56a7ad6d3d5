package io.hyperslab.array;

import io.hyperslab.CorruptFileException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.internal.arrays.format.StoredChunk;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.request.Staging;
import io.hyperslab.internal.arrays.request.StoredChunks;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * One move of a variable's stored chunks to another file. Every rank lists them all, and so knows
 * each one's size and new place without being told. In each round it carries one run of them.
 */
final class ChunkMove {
  private static final String CALL = "moveChunks";
  private static final long SHARE_BYTES = 8 << 20;
  private static final int SHARE_CHUNKS = 4096;

  private final Session source;
  private final Session target;
  private final Communicator ranks;

  /** For each chunk its position, offset, size and mask; as objects they would crowd the heap. */
  private long[] listed = {};

  private int stride;
  private long totalBytes;
  private int taken;
  private MemorySegment buffer = MemorySegment.NULL;

  ChunkMove(Session source, Session target) {
    this.source = source;
    this.target = target;
    ranks = target.ranks();
  }

  /** Collective. */
  void run(Variable from, Variable to, StoredChunks.Progress progress) throws IOException {
    target.exclusive(() -> {
      var staging = new Staging(target.staged());
      try (Session.Entry _ = source.enter(false)) {
        target.settle(true);
        ChunkSink sink = Agreement.compute(ranks, CALL, () -> prepare(from, to));
        target.noteChange();
        target.reads().forget();
        while (taken < count()) {
          moveRound(sink, staging);
          Agreement.all(ranks, CALL, () -> progress.update(taken, count()));
        }
      } finally {
        staging.release();
      }
    });
  }

  private ChunkSink prepare(Variable from, Variable to) throws IOException {
    target.requireSound();
    target.flushChunks();
    Variable own = target.variable(to.path());
    TileMap tiles = source.container().tiles(source.variable(from.path()));
    if (!StoredChunks.canMove(tiles, target.container().tiles(own))) {
      throw new IllegalArgumentException("%s and %s are not stored alike".formatted(from, to));
    }
    long fileBytes = source.disk().source().sizeBytes();
    LongStream.Builder numbers = LongStream.builder();
    tiles.forEachChunk(chunk -> {
      if (chunk.sizeBytes() <= 0 || chunk.sizeBytes() > fileBytes - chunk.offsetBytes()) {
        throw new CorruptFileException(
            source.disk().path(),
            chunk.offsetBytes(),
            "a chunk of '%s' has %s bytes, in a file that ends at byte %s"
                .formatted(from.path(), chunk.sizeBytes(), fileBytes));
      }
      for (long index : chunk.position().lengths()) {
        numbers.add(index);
      }
      numbers.add(chunk.offsetBytes()).add(chunk.sizeBytes()).add(chunk.skippedFilters());
      totalBytes += chunk.sizeBytes();
    });
    listed = numbers.build().toArray();
    stride = own.rank() + 3;
    target.requireWritable().tilesToWrite(own);
    return target.requireWritable().chunks(own);
  }

  private int count() {
    return listed.length / stride;
  }

  private StoredChunk chunk(int index) {
    long[] position = new long[stride - 3];
    System.arraycopy(listed, index * stride, position, 0, position.length);
    int at = index * stride + position.length;
    return new StoredChunk(Shape.of(position), listed[at], listed[at + 1], (int) listed[at + 2]);
  }

  private void moveRound(ChunkSink sink, Staging staging) throws IOException {
    long shareBytes = Math.min(SHARE_BYTES, Math.ceilDiv(totalBytes, ranks.size()));
    var moved = new ArrayList<StoredChunk>();
    var reads = new ArrayList<StoredChunk>();
    var writes = new ArrayList<StoredChunk>();
    for (int rank = 0; rank < ranks.size(); rank++) {
      long bytes = 0;
      for (int i = 0; i < SHARE_CHUNKS && bytes < shareBytes && taken < count(); i++) {
        StoredChunk old = chunk(taken++);
        long offsetBytes = sink.allocate(old.sizeBytes());
        moved.add(
            new StoredChunk(old.position(), offsetBytes, old.sizeBytes(), old.skippedFilters()));
        bytes += old.sizeBytes();
        if (rank == ranks.rank()) {
          reads.add(old);
          writes.add(moved.getLast());
        }
      }
    }
    Agreement.all(ranks, CALL, () -> read(reads, staging));
    target.disk().storage().writeAll(transfers(writes));
    Agreement.all(ranks, CALL, target.disk().storage()::flushForPeers);
    for (StoredChunk chunk : moved) {
      sink.put(chunk);
    }
  }

  private void read(List<StoredChunk> chunks, Staging staging) throws IOException {
    long sizeBytes = chunks.stream().mapToLong(StoredChunk::sizeBytes).sum();
    if (sizeBytes > buffer.byteSize()) {
      staging.release();
      buffer = staging.allocate(sizeBytes + sizeBytes / 4);
    }
    source.disk().source().read(transfers(chunks));
    source.container().confirmRead();
  }

  /** Lays chunks side by side in the buffer. */
  private List<Transfer> transfers(List<StoredChunk> chunks) {
    var transfers = new ArrayList<Transfer>();
    long atBytes = 0;
    for (StoredChunk chunk : chunks) {
      transfers.add(
          Transfer.of(chunk.offsetBytes(), Slab.of(buffer.asSlice(atBytes, chunk.sizeBytes()))));
      atBytes += chunk.sizeBytes();
    }
    return transfers;
  }
}
