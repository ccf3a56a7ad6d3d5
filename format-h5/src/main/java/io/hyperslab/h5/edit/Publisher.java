package io.hyperslab.h5.edit;

import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Makes the model's changes part of the file. Every call plans stages; rank 0 does the writing. */
final class Publisher {
  private final OpenFile file;
  private final Model model;
  private final CommitWriter commits;
  private final FillingChunks filling;
  private final List<DatasetNode> compacting = new ArrayList<>(0);
  private boolean durable;

  Publisher(OpenFile file, Model model, CommitWriter commits, FillingChunks filling) {
    this.file = file;
    this.model = model;
    this.commits = commits;
    this.filling = filling;
  }

  void commit(boolean toDisk, Stages stages) {
    durable = toDisk;
    if (!model.changes().isEmpty()) {
      if (!filling.isEmpty()) {
        stages.onRoot(() -> filling.seal(false));
      }
      // A commit that fails may yet be finished from its journal, so none of it can be undone.
      model.changes().committedShapes().clear();
      publish(model.changes(), stages);
    }
  }

  /** Tells whether all that is committed must survive a power loss. */
  boolean isDurable() {
    return durable;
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
      publish(new Changes(), stages);
    }
  }

  /** Leaves the file to the next writer, and cuts off all that the superblock does not claim. */
  void trim(Stages stages) {
    if (!compacting.isEmpty() && model.changes().isEmpty()) {
      compact(stages);
    }
    if (!filling.isEmpty() && model.changes().isEmpty()) {
      stages.onRoot(() -> filling.seal(true));
      stages.then(() -> commit(durable, stages));
    }
    stages.fromRoot(
        () -> ByteBuffer.allocate(Long.BYTES).putLong(commits.close(durable)).array(),
        length -> stages.truncate(ByteBuffer.wrap(length).getLong()));
  }

  /** Notes a new dataset whose elements belong in its header, where they could not be written. */
  void compactAtClosing(DatasetNode dataset) {
    compacting.add(dataset);
  }

  private void compact(Stages stages) {
    compacting.removeIf(dataset -> dataset.isDeleted);
    stages.onRoot(() -> {
      for (DatasetNode dataset : compacting) {
        byte[] elements = new byte[(int) dataset.tileBytes()];
        if (elements.length > 0) {
          file.source().readBytes(commits.baseBytes() + dataset.address, ByteBuffer.wrap(elements));
          model.changes().free(new Chunk(dataset.address, elements.length, 0));
        }
        dataset.makeCompact(elements);
      }
    });
    stages.then(() -> {
      compacting.forEach(model::touch);
      commit(durable, stages);
    });
  }

  private void publish(Changes changes, Stages stages) {
    stages.fromRoot(
        () -> {
          Commit commit = commits.begin();
          changes.save(commit);
          return commits.publish(commit, changes.revises(), durable);
        },
        outcome -> {
          commits.follow(outcome);
          changes.clear();
        });
  }
}
