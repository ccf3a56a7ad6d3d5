package io.hyperslab.h5.edit;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Objects.requireNonNull;

import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.data.Boxes;
import io.hyperslab.h5.data.Layouts;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.filter.ChunkBuffer;
import io.hyperslab.h5.index.ChunkWalk;
import io.hyperslab.internal.arrays.format.Access;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/**
 * Writes to filtered datasets. In each round the ranks send their parts of shared chunks to the
 * chunks' owners, which assemble, filter and store them. A lone rank filters on several threads,
 * and holds back partly written chunks, so that writing row by row filters each chunk once.
 */
final class FilteredWrites {
  private static final long ROUND_BYTES = Math.min(4 << 20, Limits.HEAP_BYTES / 4);
  private static final long HELD_BYTES = Math.min(256 << 20, Limits.HEAP_BYTES / 2);

  private final Communicator ranks;
  private final ChunkStore store;
  private final SequencedMap<Place, ChunkBuffer> held = new LinkedHashMap<>();
  private long heldBytes;

  FilteredWrites(Communicator ranks, ChunkStore store) {
    this.ranks = ranks;
    this.store = store;
  }

  /** Carries out every rank's shares; {@code accesses} are this rank's. Collective. */
  synchronized void write(List<Share> shares, List<Access> accesses) throws IOException {
    var plan = new ChunkPlan(shares, ranks.size());
    var spare = new ArrayDeque<ChunkBuffer>();
    long roundBytes =
        ranks.size() > 1
            ? 4 << 20
            : Math.min(HELD_BYTES, ROUND_BYTES * Runtime.getRuntime().availableProcessors());
    while (!plan.isDone()) {
      List<List<ChunkPlan.Job>> round = plan.nextRound(roundBytes);
      List<ByteBuffer> received = exchange(round, accesses);
      var ready = new LinkedHashMap<Place, ChunkBuffer>();
      Agreement.all(
          ranks,
          "write",
          () -> {
            for (ChunkPlan.Job job : round.get(ranks.rank())) {
              assemble(job, accesses, received, spare, ready);
            }
            encode(ready);
          });
      store.save(
          ranks.size() == 1
              ? List.copyOf(ready.keySet())
              : round.stream().flatMap(List::stream).map(ChunkPlan.Job::place).toList(),
          ready.values());
      ready.values().stream().limit(round.get(ranks.rank()).size()).forEach(spare::add);
      release(HELD_BYTES);
    }
  }

  /** Stores the chunks that were held back. */
  synchronized void flush() throws IOException {
    release(0);
  }

  /** Stores the oldest chunks, until those held back take at most {@code keptBytes} or are one. */
  private void release(long keptBytes) throws IOException {
    while (heldBytes > keptBytes && (keptBytes == 0 || held.size() > 1)) {
      var ready = new LinkedHashMap<Place, ChunkBuffer>();
      for (long stop = Math.max(keptBytes, heldBytes - ROUND_BYTES); heldBytes > stop; ) {
        Map.Entry<Place, ChunkBuffer> oldest = requireNonNull(held.pollFirstEntry());
        heldBytes -= oldest.getKey().dataset().tileBytes();
        ready.put(oldest.getKey(), oldest.getValue());
      }
      encode(ready);
      store.save(List.copyOf(ready.keySet()), ready.values());
    }
  }

  private void encode(Map<Place, ChunkBuffer> chunks) {
    var entries = List.copyOf(chunks.entrySet());
    (ranks.size() == 1 ? entries.parallelStream() : entries.stream())
        .forEach(chunk -> chunk.getKey().dataset().pipeline.encode(chunk.getValue()));
  }

