package io.hyperslab.internal.copy;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.arrays.format.Driver;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.ByteStore;
import io.hyperslab.internal.storage.FileBytes;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.source.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Asks a format whether it can hold a schema. A format checks while it plans, so this stands for a
 * file whose stages never run.
 */
record FormatTrial(Path path, Driver driver, Format format) implements OpenFile, Stages {
  /** Returns the format's refusal, less the file's name, if it has one. */
  Optional<String> refusalOf(Schema schema) throws IOException {
    try {
      driver.create(this, format, schema, this);
      return Optional.empty();
    } catch (UnsupportedFeatureException | IllegalArgumentException e) {
      return Optional.of(Losses.reason(path, e));
    }
  }

  @Override
  public Optional<Location> location() {
    return Optional.empty();
  }

  @Override
  public int rank() {
    return 0;
  }

  @Override
  public int rankCount() {
    return 1;
  }

  @Override
  public FileBytes source() {
    return store();
  }

  @Override
  public ByteStore store() {
    throw new IllegalStateException("a trial has no bytes");
  }

  @Override
  public boolean isWritable() {
    return true;
  }

  @Override
  public boolean fills() {
    return !Formats.isClassic(format);
  }

  @Override
  public void guard(long offsetBytes, int lengthBytes) {}

  @Override
  public boolean isExposed() {
    return false;
  }

  @Override
  public IOException changedByAnother() {
    throw new IllegalStateException("a trial has no bytes");
  }

  @Override
  public Hints hints() {
    return Hints.none();
  }

  @Override
  public void then(Agreement.Step step) {}

  @Override
  public void onEachRank(Agreement.Step step) {}

  @Override
  public void fill(Agreement.Step step) {}

  @Override
  public void onRoot(Agreement.Step step) {}

  @Override
  public void fromRoot(Agreement.Task<byte[]> task, Stages.Receiver<byte[]> receiver) {}

  @Override
  public void gather(Agreement.Task<byte[]> task, Stages.Receiver<List<byte[]>> receiver) {}

  @Override
  public void truncate(long sizeBytes) {}

  @Override
  public void rewrite(long sizeBytes, Stages.Rewriter rewriter) {}

  @Override
  public void onFailure(Runnable undo) {}

  @Override
  public void keep() {}
}
