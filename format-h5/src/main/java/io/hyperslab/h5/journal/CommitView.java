package io.hyperslab.h5.journal;

import io.hyperslab.StaleReaderException;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.journal.Anchor.Span;
import io.hyperslab.h5.journal.Anchor.State;
import io.hyperslab.internal.arrays.format.OpenFile;
import java.io.IOException;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Shows a lazy reader one commit, whatever a writer does meanwhile. Any thread may call.
 *
 * <p>A writer announces a commit in the anchor before it rewrites anything, so a look at the anchor
 * after each read finds every commit that the read can have met, and their records give the old
 * bytes back. Records do not last long. But the view holds the blocks that its own commit rewrote,
 * and so needs none while the writer, like a logger, keeps to those.
 */
public final class CommitView implements Source.Overlay {
  /** Stands for the latest commit, whatever its generation. */
  public static final long LATEST = Long.MAX_VALUE;

  private final OpenFile file;
  private final Superblock superblock;
  private final Source plain;
  private final long generation;
  private final ByteRanges held = new ByteRanges();
  private @Nullable Anchor anchor;

  /** Every commit up to this one has been undone in {@link #held}. */
  private long undone;

  /** Whether {@link #held} has all the blocks that the view's commit rewrote. */
  private boolean pinned;

  /** The superblock's end when it was last seen to have no anchor. */
  private long bareEnd = Source.UNDEFINED;

  private CommitView(OpenFile file, Superblock superblock, long wanted) throws IOException {
    this.file = file;
    this.superblock = superblock;
    plain = superblock.source(file);
    anchor = findAnchor();
    generation = anchor == null ? 0 : Math.min(wanted, anchor.generation());
    undone = generation;
  }

  /** Returns the generation of the file's latest commit. */
  public static long latest(OpenFile file) throws IOException {
    return new CommitView(file, Superblock.read(file), LATEST).generation;
  }

  /** Takes a commit. An interrupted one counts as whole if its journal still matches the file. */
  public static CommitView open(OpenFile file, Superblock superblock, long generation)
      throws IOException {
    while (true) {
      var view = new CommitView(file, superblock, generation);
      if (view.pin() || generation != LATEST) {
        return view;
      }
    }
  }

  /** Holds the latest commit's blocks; returns false if the writer outran it. */
  private boolean pin() throws IOException {
    Anchor own = anchor;
    if (own == null || own.state() == State.CLOSED || own.generation() > generation) {
      return true;
    }
    CommitRecord record = CommitRecord.read(plain, own.record(), generation);
    ByteRanges blocks = record == null ? null : record.fetch(plain);
    if (!catchUp()) {
      return false;
    }
    if (record != null && blocks != null) {
      var image = new ByteRanges();
      image.putAbsent(held);
      image.putAbsent(blocks);
      // Beside a running writer a journal fails to match only once its commit is whole.
      pinned =
          own.state() == State.RETIRED
              || (own.isUndisturbed(superblock, plain) && record.redo(image));
      if (pinned) {
        held.putAbsent(image);
      }
    }
    return true;
  }

  @Override
  public synchronized void restore(long address, byte[] bytes) throws IOException {
    if (held.copyTo(address, bytes) < bytes.length) {
      confirm();
      held.copyTo(address, bytes);
    }
  }

  @Override
  public synchronized void confirm() throws IOException {
    boolean caughtUp = catchUp();
    if (anchor != null && (!caughtUp || anchor.reusedUpTo() > generation)) {
      throw new StaleReaderException(file.path(), anchor.generation() - generation);
    }
  }

  /** As {@link #confirm}, for unfiltered elements, which appending never moves. */
  public synchronized void confirmElements() throws IOException {
    catchUp();
    if (anchor != null && Math.min(anchor.reusedUpTo(), anchor.revisedAt()) > generation) {
      throw new StaleReaderException(file.path(), anchor.generation() - generation);
    }
  }

  /** Tells whether the commits from an earlier view's to this one's only appended elements. */
  public synchronized boolean onlyAppendedSince(CommitView earlier) {
    return anchor != null && anchor.revisedAt() <= earlier.generation;
  }

  /** Undoes the commits that have come since the last call, and tells whether it could. */
  private boolean catchUp() throws IOException {
    Anchor now = anchor == null ? findAnchor() : Anchor.read(plain, anchor.address());
    if (now == null) {
      return true;
    }
    anchor = now;
    if (now.generation() <= undone || (pinned && now.steadySince() <= generation)) {
      undone = now.generation();
      return true;
    }
    var missed = new ArrayList<CommitRecord>();
    Span span = now.record();
    for (long at = now.generation(); at > undone; at--) {
      CommitRecord record = CommitRecord.read(plain, span, at);
      if (record == null) {
        return false;
      }
      missed.add(record);
      span = record.previous();
    }
    for (CommitRecord record : missed.reversed()) {
      record.undo(held);
    }
    undone = now.generation();
    return true;
  }

  /** A tail is replaced as the file grows, so its absence counts only if the end stood still. */
  private @Nullable Anchor findAnchor() throws IOException {
    for (long end; (end = superblock.currentEnd(plain)) != bareEnd; bareEnd = end) {
      Anchor found = Anchor.find(plain, end);
      if (found != null) {
        return found;
      }
    }
    return null;
  }
}
