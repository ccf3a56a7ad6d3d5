package io.hyperslab.array;

import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.Growth;
import io.hyperslab.internal.arrays.request.PlainWrites;
import io.hyperslab.internal.arrays.request.SharedChunkWrites;
import io.hyperslab.internal.arrays.request.Staging;
import io.hyperslab.internal.ranks.trace.Span;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one rank's reads and writes of a file: plan, vote, copy, vote. Writes go first, in
 * the order given. A request that is out of range is refused alone, and reported once the rest are
 * done.
 */
final class DataCalls {
  private static final String CALL = "completeAll";

  // What a rank brings to a call. The lowest flags are the session's.
  private static final int REFUSED = Session.FIRST_FREE_FLAG;
  private static final int PLAIN = REFUSED << 1;
  private static final int FILTERED = REFUSED << 2;
  private static final int READS = REFUSED << 3;

  private final Session session;
  private final List<ArrayRequest> writes;
  private final List<ArrayRequest> reads;
  private final Staging staging;
  private final List<ArrayRequest> plain = new ArrayList<>();
  private final List<ArrayRequest> filtered = new ArrayList<>();

  /** The caller releases the staging. */
  DataCalls(Session session, List<ArrayRequest> writes, List<ArrayRequest> reads, Staging staging) {
    this.session = session;
    this.writes = writes;
    this.reads = reads;
    this.staging = staging;
  }

  /**
   * Carries out the requests, with every other rank if {@code collective}.
   *
   * @param refusal why a request of this call was not even made, to be reported on every rank
   */
  void run(boolean collective, @Nullable Exception refusal) throws IOException {
    long bytes = 0;
    for (ArrayRequest request : writes.isEmpty() ? reads : writes) {
      bytes += request.sizeBytes();
    }
    try (Span _ = session.trace(writes.isEmpty() ? "ArrayFile.read" : "ArrayFile.write", bytes)) {
      if (collective && session.ranks().size() > 1) {
        try (Session.Entry _ = session.enter(true)) {
          session.settle(true);
          together(refusal);
        }
      } else if (!alone(false, refusal)) {
        alone(true, refusal);
      }
    } catch (IOException | RuntimeException | Error e) {
      for (ArrayRequest write : writes) {
        if (!write.isDone()) {
          session.noteFailure(e);
        }
      }
      throw e;
    }
  }

  /** Returns false, with nothing done, if something must grow and other threads may be inside. */
  private boolean alone(boolean exclusive, @Nullable Exception refusal) throws IOException {
    try (Session.Entry _ = session.enter(exclusive)) {
      session.settle(false);
      if (!writes.isEmpty()) {
        Growth growth = plan();
        if (!filtered.isEmpty() && session.ranks().size() > 1) {
          throw new IllegalStateException(
              "'%s' has filters, so ranks write it together: call writeAll or completeAll"
                  .formatted(filtered.getFirst().variable().path()));
        }
        if (!growth.isEmpty() && !exclusive) {
          return false;
        }
        if (!growth.isEmpty()) {
          session.growAlone(growth);
        }
        if (!filtered.isEmpty()) {
          session.loneChunks().write(placed(filtered), session.staged());
        }
        PlainWrites.alone(session.disk().store(), placed(plain), session.staged());
        finishWrites();
      }
      readAlone();
      report(refusal);
      return true;
    }
  }

  private void together(@Nullable Exception refusal) throws IOException {
    Vote vote = session.disk().vote();
    boolean cooperates = session.disk().readsTogether();
    int work = READS;
    if (session.disk().isWritable()) {
      work = settle(vote);
      write(vote, work);
      if ((work & READS) != 0 && (work & (PLAIN | FILTERED)) != 0) {
        vote.cast();
        finishWrites();
        vote.begin(CALL);
      }
    } else {
      vote.begin(CALL);
    }
    try {
      if ((work & READS) != 0 && cooperates) {
        session.reads().together(session.disk().storage(), vote, placedReads());
        confirmReads(vote.begin(CALL));
      } else {
        readAlone();
      }
    } catch (IOException | RuntimeException e) {
      if (cooperates) {
        throw e;
      }
      vote.fail(e);
    }
    conclude(vote, refusal);
  }

  private void confirmReads(Vote vote) {
    try {
      session.container().confirmRead();
      finish(reads);
    } catch (IOException e) {
      vote.fail(e);
    }
  }

  /** Plans, votes, and grows what any rank needs. Returns the work of all ranks. */
  private int settle(Vote vote) throws IOException {
    Growth growth = new Growth();
    vote.begin(CALL);
    try {
      growth = plan();
      if (!growth.isEmpty()) {
        session.requireWritable().prepareGrowth(growth.shapes());
      }
    } catch (IOException | RuntimeException e) {
      vote.fail(e);
    }
    growth.include(session.unsharedGrowth());
    vote.raise(flags() | (growth.isEmpty() ? 0 : Session.GROWS)).compare(growth.hash()).cast();
    int work = workOf(vote);
    if (vote.has(Session.GROWS)) {
      session.growTogether(growth, vote.isUnanimous());
    }
    return work;
  }

  /** Returns what this rank brings to the call, once it has been planned. */
  private int flags() {
    return (plain.isEmpty() ? 0 : PLAIN)
        | (filtered.isEmpty() ? 0 : FILTERED)
        | (reads.isEmpty() ? 0 : READS);
  }

