package io.hyperslab.array;

import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.span.Mosaic;
import io.hyperslab.internal.arrays.span.Saturation;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * A variable of an open file, as the source of another.
 *
 * @param wanted the variable's own type, or if it holds numbers any other type of numbers
 */
record OtherVariable(ArrayFile file, Variable variable, ValueType wanted) implements Mosaic.Source {
  private static final int BAND_ELEMENTS = 1 << 21;

  private boolean converts() {
    return !wanted.primitive().equals(variable.type().primitive());
  }

  @Override
  public void read(Region region, Slab target) throws IOException {
    if (!converts()) {
      file.read(variable, region, target);
      return;
    }
    long doneBytes = 0;
    Shape band = Boxes.stretch(region.shape(), BAND_ELEMENTS);
    for (var bands = new ChunkWalk(region.shape().whole(), band); bands.next(); ) {
      MemorySegment bits = converted(Boxes.part(region, bands.inRegion()));
      target.unpack(doneBytes, bits, 0, bits.byteSize(), ByteOrder.nativeOrder());
      doneBytes += bits.byteSize();
    }
  }

  @Override
  public Values readValues(Region region) throws IOException {
    return converts()
        ? Numbers.of(wanted.primitive().orElseThrow(), converted(region))
        : file.readValues(variable, region);
  }

  private MemorySegment converted(Region region) throws IOException {
    Primitive own = variable.type().primitive().orElseThrow();
    var bits =
        MemorySegment.ofArray(new byte[Math.toIntExact(region.elementCount() * own.sizeBytes())]);
    file.read(variable, region, bits);
    String subject = file.path() + ": '" + variable.path() + "'";
    return Saturation.convert(own, bits, wanted.primitive().orElseThrow(), subject);
  }
}
