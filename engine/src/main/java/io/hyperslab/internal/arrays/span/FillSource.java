package io.hyperslab.internal.arrays.span;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The fill value of a virtual dataset, as the source of all that no other gives. */
public record FillSource(Referrer.Elsewhere dataset) implements Mosaic.Source {
  private static final int PATTERN_BYTES = 64 << 10;

  private byte[] stored() {
    return Arrays.copyOf(dataset.blank().fill(), dataset.blank().element().sizeBytes());
  }

  @Override
  public void read(Region region, Slab target) {
    ElementForm form = dataset.blank().element();
    byte[] element = stored();
    ByteOrder order = form.order();
    if (form.recoder() != null) {
      element = new byte[(int) (target.sizeBytes() / region.elementCount())];
      form.recoder().decode(stored(), element, 1);
    }
    if (element.length == 0) {
      return;
    }
    long count = Math.min(region.elementCount(), Math.ceilDiv(PATTERN_BYTES, element.length));
    byte[] pattern = new byte[(int) count * element.length];
    ChunkBuffer.spread(element, pattern, pattern.length);
    for (long done = 0; done < target.sizeBytes(); done += pattern.length) {
      long sizeBytes = Math.min(pattern.length, target.sizeBytes() - done);
      target.unpack(done, MemorySegment.ofArray(pattern), 0, sizeBytes, order);
    }
  }

  @Override
  public Values readValues(Region region) throws IOException {
    return ValueMosaic.repeat(
        dataset.decoder().decode(stored(), 1), Math.toIntExact(region.elementCount()));
  }
}