  private static int workOf(Vote vote) {
    return (vote.has(PLAIN) ? PLAIN : 0)
        | (vote.has(FILTERED) ? FILTERED : 0)
        | (vote.has(READS) ? READS : 0);
  }

  /** Writes, and leaves a ballot that holds any failure of this rank alone. */
  private void write(Vote vote, int work) throws IOException {
    Storage storage = session.disk().storage();
    boolean cooperating = (work & FILTERED) != 0 || storage.cooperates(true);
    if (cooperating && (work & (PLAIN | FILTERED)) != 0) {
      session.noteChange();
      Agreement.all(session.ranks(), CALL, () -> placed(writes));
    }
    if ((work & FILTERED) != 0) {
      session.reads().forget();
      new SharedChunkWrites(session.ranks(), vote, storage, session.container(), session.reads())
          .write(filtered, session.staged(), session.disk().ranksOnHost());
    }
    if ((work & PLAIN) != 0 && storage.cooperates(true)) {
      PlainWrites.together(storage, vote, plain, session.staged());
      vote.begin(CALL);
      return;
    }
    vote.begin(CALL);
    try {
      PlainWrites.alone(storage, placed(plain), session.staged());
    } catch (IOException | RuntimeException e) {
      vote.fail(e);
    }
  }

  /** Takes the last vote. Refusals are reported only once it is known that all else was done. */
  private void conclude(Vote vote, @Nullable Exception refusal) throws IOException {
    boolean refused = refusal != null || firstRefusal() != null;
    boolean anyRefused = vote.raise(refused ? REFUSED : 0).cast().has(REFUSED);
    finishWrites();
    if (session.disk().isWritable()) {
      session.disk().storage().noteLength();
    }
    if (anyRefused) {
      Agreement.all(session.ranks(), CALL, () -> report(refusal));
    }
  }

  /** Writes to variables that the vote just cast has let the ranks define. Collective. */
  void writeDefined(boolean anyFiltered) throws IOException {
    Vote vote = session.disk().vote();
    if (session.ranks().size() == 1) {
      run(false, null);
      return;
    }
    Exception refusal = null;
    try {
      plan();
    } catch (IOException | RuntimeException e) {
      refusal = e;
      plain.clear();
      filtered.clear();
    }
    write(vote, PLAIN | (anyFiltered ? FILTERED : 0));
    conclude(vote, refusal);
  }

  /** Checks the writes' values, sorts them by their way to the file, and returns what must grow. */
  private Growth plan() throws IOException {
    var growth = new Growth();
    plain.clear();
    filtered.clear();
    if (!writes.isEmpty()) {
      session.requireSound();
    }
    for (ArrayRequest write : writes) {
      try {
        requireUnchanged(write);
        write.requireInRange(staging);
      } catch (IOException | RuntimeException e) {
        write.refuse(e);
      }
      if (!write.isVoid()) {
        Editor editor = session.requireWritable();
        growth.include(write, session.container(), editor);
        (editor.isFiltered(write.variable()) ? filtered : plain).add(write);
      }
    }
    return growth;
  }

  private List<ArrayRequest> placed(List<ArrayRequest> requests) throws IOException {
    for (ArrayRequest write : requests) {
      if (!write.isVoid()) {
        write.place(session.requireWritable().tilesToWrite(write.variable()));
        session.noteChange();
      }
    }
    return requests;
  }

  /** A request was checked when it was posted, and its path may have passed to another variable. */
  private void requireUnchanged(ArrayRequest request) throws IOException {
    if (!session.hasRedefined()) {
      return;
    }
    Variable then = request.variable();
    Variable now = session.variable(then.path());
    boolean same = then.type().equals(now.type()) && then.rank() == now.rank();
    for (int axis = 0; same && axis < now.rank(); axis++) {
      same =
          then.dimensions()
              .get(axis)
              .fixedLength()
              .equals(now.dimensions().get(axis).fixedLength());
    }
    if (!same) {
      throw new IllegalStateException(
          "a request was posted for %s, which has since become %s".formatted(then, now));
    }
  }

  private void readAlone() throws IOException {
    if (!reads.isEmpty()) {
      session.read(placedReads());
      finish(reads);
    }
  }

  private List<ArrayRequest> placedReads() {
    for (ArrayRequest read : reads) {
      try {
        if (!read.isVoid()) {
          requireUnchanged(read);
          read.requireWithin(session.container().shape(read.variable()));
          read.place(session.container().tiles(read.variable()));
        }
      } catch (IOException | RuntimeException e) {
        read.refuse(e);
      }
    }
    return reads;
  }

  private void finishWrites() {
    finish(writes);
    session.owed().written();
  }

  private static void finish(List<ArrayRequest> requests) {
    for (ArrayRequest request : requests) {
      request.finish();
    }
  }

  private void report(@Nullable Exception refusal) throws IOException {
    Causes.rethrow(refusal != null ? refusal : firstRefusal());
  }

  private @Nullable Exception firstRefusal() {
    for (int i = 0; i < writes.size() + reads.size(); i++) {
      Exception cause =
          (i < writes.size() ? writes.get(i) : reads.get(i - writes.size())).refusal();
      if (cause != null) {
        return cause;
      }
    }
    return null;
  }
}
