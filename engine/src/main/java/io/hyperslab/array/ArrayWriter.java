package io.hyperslab.array;

import io.hyperslab.RangeException;
import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.Regions;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The part of an {@link ArrayFile} that writes. Calls are independent and may come from any thread,
 * unless they say that they are collective. No call changes or keeps the caller's memory.
 *
 * <p>A write past the end of an unlimited axis grows it. With several ranks that may take a
 * collective write, or {@link ArrayFile#extend} first, and so does writing compressed chunks; the
 * error says so.
 */
public abstract sealed class ArrayWriter extends ArrayReader permits ArrayFile {
  ArrayWriter(Session session) {
    super(session);
  }

  /**
   * Writes a region from memory of exactly its size, in row-major order. Numbers are converted to
   * the variable's type; untyped bytes are taken to hold that type already, in native byte order.
   * They are stored as they are: for physical values of a packed variable, see {@link
   * #writeEncoded}. Independent.
   *
   * @throws io.hyperslab.RangeException before any byte is written, if a number does not fit
   */
  public void write(Variable variable, Region region, Slab source) throws IOException {
    session
        .requests()
        .run(true, false, () -> session.requests().of(variable, region, source, true));
  }

  /** Writes values of the variable's own type. Independent. */
  public void write(Variable variable, Region region, MemorySegment source) throws IOException {
    write(variable, region, Slab.of(source));
  }

  /** Writes the bits of values of the variable's own type. Independent. */
  public void write(Variable variable, Region region, byte[] source) throws IOException {
    write(variable, region, Slab.of(source));
  }

  /** Writes shorts. Independent. */
  public void write(Variable variable, Region region, short[] source) throws IOException {
    write(variable, region, Slab.of(source));
  }

  /** Writes ints. Independent. */
  public void write(Variable variable, Region region, int[] source) throws IOException {
    write(variable, region, Slab.of(source));
  }

  /** Writes longs. Independent. */
  public void write(Variable variable, Region region, long[] source) throws IOException {
    write(variable, region, Slab.of(source));
  }

  /** Writes floats, which are not packed; see {@link #writeEncoded}. Independent. */
  public void write(Variable variable, Region region, float[] source) throws IOException {
    write(variable, region, Slab.of(source));
  }

  /** Writes doubles, which are not packed; see {@link #writeEncoded}. Independent. */
  public void write(Variable variable, Region region, double[] source) throws IOException {
    write(variable, region, Slab.of(source));
  }

  /**
   * Writes physical values, as the inverse of {@link #readDecoded}: {@code add_offset} and {@code
   * scale_factor} are undone, integers are rounded to the nearest, and NaN becomes the fill value.
   * Independent.
   *
   * @throws io.hyperslab.RangeException before any byte is written, if a value does not fit or
   *     would be read back as missing
   */
  public void writeEncoded(Variable variable, Region region, double[] values) throws IOException {
    write(variable, region, encode(variable, values));
  }

  /**
   * Writes all of a variable's physical values, which may grow its one unlimited axis. Independent.
   */
  public void writeEncoded(Variable variable, double[] values) throws IOException {
    write(variable, encode(variable, values));
  }

  /**
   * Returns the numbers that {@link #writeEncoded} would store, for any other call that writes.
   * Local.
   */
  public Slab encode(Variable variable, double[] values) throws IOException {
    return new Decoding(this, variable).encode(values);
  }

  /** Writes a nested array of the region's shape, such as a {@code float[][]}. Independent. */
  public void write(Variable variable, Region region, Object[] source) throws IOException {
    session
        .requests()
        .run(true, false, () -> session.requests().of(variable, region, source, true));
  }

  /** Writes any number of regions, whose values lie end to end. Independent. */
  public void write(Variable variable, List<Region> regions, Slab source) throws IOException {
    session
        .requests()
        .run(true, false, () -> session.requests().of(variable, regions, source, true));
  }

  /** Writes this rank's cells of a variable of the decomposition's shape. Independent. */
  public void write(Variable variable, Decomposition cells, Slab source) throws IOException {
    session.requests().run(true, false, () -> session.requests().of(variable, cells, source, true));
  }

  /** Writes this rank's cells at one index of a variable's first axis. Independent. */
  public void write(Variable variable, long record, Decomposition cells, Slab source)
      throws IOException {
    session
        .requests()
        .run(true, false, () -> session.requests().of(variable, record, cells, source, true));
  }

  /**
   * Writes a whole variable. If it has one unlimited axis, that grows to hold all of the values; it
   * never shrinks. Independent.
   */
  public void write(Variable variable, Slab source) throws IOException {
    session.requests().run(true, false, () -> session.requests().whole(variable, source));
  }

  /** Writes a whole variable from shorts, as {@link #write(Variable, Slab)} does. Independent. */
  public void write(Variable variable, short[] source) throws IOException {
    write(variable, Slab.of(source));
  }

  /** Writes a whole variable from ints, as {@link #write(Variable, Slab)} does. Independent. */
  public void write(Variable variable, int[] source) throws IOException {
    write(variable, Slab.of(source));
  }

  /** Writes a whole variable from longs, as {@link #write(Variable, Slab)} does. Independent. */
  public void write(Variable variable, long[] source) throws IOException {
    write(variable, Slab.of(source));
  }

  /** Writes a whole variable from floats, as {@link #write(Variable, Slab)} does. Independent. */
  public void write(Variable variable, float[] source) throws IOException {
    write(variable, Slab.of(source));
  }

  /** Writes a whole variable from doubles, as {@link #write(Variable, Slab)} does. Independent. */
  public void write(Variable variable, double[] source) throws IOException {
    write(variable, Slab.of(source));
  }

  /**
   * Writes truth values, as 0 and 1, to a variable of {@code ValueType.bool()} or of numbers.
   * Independent.
   */
  public void writeBooleans(Variable variable, Region region, boolean... values)
      throws IOException {
    write(
        variable, region, Primitive.INT8.over(Numbers.ofBooleans(values).bits(), 0, values.length));
  }

  /**
   * Writes an enumeration's elements by their labels. Independent.
   *
   * @throws io.hyperslab.RangeException before any byte is written, if one is not a label
   */
  public void writeLabels(Variable variable, Region region, List<String> labels)
      throws IOException {
    session
        .requests()
        .run(
            true,
            false,
            () -> {
              try {
                Numbers numbers = enumeration(variable).numbers(labels);
                return session.requests().of(variable, region, Slab.of(numbers.bits()), true);
              } catch (RangeException | IllegalArgumentException e) {
                session.noteFailure(e);
                throw e;
              }
            });
  }

  /** Writes one element; a scalar needs no index. Independent. */
  public void writeDouble(Variable variable, double value, long... index) throws IOException {
    write(variable, Regions.element(index), new double[] {value});
  }

  /** Writes one element; a scalar needs no index. Independent. */
  public void writeLong(Variable variable, long value, long... index) throws IOException {
    write(variable, Regions.element(index), new long[] {value});
  }

  /** Writes each rank's own region, which may be empty. Collective. */
  public void writeAll(Variable variable, Region region, Slab source) throws IOException {
    session.requests().run(true, true, () -> session.requests().of(variable, region, source, true));
  }

  /** Writes values of the variable's own type. Collective. */
  public void writeAll(Variable variable, Region region, MemorySegment source) throws IOException {
    writeAll(variable, region, Slab.of(source));
  }

  /** Writes the bits of values of the variable's own type. Collective. */
  public void writeAll(Variable variable, Region region, byte[] source) throws IOException {
    writeAll(variable, region, Slab.of(source));
  }

  /** Writes shorts. Collective. */
  public void writeAll(Variable variable, Region region, short[] source) throws IOException {
    writeAll(variable, region, Slab.of(source));
  }

  /** Writes ints. Collective. */
  public void writeAll(Variable variable, Region region, int[] source) throws IOException {
    writeAll(variable, region, Slab.of(source));
  }

  /** Writes longs. Collective. */
  public void writeAll(Variable variable, Region region, long[] source) throws IOException {
    writeAll(variable, region, Slab.of(source));
  }

  /** Writes floats. Collective. */
  public void writeAll(Variable variable, Region region, float[] source) throws IOException {
    writeAll(variable, region, Slab.of(source));
  }

  /** Writes doubles. Collective. */
  public void writeAll(Variable variable, Region region, double[] source) throws IOException {
    writeAll(variable, region, Slab.of(source));
  }

  /** Writes a nested array of the region's shape, such as a {@code float[][]}. Collective. */
  public void writeAll(Variable variable, Region region, Object[] source) throws IOException {
    session.requests().run(true, true, () -> session.requests().of(variable, region, source, true));
  }

  /** Writes any number of regions, whose values lie end to end. Collective. */
  public void writeAll(Variable variable, List<Region> regions, Slab source) throws IOException {
    session
        .requests()
        .run(true, true, () -> session.requests().of(variable, regions, source, true));
  }

  /** Writes this rank's cells of a variable of the decomposition's shape. Collective. */
  public void writeAll(Variable variable, Decomposition cells, Slab source) throws IOException {
    session.requests().run(true, true, () -> session.requests().of(variable, cells, source, true));
  }

  /** Writes this rank's cells at one index of a variable's first axis. Collective. */
  public void writeAll(Variable variable, long record, Decomposition cells, Slab source)
      throws IOException {
    session
        .requests()
        .run(true, true, () -> session.requests().of(variable, record, cells, source, true));
  }

  /**
   * Writes text as UTF-8; of a {@code CHAR} variable, one string for each row along the last axis.
   * Collective, each rank with its own region, which may be empty.
   *
   * @throws io.hyperslab.RangeException if a string is longer than its room
   */
  public void writeStrings(Variable variable, Region region, List<String> strings)
      throws IOException {
    writeValues(variable, region, new Values.Texts(strings));
  }

  /**
   * Writes values of any type, in the form that {@link #readValues} gives them. Collective, each
   * rank with its own region, which may be empty.
   */
  public void writeValues(Variable variable, Region region, Values values) throws IOException {
    session.exclusive(() -> {
      Agreement.requireSame(session.ranks(), "writeValues", List.of(variable.path()));
      Variable own = session.variable(variable.path());
      if (own.type().datatype().isPresent()) {
        Agreement.Task<Slab> packing = () -> ValuePacker.pack(own, region, values);
        writeAll(own, region, Agreement.compute(session.ranks(), "writeValues", packing));
      } else {
        writePointers(own, region, values);
      }
    });
  }

  /** Stores what elements of no fixed size point to, and then the elements. */
  private void writePointers(Variable variable, Region region, Values values) throws IOException {
    var elements = new ArrayList<byte[]>(1);
    session.edit(
        "writeValues",
        List.of(),
        (editor, stages) -> {
          ValuePacker.check(variable, region, values);
          editor.storeValues(variable, values, region.elementCount(), elements::add, stages);
        });
    int elementBytes = session.container().tiles(variable).element().sizeBytes();
    Slab stored = Slab.of(elements.getFirst());
    session
        .requests()
        .run(true, true, () -> ArrayRequest.stored(variable, region, elementBytes, stored));
  }
}
