package io.hyperslab.h5.edit;

import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Makes the model's changes part of the file. Every call plans stages; rank 0 does the writing. */
final class Publisher {
  private final OpenFile file;
  private final Model model;
  private final CommitWriter commits;
  private boolean durable;

  Publisher(OpenFile file, Model model, CommitWriter commits) {
    this.file = file;
    this.model = model;
    this.commits = commits;
  }

  void commit(boolean toDisk, Stages stages) {
    durable = toDisk;
    List<ObjectNode> changed = model.takeChanged();
    if (!changed.isEmpty()) {
      publish(changed, stages);
    }
  }

  /**
   * Makes the file own all that has been allocated, and publishes nothing else. A committed element
   * may then be pointed there.
   */
  void claimSpace(Stages stages) {
    if (durable) {
      stages.onEachRank(() -> file.store().force());
    }
    if (commits.hasUnclaimedSpace()) {
      publish(new ArrayList<>(), stages);
    }
  }

  /** Leaves the file to the next writer, and cuts off all that the superblock does not claim. */
  void trim(Stages stages) {
    stages.fromRoot(
        () -> ByteBuffer.allocate(Long.BYTES).putLong(commits.close(durable)).array(),
        length -> stages.truncate(ByteBuffer.wrap(length).getLong()));
  }

  private void publish(List<ObjectNode> changed, Stages stages) {
    stages.fromRoot(
        () -> {
          Commit commit = commits.begin();
          changed.sort(Comparator.comparingLong(Publisher::turn));
          for (ObjectNode item : changed) {
            item.save(commit, model.netCdf);
          }
          return commits.publish(commit, true, durable);
        },
        commits::follow);
  }

  /**
   * Orders the headers. New ones come deepest first, so that each is measured before a link needs
   * its address. Of the old, groups come outermost first, so that a dimension appears before its
   * users; and scales last, so that a time appears only when its record is whole.
   */
  private static long turn(ObjectNode item) {
    boolean isScale = item instanceof DatasetNode dataset && dataset.isScale();
    if (!item.header.isWritten()) {
      return -2L * item.depth() - (isScale ? 1 : 2);
    }
    return item instanceof GroupNode ? 1L + item.depth() : isScale ? Long.MAX_VALUE : 0;
  }
}
