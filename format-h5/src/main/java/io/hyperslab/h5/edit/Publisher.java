package io.hyperslab.h5.edit;

import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Makes the model's changes part of the file. Every call is collective; rank 0 does the writing.
 */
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

  void commit(boolean toDisk) throws IOException {
    durable = toDisk;
    List<ObjectNode> changed = model.takeChanged();
    if (!changed.isEmpty()) {
      publish(changed);
    }
  }

  /**
   * Makes the file own all that has been allocated, and publishes nothing else. A committed element
   * may then be pointed there.
   */
  void claimSpace() throws IOException {
    if (durable) {
      Agreement.all(file.ranks(), "writeValues", file.storage()::force);
    }
    if (commits.hasUnclaimedSpace()) {
      publish(new ArrayList<>());
    }
  }

  /** Leaves the file to the next writer, and cuts off all that the superblock does not claim. */
  void trim() throws IOException {
    Agreement.Task<byte[]> close =
        () -> ByteBuffer.allocate(Long.BYTES).putLong(commits.close(durable)).array();
    file.storage()
        .truncate(ByteBuffer.wrap(Agreement.fromRoot(file.ranks(), "close", close)).getLong());
  }

  private void publish(List<ObjectNode> changed) throws IOException {
    commits.follow(
        Agreement.fromRoot(
            file.ranks(),
            "commit",
            () -> {
              Commit commit = commits.begin();
              changed.sort(Comparator.comparingLong(Publisher::turn));
              for (ObjectNode item : changed) {
                item.save(commit, model.netCdf);
              }
              byte[] outcome = commits.publish(commit, true, durable);
              file.storage().flushForPeers();
              return outcome;
            }));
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
