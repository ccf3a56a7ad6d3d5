package io.hyperslab.h5.view;

import io.hyperslab.StaleReaderException;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.journal.CommitView;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Answers from one commit, from one opening or refresh to the next. Any thread may call.
 *
 * <p>If that commit leaves the file while the writer only appends, a later one gives the same
 * answers to all questions but those about unlimited lengths. So it moves on, and keeps the first
 * snapshot that told such a length for all the others.
 */
final class Follower {
  private static final int MOST_MOVES = 100;

  /** Something that a snapshot can tell. */
  interface Question<T extends @Nullable Object> {
    T answer(Snapshot snapshot) throws IOException;
  }

  private record Stand(CommitView commit, Snapshot snapshot) {}

  private final OpenFile file;
  private final Conventions conventions;
  private volatile Stand stand;
  private volatile @Nullable Snapshot lengths;

  /** Takes a commit, or {@link CommitView#LATEST}; with no conventions, those that the file has. */
  Follower(OpenFile file, long generation, @Nullable Conventions given) throws IOException {
    this.file = file;
    Superblock superblock = Superblock.read(file);
    for (int moves = 0; ; moves++) {
      CommitView commit = CommitView.open(file, superblock, generation);
      Hierarchy objects;
      Conventions found;
      try {
        objects = Hierarchy.open(superblock, superblock.source(file).through(commit));
        found = given == null ? Conventions.toRead(objects) : given;
      } catch (StaleReaderException e) {
        if (generation != CommitView.LATEST || moves == MOST_MOVES) {
          throw e;
        }
        continue;
      }
      conventions = found;
      stand = new Stand(commit, new Snapshot(objects, found));
      // Ranks would each move on to a commit of their own.
      lengths = generation == CommitView.LATEST ? null : stand.snapshot();
      return;
    }
  }

  Conventions conventions() {
    return conventions;
  }

  Snapshot snapshot() {
    return stand.snapshot();
  }

  /** Answers a question that is not about an unlimited length. */
  <T extends @Nullable Object> T ask(Question<T> question) throws IOException {
    for (int moves = 0; ; moves++) {
      Snapshot asked = snapshot();
      try {
        return question.answer(asked);
      } catch (StaleReaderException e) {
        leave(asked, e, moves);
      }
    }
  }

  /** Moves on from a snapshot that has become stale, or else throws the report of that. */
  synchronized void leave(Snapshot stale, StaleReaderException report, int moves)
      throws IOException {
    if (moves >= MOST_MOVES) {
      throw report;
    }
    if (stale.equals(snapshot())) {
      Stand later = new Follower(file, CommitView.LATEST, conventions).stand;
      if (!later.commit().onlyAppendedSince(stand.commit())) {
        throw report;
      }
      stand = later;
    }
  }

  /** Checks that the unfiltered elements that have been read so far were this commit's. */
  void confirmElements() throws IOException {
    stand.commit().confirmElements();
  }

  long length(Dimension dimension) throws IOException {
    return dimension.isUnlimited()
        ? measure(snapshot -> snapshot.dimensions().length(dimension))
        : dimension.fixedLength().getAsLong();
  }

  Shape shape(Variable variable) throws IOException {
    Question<Shape> question = snapshot -> snapshot.variable(variable).shape();
    boolean grows = false;
    for (Dimension dimension : variable.dimensions()) {
      grows |= dimension.isUnlimited();
    }
    if (!grows) {
      return ask(question);
    }
    try {
      return measure(question);
    } catch (StaleReaderException e) {
      long[] shape = ask(question).lengths();
      for (int axis = 0; axis < shape.length; axis++) {
        Dimension dimension = variable.dimensions().get(axis);
        if (dimension.isUnlimited() && dimension.isAnonymous()) {
          throw e;
        }
        shape[axis] = dimension.isUnlimited() ? length(dimension) : shape[axis];
      }
      return Shape.of(shape);
    }
  }

  private <T> T measure(Question<T> question) throws IOException {
    Snapshot first = lengths;
    return first == null ? measureFirst(question) : question.answer(first);
  }

  private synchronized <T> T measureFirst(Question<T> question) throws IOException {
    if (lengths != null) {
      return question.answer(lengths);
    }
    T answer = ask(question);
    lengths = snapshot();
    return answer;
  }
}
