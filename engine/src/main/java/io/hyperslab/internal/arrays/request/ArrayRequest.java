package io.hyperslab.internal.arrays.request;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.convert.Conversion;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.ranks.memory.Confinement;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One checked read or write, on its whole way from the API to storage: a variable, some of its
 * elements, the caller's memory for them, and in the end the tiles that hold them.
 */
public final class ArrayRequest {
  /** As a record, means that the selection has all of the variable's axes. */
  public static final long NO_RECORD = -1;

  /**
   * Up to this much of a call is converted just once; more is checked first, and converted later.
   */
  private static final long KEPT_BYTES = 4 << 20;

  final Variable variable;
  final Selection selection;
  final long record;

  /**
   * The size of an element in the variable's own type, packed; or as stored if it has no datatype.
   */
  final long elementBytes;

  Slab memory;
  long heldBytes;
  @Nullable Conversion conversion;

  /** The type of floats that a read narrows to doubles, before the conversion. */
  ValueType.@Nullable Opaque wide;

  /** Whether the memory holds the elements' bytes just as the file does. */
  private boolean isStored;

  private boolean isChecked;
  private @Nullable TileMap tiles;
  private @Nullable Exception failure;
  private boolean done;

  private ArrayRequest(
      Variable variable, Selection selection, long record, long elementBytes, Slab memory) {
    this.variable = variable;
    this.selection = selection;
    this.record = record;
    this.elementBytes = elementBytes;
    this.memory = memory;
    heldBytes = elementBytes;
  }

  /** Checks a request for one region. */
  public static ArrayRequest of(Variable variable, Region region, Slab memory, boolean writing) {
    Regions.requireFits(variable, region);
    return of(variable, Selection.of(region), NO_RECORD, memory, writing);
  }

  /** Checks the memory of a request whose elements lie within the variable's fixed axes. */
  public static ArrayRequest of(
      Variable variable, Selection selection, long record, Slab memory, boolean writing) {
    Datatype element = variable.type().datatype().orElse(null);
    if (element == null) {
      throw new IllegalArgumentException(
          variable + " has elements of no fixed size; use the calls for strings or values");
    }
    var request = new ArrayRequest(variable, selection, record, element.sizeBytes(), memory);
    request.match(writing);
    return request;
  }

  /** Returns a request for a region's elements as they are stored, whatever their type. */
  public static ArrayRequest stored(
      Variable variable, Region region, int elementBytes, Slab memory) {
    var request = new ArrayRequest(variable, Selection.of(region), NO_RECORD, elementBytes, memory);
    request.isStored = true;
    return request;
  }

  private void match(boolean writing) {
    long count = selection.slotCount;
    Primitive own = variable.type().primitive().orElse(null);
    Primitive held = memory.primitive().orElse(null);
    if (own != null && held == null && count > 0 && memory.sizeBytes() > 0) {
      throw new IllegalArgumentException("the memory for " + variable + " mixes primitives");
    }
    boolean isTyped = held != null && held != Primitive.BYTE && count > 0;
    if (own == null && held != null && isTyped) {
      wide =
          !writing && variable.type() instanceof ValueType.Opaque bytes && bytes.isFloat()
              ? bytes
              : null;
      own = wide == null ? null : Primitive.FLOAT64;
      // A complex number, say, may be had as its floats, but never as what its bits would spell.
      if (wide == null
          && (variable.type().datatype().orElseThrow().primitive().orElse(null) != held
              || memory.sizeBytes() != Math.multiplyExact(count, elementBytes))) {
        throw new IllegalArgumentException(
            "%s does not hold one %s in each element; use %s%s"
                .formatted(
                    variable,
                    held,
                    writing ? "write" : "read",
                    variable.type() instanceof ValueType.FixedString ? "Strings" : "Values"));
      }
    }
    if (own != null && held != null && isTyped && (held != own || wide != null)) {
      String subject = "variable '" + variable.path() + "'";
      conversion =
          writing ? new Conversion(held, own, subject) : new Conversion(own, held, subject);
      heldBytes = held.sizeBytes();
    }
    long neededBytes = Math.multiplyExact(count, heldBytes);
    if (memory.sizeBytes() != neededBytes) {
      throw new IllegalArgumentException(
          "%s: the request covers %s elements, or %s bytes, but its memory holds %s bytes"
              .formatted(variable, count, neededBytes, memory.sizeBytes()));
    }
    if (!writing && memory.isReadOnly()) {
      throw new IllegalArgumentException("cannot read " + variable + " into read-only memory");
    }
  }

