package io.hyperslab.h5.filter;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Spares one variable a search for matches that finds nothing. On measured floats, libdeflate's
 * level 1 is a third faster than its level 4 and as small; on a ramp it is twice as large. So at
 * levels 2 to 4 a sample now and then decides, by whether level 1 comes within 3 % of zlib at the
 * level asked for. The choice depends only on the chunks and their order. For one thread.
 */
public final class DeflateEffort {
  private static final long FIRST_TRIAL_BYTES = 3 << 20;
  private static final long BETWEEN_TRIALS_BYTES = 24 << 20;

  /** Several of deflate's windows, since what fills the first is no guide to the rest. */
  private static final int SAMPLE_BYTES = 192 << 10;

  private final Pipeline asked;
  private final int elementBytes;
  private Pipeline chosen;
  private long untilTrialBytes = FIRST_TRIAL_BYTES;

  /** Takes filters that can all be applied, and starts at the level that they ask for. */
  public DeflateEffort(Pipeline asked, int elementBytes) {
    this.asked = asked;
    this.elementBytes = elementBytes;
    chosen = asked;
  }

  /** Returns the filters to apply to the next chunk, whose result the stated ones undo. */
  public Pipeline choose(ChunkBuffer chunk) throws IOException {
    untilTrialBytes -= chunk.sizeBytes();
    if (untilTrialBytes < 0) {
      chosen = trial(chunk);
      untilTrialBytes = BETWEEN_TRIALS_BYTES;
    }
    return chosen;
  }

  private Pipeline trial(ChunkBuffer chunk) throws IOException {
    var filters = new ArrayList<>(asked.filters());
    int step = filters.stream().map(Filter::id).toList().indexOf(Filter.DEFLATE);
    int level = step < 0 ? 0 : filters.get(step).parameters().getFirst();
    if (level < 2 || level > 4 || elementBytes > SAMPLE_BYTES || !Deflate.isNative()) {
      return asked;
    }
    int sizeBytes = Math.min(chunk.sizeBytes(), SAMPLE_BYTES) / elementBytes * elementBytes;
    int from = (chunk.sizeBytes() - sizeBytes) / 2 / elementBytes * elementBytes;
    var sample = new ChunkBuffer();
    System.arraycopy(chunk.array(), from, sample.reset(sizeBytes), 0, sizeBytes);
    asked.encode(sample, -1 << step);
    byte[] stream = new byte[2 * sample.sizeBytes() + 64];
    int zlibBytes = Deflate.deflateInJdk(level, sample.buffer(), ByteBuffer.wrap(stream));
    int quickBytes =
        Libdeflate.deflate(1, sample.array(), sample.sizeBytes(), stream, stream.length);
    // A sample that all but vanishes, as fill values do, says nothing about what follows.
    if (zlibBytes < sizeBytes / 8 || quickBytes > 1.03 * zlibBytes) {
      return asked;
    }
    filters.set(step, new Filter(Filter.DEFLATE, "", 0, List.of(1)));
    return new Pipeline(filters);
  }
}