  /** Returns, from each rank, its parts of this rank's chunks, packed end to end. */
  private List<ByteBuffer> exchange(List<List<ChunkPlan.Job>> round, List<Access> accesses)
      throws IOException {
    var outgoing = new ArrayList<Slab>();
    long[] incomingBytes = new long[ranks.size()];
    boolean anyTravels = false;
    for (int owner = 0; owner < round.size(); owner++) {
      for (ChunkPlan.Job job : round.get(owner)) {
        for (ChunkPlan.Part part : job.parts()) {
          boolean travels = part.share().rank() != owner;
          anyTravels |= travels;
          incomingBytes[part.share().rank()] +=
              travels && owner == ranks.rank() ? part.sizeBytes() : 0;
        }
      }
    }
    var received = new ArrayList<ByteBuffer>();
    if (anyTravels) {
      Agreement.all(
          ranks,
          "write",
          () -> {
            for (int other = 0; other < round.size(); other++) {
              outgoing.add(mine(other == ranks.rank() ? List.of() : round.get(other), accesses));
              received.add(ByteBuffer.allocate(Math.toIntExact(incomingBytes[other])));
            }
          });
      ranks.allToAll(outgoing, received.stream().map(Slab::of).toList());
    }
    return received;
  }

  private Slab mine(List<ChunkPlan.Job> jobs, List<Access> accesses) {
    var slabs = new ArrayList<Slab>();
    for (ChunkPlan.Job job : jobs) {
      for (ChunkPlan.Part part : job.parts()) {
        if (part.share().rank() == ranks.rank()) {
          slabs.add(source(part, accesses));
        }
      }
    }
    return Slab.concat(slabs.toArray(Slab[]::new));
  }

  /** Returns one of this rank's parts. Scattered memory is packed, a row at a time. */
  private static Slab source(ChunkPlan.Part part, List<Access> accesses) {
    Slab memory = accesses.get(part.share().index()).memory();
    Shape whole = part.share().region().shape();
    Region box = part.inRegion();
    long elementBytes = memory.sizeBytes() / whole.elementCount();
    MemorySegment segment = memory.contiguous().orElse(null);
    if (segment != null) {
      return new Layouts(Datatype.contiguous(elementBytes, Primitive.BYTE), whole)
          .over(segment, box);
    }
    var packed = MemorySegment.ofArray(new byte[(int) part.sizeBytes()]);
    long rowLength = box.count(box.rank() - 1);
    long atBytes = 0;
    for (var rows = new ChunkWalk(box.shape().whole(), Boxes.stretch(box.shape(), rowLength));
        rows.next(); ) {
      long first = Boxes.firstIndex(Boxes.part(box, rows.inRegion()), whole);
      memory.pack(
          first * elementBytes, packed, atBytes, rowLength * elementBytes, ByteOrder.nativeOrder());
      atBytes += rowLength * elementBytes;
    }
    return Slab.of(packed);
  }

  private void assemble(
      ChunkPlan.Job job,
      List<Access> accesses,
      List<ByteBuffer> received,
      Deque<ChunkBuffer> spare,
      Map<Place, ChunkBuffer> ready)
      throws IOException {
    Place place = job.place();
    DatasetNode dataset = place.dataset();
    boolean replaced =
        job.parts().stream().anyMatch(part -> place.isFilledBy(part.inChunk().elementCount()));
    ChunkBuffer chunk = held.get(place);
    if (chunk == null) {
      chunk = spare.isEmpty() ? new ChunkBuffer() : spare.pop();
      store.load(place, replaced, chunk);
    }
    var layouts = new Layouts(dataset.element(), dataset.tile());
    for (ChunkPlan.Part part : job.parts()) {
      int rank = part.share().rank();
      Slab source = rank == ranks.rank() ? source(part, accesses) : take(received.get(rank), part);
      Slab.copy(
          source,
          ByteOrder.nativeOrder(),
          layouts.over(chunk.segment(), part.inChunk()),
          LITTLE_ENDIAN);
    }
    heldBytes -= held.remove(place) == null ? 0 : dataset.tileBytes();
    if (replaced || ranks.size() > 1) {
      ready.put(place, chunk);
    } else {
      held.put(place, chunk);
      heldBytes += dataset.tileBytes();
    }
  }

  private static Slab take(ByteBuffer received, ChunkPlan.Part part) {
    ByteBuffer bytes = received.slice(received.position(), (int) part.sizeBytes());
    received.position(received.position() + bytes.remaining());
    return Slab.of(bytes);
  }
}