  /** Returns the variable, as its file describes it. */
  public Variable variable() {
    return variable;
  }

  /** Returns the bytes that the request covers in the file, before any compression. */
  public long sizeBytes() {
    long count = 0;
    for (Selection.Part part : selection.parts) {
      count += part.cells() == null ? part.slotCount() : part.cells().count();
    }
    return Math.multiplyExact(count, elementBytes);
  }

  /** Tells whether there is nothing to move, or the request has been refused. */
  public boolean isVoid() {
    return failure != null || selection.parts.isEmpty();
  }

  /** Returns where the furthest element ends on an axis of the variable. */
  long end(int axis) {
    if (record != NO_RECORD && axis == 0) {
      return record + 1;
    }
    long end = 0;
    for (int i = 0; i < selection.parts.size(); i++) {
      end = Math.max(end, selection.parts.get(i).box().end(record == NO_RECORD ? axis : axis - 1));
    }
    return end;
  }

  /** Returns a part's box, with all of the variable's axes. */
  Region box(Selection.Part part) {
    return record == NO_RECORD ? part.box() : Boxes.inRecord(record, part.box());
  }

  /** Requires that every element lies within the variable's current shape. */
  public void requireWithin(Shape shape) {
    for (int axis = 0; axis < shape.rank(); axis++) {
      if (end(axis) > shape.length(axis)) {
        for (Selection.Part part : selection.parts) {
          Regions.requireWithin(variable, box(part), shape);
        }
      }
    }
  }

  /** Takes a write's values out of the caller's memory, in the variable's own type. */
  public void copy(Staging staging) throws IOException {
    MemorySegment copy = staging.allocate(copyBytes());
    new Recoding(this, null).pack(copy);
    memory = Slab.of(copy);
    heldBytes = elementBytes;
    conversion = null;
  }

  /** Returns the size of a {@link #copy}, which has room for the holes too. */
  public long copyBytes() {
    return selection.slotCount * elementBytes;
  }

  /** Tells whether only the calling thread may touch the memory. */
  public boolean isConfined() {
    return Confinement.isConfined(memory);
  }

  /** Requires that every value of a write fits the variable's type. */
  public void requireInRange(Staging staging) throws IOException {
    if (conversion != null && !isChecked) {
      if (copyBytes() <= KEPT_BYTES - staging.sizeBytes()) {
        copy(staging);
      } else {
        new Recoding(this, null).pack(null);
      }
      isChecked = true;
    }
  }

  /** Binds the request to the tiles that hold its variable now. */
  public void place(TileMap current) {
    tiles = current;
  }

  /** Returns the tiles that the request was bound to. */
  public TileMap tiles() {
    return requireNonNull(tiles);
  }

  /** Returns how the memory's elements, once converted, relate to the stored ones. */
  ElementForm form() {
    ElementForm form = tiles().element();
    return isStored ? ElementForm.bytes(form.sizeBytes(), null) : form;
  }

  /** Refuses this request, which leaves the others of its call alone. */
  public void refuse(Exception cause) {
    failure = failure == null ? cause : failure;
  }

  /** Returns why this request was refused, if it was. */
  public @Nullable Exception refusal() {
    return failure;
  }

  /** Notes that all has been moved, unless the request was refused. */
  public void finish() {
    done = failure == null;
  }

  /** Tells whether all has been moved. */
  public boolean isDone() {
    return done;
  }
}
