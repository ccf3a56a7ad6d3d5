package io.hyperslab.internal.arrays.request;

import static java.util.Objects.requireNonNull;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.format.StoredChunk;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.internal.storage.TransferPacket;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One collective write of several ranks to filtered variables. The ranks list the chunks that they
 * touch, and each chunk goes to the least busy of its writers, so that most data does not travel.
 * Round by round the others send it their parts, and it assembles, filters and stores the chunk. A
 * rank that fails keeps to the protocol until the next vote.
 */
public final class SharedChunkWrites {
  private static final long ROUND_BYTES = 4 << 20;
  private static final int PACKET_BYTES = 256 << 10;
  private static final int TAG = 0;
  private static final int MORE = 1;

  private final Communicator ranks;
  private final Vote vote;
  private final Storage storage;
  private final Container container;
  private final Map<Variable, FilteredVariable> variables = new HashMap<>();
  private final Reads reads;
  private final ChunkEncoder encoder;
  private @Nullable TransferPacket packet;
  private @Nullable Exception failure;
  private long largestBytes;

  /** Prepares one write. */
  public SharedChunkWrites(
      Communicator ranks, Vote vote, Storage storage, Container container, Reads reads) {
    this.reads = reads;
    this.ranks = ranks;
    this.vote = vote;
    this.storage = storage;
    this.container = container;
    encoder = new ChunkEncoder(container.readLimits().threads());
  }

  /** Writes this rank's placed requests, which may be none. Collective. */
  public void write(List<ArrayRequest> requests, Staging.Meter meter, int ranksOnHost)
      throws IOException {
    int threads = container.readLimits().threads();
    // Two rounds of two arrays a chunk take an eighth of a heap that the ranks may share.
    long wantedBytes = Math.min(ROUND_BYTES * threads, ReadLimits.HEAP_BYTES / 8 / ranksOnHost);
    long roundBytes = ranks.allReduce(Math.max(ROUND_BYTES, wantedBytes), Operator.MIN);
    try (var rounds = new Rounds(true, requests, meter);
        Arena arena = Arena.ofShared()) {
      for (boolean more = true; more; ) {
        var mine = new LinkedHashMap<ChunkJob.Id, ChunkJob>();
        attempt(() -> mine.putAll(ChunkJob.cut(rounds.take(), null)));
        List<byte[]> lists = ranks.allGather(ChunkJob.encode(mine.values()));
        var plan = new ArrayList<List<ChunkJob>>();
        attempt(() -> assign(ChunkJob.merge(mine, lists, container), roundBytes, plan));
        more = settle(rounds.hasMore() ? MORE : 0).has(MORE);
        run(plan, roundBytes, arena);
      }
    }
  }

  /** Where the heap allows, helpers filter one round while the round before it is stored. */
  private void run(List<List<ChunkJob>> plan, long roundBytes, Arena arena) throws IOException {
    int ahead = roundBytes > ROUND_BYTES && largestBytes <= ROUND_BYTES ? 1 : 0;
    var assembled = new ArrayDeque<List<ChunkEncoder.Task>>();
    for (int i = 0; i < plan.size() + ahead; i++) {
      if (i < plan.size()) {
        assembled.add(new ArrayList<>());
        for (ChunkJob job : plan.get(i)) {
          exchange(job, assembled.getLast(), arena);
        }
      }
      if (i >= ahead) {
        store(plan.get(i - ahead), assembled.remove());
      }
    }
  }

  /** Gives each job an owner and a round, in which that has one chunk or as many as fit. */
  private void assign(Collection<ChunkJob> jobs, long roundBytes, List<List<ChunkJob>> plan)
      throws IOException {
    long[] loads = new long[ranks.size()];
    long[] inRound = new long[ranks.size()];
    int[] rounds = new int[ranks.size()];
    for (ChunkJob job : jobs) {
      Variable variable = job.id.variable();
      if (!variables.containsKey(variable)) {
        variables.put(variable, FilteredVariable.of(variable, container.editor().orElseThrow()));
      }
      int owner = job.writers.getFirst();
      for (int writer : job.writers) {
        owner = loads[writer] < loads[owner] ? writer : owner;
      }
      long chunkBytes = variableOf(job).chunkBytes();
      if (inRound[owner] > 0 && inRound[owner] + chunkBytes > roundBytes) {
        rounds[owner]++;
        inRound[owner] = 0;
      }
      if (rounds[owner] == plan.size()) {
        plan.add(new ArrayList<>());
      }
      plan.get(rounds[owner]).add(job);
      job.owner = owner;
      largestBytes = Math.max(largestBytes, chunkBytes);
      loads[owner] += chunkBytes;
      inRound[owner] += chunkBytes;
    }
  }

