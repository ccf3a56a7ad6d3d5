package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.Growth;
import io.hyperslab.internal.arrays.request.PlainWrites;
import io.hyperslab.internal.arrays.request.Regions;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fill values that a failed call did not store: where filling itself failed, and where new
 * elements were left to a write that then failed. They are stored before the file is next used,
 * since the disk may be full until then. All ranks owe at the same time, or none.
 */
final class OwedFill {
  private final Session session;
  private volatile @Nullable StageRunner unfinished;
  private volatile @Nullable Growth spared;

  OwedFill(Session session) {
    this.session = session;
  }

  /** Notes a change that stopped while it was filling. */
  void resume(StageRunner stages) {
    unfinished = stages;
  }

  /** Notes growth that counts on writes, until they are {@link #written}. */
  void awaitWrites(Growth growth) {
    spared = growth;
  }

  void written() {
    if (spared != null) {
      spared = null;
    }
  }

  /**
   * Stores what is owed, at the start of a call. Several ranks can do so only in a collective one.
   */
  void settle(boolean collective) throws IOException {
    if (unfinished == null && spared == null) {
      return;
    }
    if (!collective && session.ranks().size() > 1) {
      throw new HyperslabException(
          session.disk().path()
              + ": a failed call left new elements without fill values; make a collective call, such as commit, first");
    }
    synchronized (this) {
      StageRunner stages = unfinished;
      if (stages != null) {
        unfinished = null;
        session.run(stages);
      }
      Growth growth = spared;
      if (growth != null) {
        var refill = new StageRunner(session.disk(), "fill");
        refill.onEachRank(() -> refill(growth));
        refill.run();
        spared = null;
      }
    }
  }

  private void refill(Growth growth) throws IOException {
    Editor editor = session.requireWritable();
    for (Variable variable : growth.coming().keySet()) {
      Values fill = session.container().fillValue(variable).orElse(null);
      if (fill == null
          || !session.disk().fills()
          || !variable.encoding().fills()
          || variable.type().datatype().isEmpty()
          || editor.isFiltered(variable)) {
        continue;
      }
      Slab element = ValuePacker.pack(variable, Regions.element(new long[variable.rank()]), fill);
      MemorySegment bits = Numbers.of(element.typedAs(Primitive.BYTE)).bits();
      for (Region box : growth.spared(variable)) {
        Slab repeated =
            Datatype.hvector(box.elementCount(), bits.byteSize(), 0, Primitive.BYTE)
                .over(bits, 0, 1);
        ArrayRequest write = ArrayRequest.of(variable, box, repeated, true);
        write.place(editor.tilesToWrite(variable));
        PlainWrites.alone(session.disk().store(), List.of(write), session.staged());
      }
    }
  }
}
