package io.hyperslab.h5.journal;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.journal.Anchor.Span;
import io.hyperslab.h5.journal.Anchor.State;
import io.hyperslab.internal.arrays.format.OpenFile;
import java.io.IOException;

/** What a writer does first about a commit that was cut short. */
public final class Recovery {
  private Recovery() {}

  /** Finishes the commit, or drops its journal if another library has had the file since. */
  public static void run(OpenFile file) throws IOException {
    Superblock superblock = Superblock.read(file);
    Source plain = superblock.source(file);
    Anchor anchor = Anchor.find(plain, superblock.endAddress());
    if (anchor == null || anchor.state() != State.LIVE) {
      return;
    }
    var out = new InPlace(file, superblock.baseBytes());
    CommitRecord record = CommitRecord.read(plain, anchor.record(), anchor.generation());
    ByteRanges blocks = record == null ? null : record.fetch(plain);
    if (record != null && blocks != null && anchor.isUndisturbed(superblock, plain)) {
      var image = new ByteRanges();
      image.putAbsent(blocks);
      if (record.redo(image)) {
        // What the killed writer wrote last may not be on disk yet.
        out.force(true);
        out.apply(record.remaining(blocks), true);
      }
    }
    out.write(anchor.address(), anchor.with(State.RETIRED, Span.NONE).encode());
    out.force(true);
  }
}