  /**
   * Does this rank's part in assembling a chunk. All take the jobs in one order, so none waits in
   * vain.
   */
  private void exchange(ChunkJob job, List<ChunkEncoder.Task> chunks, Arena arena)
      throws IOException {
    if (job.owner == ranks.rank()) {
      ChunkBuffer chunk = reads.borrowBuffer();

      attempt(() -> variableOf(job).load(job, storage, chunk));
      for (int writer : job.writers) {
        if (writer == job.owner) {
          attempt(() -> copy(job.transfers, chunk));
          continue;
        }
        TransferPacket theirs = packet(arena);
        do {
          theirs.receive(ranks, writer, TAG);
          attempt(() -> copy(theirs.transfers(0), chunk));
        } while (!theirs.isLast());
      }
      attempt(() -> chunks.add(encoder.submit(job.id, variableOf(job).sink(), chunk)));
    } else if (!job.transfers.isEmpty()) {
      TransferPacket own = packet(arena);
      own.begin(job.transfers, 0);
      do {
        own.describeNext();
        attempt(() -> own.moveMemory(true));
        if (failure != null) {
          own.cancel();
        }
        ranks.send(own.message(true), job.owner, TAG);
      } while (!own.isLast());
    }
  }

  private static void copy(List<Transfer> transfers, ChunkBuffer chunk) {
    for (Transfer transfer : transfers) {
      transfer.copy(true, chunk.segment(), 0);
    }
  }

  private TransferPacket packet(Arena arena) {
    packet = packet == null ? new TransferPacket(arena, PACKET_BYTES) : packet;
    return packet;
  }

  /**
   * Filters this rank's chunks of a round, and stores them where all ranks then know them to be.
   */
  private void store(List<ChunkJob> round, List<ChunkEncoder.Task> chunks) throws IOException {
    long[] sizesBytes = new long[round.size()];
    for (ChunkEncoder.Task task : chunks) {
      attempt(() -> encoder.finish(task));
    }
    for (int i = 0, own = 0; failure == null && i < sizesBytes.length; i++) {
      if (round.get(i).owner == ranks.rank()) {
        sizesBytes[i] = chunks.get(own++).chunk.sizeBytes();
      }
    }
    settle(0);
    ranks.allReduce(Slab.of(sizesBytes), Slab.of(sizesBytes), Operator.MAX);
    long[] offsetsBytes = new long[sizesBytes.length];
    var transfers = new ArrayList<Transfer>();
    for (int i = 0; i < sizesBytes.length; i++) {
      offsetsBytes[i] = variableOf(round.get(i)).sink().allocate(sizesBytes[i]);
      if (round.get(i).owner == ranks.rank()) {
        transfers.add(
            Transfer.of(offsetsBytes[i], Slab.of(chunks.get(transfers.size()).chunk.segment())));
      }
    }
    storage.writeAll(transfers);
    // Another host may be the next to change one of these chunks.
    attempt(storage::flushForPeers);
    settle(0);
    for (int i = 0; i < sizesBytes.length; i++) {
      ChunkJob job = round.get(i);
      ChunkSink sink = variableOf(job).sink();
      int skipped = sink.skippedFilters(job.id.position().lengths());
      sink.put(new StoredChunk(job.id.position(), offsetsBytes[i], sizesBytes[i], skipped));
    }
    for (ChunkEncoder.Task task : chunks) {
      reads.returnBuffer(task.chunk);
    }
  }

  private FilteredVariable variableOf(ChunkJob job) {
    return requireNonNull(variables.get(job.id.variable()));
  }

  private void attempt(Agreement.Step step) {
    try {
      if (failure == null) {
        step.run();
      }
    } catch (IOException | RuntimeException e) {
      failure = e;
    }
  }

  private Vote settle(int flags) throws IOException {
    vote.begin("write").raise(flags);
    return (failure == null ? vote : vote.fail(failure)).cast();
  }
}
