package io.hyperslab.h5.edit;

import io.hyperslab.h5.encode.Allocator;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.GlobalHeapWriter;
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
  private final Allocator allocator;
  private final GlobalHeapWriter attributeHeap = new GlobalHeapWriter();
  private long publishedEnd;
  private boolean durable;

  Publisher(OpenFile file, Model model, Allocator allocator) {
    this.file = file;
    this.model = model;
    this.allocator = allocator;
    publishedEnd = allocator.end();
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
    if (allocator.end() > publishedEnd) {
      publish(new ArrayList<>());
    }
  }

  /** Cuts off all that the superblock does not claim. */
  void trim() throws IOException {
    file.storage().truncate(publishedEnd);
  }

  private void publish(List<ObjectNode> changed) throws IOException {
    byte[] end =
        Agreement.fromRoot(
            file.ranks(),
            "commit",
            () -> {
              var commit = new Commit(file.storage(), allocator, attributeHeap);
              changed.sort(Comparator.comparingLong(Publisher::turn));
              for (ObjectNode item : changed) {
                item.save(commit, model.netCdf);
              }
              commit.publish(durable);
              file.storage().flushForPeers();
              return ByteBuffer.allocate(Long.BYTES).putLong(allocator.end()).array();
            });
    publishedEnd = ByteBuffer.wrap(end).getLong();
    allocator.advanceTo(publishedEnd);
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
