package io.hyperslab.array;

import io.hyperslab.RangeException;
import io.hyperslab.internal.arrays.convert.Conversion;
import io.hyperslab.internal.arrays.format.Accesses;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One checked request: regions of a variable, and the caller's memory for them, end to end. */
final class Demand {
  private static final long CONVERSION_STEP = 4096;

  private final Variable variable;
  private final List<Region> regions;
  private final Region hull;
  private final long elementBytes;
  private final long elementCount;
  private final Receipt receipt;
  private final Slab memory;
  private final Primitive held;
  private final @Nullable Conversion conversion;

  /** The elements in the variable's own type: the caller's memory, or a staged copy. */
  private Slab stored;

  private @Nullable MemorySegment staged;

  Demand(Variable variable, List<Region> regions, Slab memory, boolean writing) {
    this.variable = variable;
    this.regions = regions;
    this.memory = memory;
    stored = memory;
    Datatype element = variable.type().datatype().orElse(null);
    if (element == null) {
      throw new IllegalArgumentException(
          variable + " has elements of no fixed size; use the calls for strings or values");
    }
    elementBytes = element.sizeBytes();
    long count = 0;
    long[] ends = new long[regions.size() == 1 ? 0 : variable.rank()];
    for (Region region : regions) {
      Regions.requireFits(variable, region);
      long elements = region.elementCount();
      count = Math.addExact(count, elements);
      for (int axis = 0; elements > 0 && axis < ends.length; axis++) {
        ends[axis] = Math.max(ends[axis], region.end(axis));
      }
    }
    hull = regions.size() == 1 ? regions.getFirst() : Shape.of(ends).whole();
    elementCount = count;
    receipt = new Receipt(Math.multiplyExact(count, elementBytes));

    Primitive own = variable.type().primitive().orElse(null);
    held = own == null || count == 0 ? Primitive.BYTE : primitiveOf(memory);
    boolean converts = own != null && held != own && held != Primitive.BYTE;
    conversion = converts && own != null ? between(own, writing) : null;
    long neededBytes = converts ? Math.multiplyExact(count, held.sizeBytes()) : receipt.sizeBytes();
    if (memory.sizeBytes() != neededBytes) {
      throw new IllegalArgumentException(
          "%s: the request covers %s elements, or %s bytes, but its memory holds %s bytes"
              .formatted(variable, count, neededBytes, memory.sizeBytes()));
    }
    if (!writing && memory.isReadOnly()) {
      throw new IllegalArgumentException("cannot read " + variable + " into read-only memory");
    }
  }

  private Primitive primitiveOf(Slab slab) {
    Primitive primitive = slab.primitive().orElse(null);
    if (primitive == null && slab.sizeBytes() > 0) {
      throw new IllegalArgumentException("the memory for " + variable + " mixes primitives");
    }
    return primitive == null ? Primitive.BYTE : primitive;
  }

  private Conversion between(Primitive own, boolean writing) {
    String subject = "variable '" + variable.path() + "'";
    return writing ? new Conversion(held, own, subject) : new Conversion(own, held, subject);
  }

  Variable variable() {
    return variable;
  }

  Receipt receipt() {
    return receipt;
  }

  void requireWithin(Shape shape) {
    for (int axis = 0; axis < hull.rank(); axis++) {
      if (hull.end(axis) > shape.length(axis)) {
        regions.forEach(region -> Regions.requireWithin(variable, region, shape));
      }
    }
  }

  /**
   * Takes a write's values out of the caller's memory, if {@code always} or they need converting.
   */
  void stageWrite(Staging staging, boolean always) throws RangeException {
    if (staged != null || (conversion == null && !always)) {
      return;
    }
    MemorySegment copy = staging.allocate(receipt.sizeBytes());
    if (conversion == null) {
      memory.pack(0, copy, 0, copy.byteSize(), ByteOrder.nativeOrder());
    } else {
      convert(conversion, copy, true);
    }
    staged = copy;
    stored = Slab.of(copy);
  }

  /** Makes room for a read that needs converting. */
  void stageRead(Staging staging) {
    if (conversion != null) {
      staged = staging.allocate(receipt.sizeBytes());
      stored = Slab.of(staged);
    }
  }

  /** Converts what a read brought. */
  void deliver() throws RangeException {
    if (conversion != null && staged != null) {
      convert(conversion, staged, false);
    }
  }

  private void convert(Conversion numbers, MemorySegment own, boolean writing)
      throws RangeException {
    long heldBytes = held.sizeBytes();
    var piece =
        MemorySegment.ofArray(
            new byte[(int) (Math.min(elementCount, CONVERSION_STEP) * heldBytes)]);
    for (long first = 0; first < elementCount; first += CONVERSION_STEP) {
      long count = Math.min(CONVERSION_STEP, elementCount - first);
      MemorySegment rest = own.asSlice(first * elementBytes);
      if (writing) {
        memory.pack(first * heldBytes, piece, 0, count * heldBytes, ByteOrder.nativeOrder());
        numbers.apply(piece, rest, count, first);
      } else {
        numbers.apply(rest, piece, count, first);
        memory.unpack(first * heldBytes, piece, 0, count * heldBytes, ByteOrder.nativeOrder());
      }
    }
  }

  void addTo(Accesses accesses) {
    if (receipt.sizeBytes() > 0) {
      accesses.include(new Accesses.Bundle(variable, regions, hull, stored));
    }
  }
}
