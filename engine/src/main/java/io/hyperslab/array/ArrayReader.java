package io.hyperslab.array;

import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.Regions;
import io.hyperslab.internal.arrays.span.Mosaic;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/**
 * The part of an {@link ArrayFile} that reads. Calls are independent and may come from any thread,
 * except those named {@code readAll}. Numbers are converted to the memory's type, and one that does
 * not fit is a {@link io.hyperslab.RangeException}; so read an unsigned type into a wider one.
 */
public abstract sealed class ArrayReader extends Contents permits ArrayWriter {
  ArrayReader(Session session) {
    super(session);
  }

  /** Starts a batch of non-blocking reads and writes. Local. */
  public Batch batch() {
    return new Batch(session);
  }

  /**
   * Reads a region, in row-major order, into memory of exactly its size. Untyped bytes receive the
   * variable's own type, in native byte order. Independent.
   */
  public void read(Variable variable, Region region, Slab target) throws IOException {
    session
        .requests()
        .run(false, false, () -> session.requests().of(variable, region, target, false));
  }

  /** Reads values of the variable's own type. Independent. */
  public void read(Variable variable, Region region, MemorySegment target) throws IOException {
    read(variable, region, Slab.of(target));
  }

  /** Reads the bits of values of the variable's own type. Independent. */
  public void read(Variable variable, Region region, byte[] target) throws IOException {
    read(variable, region, Slab.of(target));
  }

  /** Reads shorts. Independent. */
  public void read(Variable variable, Region region, short[] target) throws IOException {
    read(variable, region, Slab.of(target));
  }

  /** Reads ints. Independent. */
  public void read(Variable variable, Region region, int[] target) throws IOException {
    read(variable, region, Slab.of(target));
  }

  /** Reads longs. Independent. */
  public void read(Variable variable, Region region, long[] target) throws IOException {
    read(variable, region, Slab.of(target));
  }

  /** Reads floats. Independent. */
  public void read(Variable variable, Region region, float[] target) throws IOException {
    read(variable, region, Slab.of(target));
  }

  /** Reads doubles. Independent. */
  public void read(Variable variable, Region region, double[] target) throws IOException {
    read(variable, region, Slab.of(target));
  }

  /** Reads a nested array of the region's shape, such as a {@code float[][]}. Independent. */
  public void read(Variable variable, Region region, Object[] target) throws IOException {
    session
        .requests()
        .run(false, false, () -> session.requests().of(variable, region, target, false));
  }

  /** Reads any number of regions, whose values lie end to end. Independent. */
  public void read(Variable variable, List<Region> regions, Slab target) throws IOException {
    session
        .requests()
        .run(false, false, () -> session.requests().of(variable, regions, target, false));
  }

  /** Reads this rank's cells of a variable of the decomposition's shape. Independent. */
  public void read(Variable variable, Decomposition cells, Slab target) throws IOException {
    session
        .requests()
        .run(false, false, () -> session.requests().of(variable, cells, target, false));
  }

  /** Reads this rank's cells at one index of a variable's first axis. Independent. */
  public void read(Variable variable, long record, Decomposition cells, Slab target)
      throws IOException {
    session
        .requests()
        .run(false, false, () -> session.requests().of(variable, record, cells, target, false));
  }

  /** Reads each rank's own region, which may be empty. Collective. */
  public void readAll(Variable variable, Region region, Slab target) throws IOException {
    session
        .requests()
        .run(false, true, () -> session.requests().of(variable, region, target, false));
  }

  /** Reads values of the variable's own type. Collective. */
  public void readAll(Variable variable, Region region, MemorySegment target) throws IOException {
    readAll(variable, region, Slab.of(target));
  }

  /** Reads the bits of values of the variable's own type. Collective. */
  public void readAll(Variable variable, Region region, byte[] target) throws IOException {
    readAll(variable, region, Slab.of(target));
  }

  /** Reads shorts. Collective. */
  public void readAll(Variable variable, Region region, short[] target) throws IOException {
    readAll(variable, region, Slab.of(target));
  }

  /** Reads ints. Collective. */
  public void readAll(Variable variable, Region region, int[] target) throws IOException {
    readAll(variable, region, Slab.of(target));
  }

  /** Reads longs. Collective. */
  public void readAll(Variable variable, Region region, long[] target) throws IOException {
    readAll(variable, region, Slab.of(target));
  }

  /** Reads floats. Collective. */
  public void readAll(Variable variable, Region region, float[] target) throws IOException {
    readAll(variable, region, Slab.of(target));
  }

  /** Reads doubles. Collective. */
  public void readAll(Variable variable, Region region, double[] target) throws IOException {
    readAll(variable, region, Slab.of(target));
  }

  /** Reads a nested array of the region's shape, such as a {@code float[][]}. Collective. */
  public void readAll(Variable variable, Region region, Object[] target) throws IOException {
    session
        .requests()
        .run(false, true, () -> session.requests().of(variable, region, target, false));
  }

  /** Reads any number of regions, whose values lie end to end. Collective. */
  public void readAll(Variable variable, List<Region> regions, Slab target) throws IOException {
    session
        .requests()
        .run(false, true, () -> session.requests().of(variable, regions, target, false));
  }

  /** Reads this rank's cells of a variable of the decomposition's shape. Collective. */
  public void readAll(Variable variable, Decomposition cells, Slab target) throws IOException {
    session
        .requests()
        .run(false, true, () -> session.requests().of(variable, cells, target, false));
  }

  /** Reads this rank's cells at one index of a variable's first axis. Collective. */
  public void readAll(Variable variable, long record, Decomposition cells, Slab target)
      throws IOException {
    session
        .requests()
        .run(false, true, () -> session.requests().of(variable, record, cells, target, false));
  }

  /** Reads the bits of a variable whose elements are one byte each. Independent. */
  public byte[] readBytes(Variable variable, Region region) throws IOException {
    byte[] values = new byte[arrayLength(variable, region)];
    read(variable, region, Slab.of(values));
    return values;
  }

  /** Reads a region as shorts. Independent. */
  public short[] readShorts(Variable variable, Region region) throws IOException {
    short[] values = new short[arrayLength(variable, region)];
    read(variable, region, Slab.of(values));
    return values;
  }

  /** Reads a region as ints. Independent. */
  public int[] readInts(Variable variable, Region region) throws IOException {
    int[] values = new int[arrayLength(variable, region)];
    read(variable, region, Slab.of(values));
    return values;
  }

  /** Reads a whole variable as ints. Independent. */
  public int[] readInts(Variable variable) throws IOException {
    return readInts(variable, shape(variable).whole());
  }

  /** Reads the whole variable of a name or path as ints. Independent. */
  public int[] readInts(String name) throws IOException {
    return readInts(variable(name));
  }

  /** Reads a region as longs. Independent. */
  public long[] readLongs(Variable variable, Region region) throws IOException {
    long[] values = new long[arrayLength(variable, region)];
    read(variable, region, Slab.of(values));
    return values;
  }

  /** Reads a whole variable as longs. Independent. */
  public long[] readLongs(Variable variable) throws IOException {
    return readLongs(variable, shape(variable).whole());
  }

  /** Reads the whole variable of a name or path as longs. Independent. */
  public long[] readLongs(String name) throws IOException {
    return readLongs(variable(name));
  }

  /** Reads a region as floats. Independent. */
  public float[] readFloats(Variable variable, Region region) throws IOException {
    float[] values = new float[arrayLength(variable, region)];
    read(variable, region, Slab.of(values));
    return values;
  }

  /** Reads a whole variable as floats. Independent. */
  public float[] readFloats(Variable variable) throws IOException {
    return readFloats(variable, shape(variable).whole());
  }

  /** Reads the whole variable of a name or path as floats. Independent. */
  public float[] readFloats(String name) throws IOException {
    return readFloats(variable(name));
  }

  /** Reads a region as doubles. Independent. */
  public double[] readDoubles(Variable variable, Region region) throws IOException {
    double[] values = new double[arrayLength(variable, region)];
    read(variable, region, Slab.of(values));
    return values;
  }

  /** Reads a whole variable as doubles. Independent. */
  public double[] readDoubles(Variable variable) throws IOException {
    return readDoubles(variable, shape(variable).whole());
  }

  /** Reads the whole variable of a name or path as doubles. Independent. */
  public double[] readDoubles(String name) throws IOException {
    return readDoubles(variable(name));
  }

  /** Reads one element; a scalar needs no index. Independent. */
  public double readDouble(Variable variable, long... index) throws IOException {
    return readDoubles(variable, Regions.element(index))[0];
  }

  /** Reads one element; a scalar needs no index. Independent. */
  public long readLong(Variable variable, long... index) throws IOException {
    return readLongs(variable, Regions.element(index))[0];
  }

  /**
   * Reads the physical values that a region stands for under the netCDF conventions. {@code
   * _Unsigned} is honoured; {@code _FillValue}, {@code missing_value} and all outside the valid
   * range become NaN; then {@code scale_factor} and {@code add_offset} are applied. Independent.
   */
  public double[] readDecoded(Variable variable, Region region) throws IOException {
    return new Decoding(this, variable)
        .read(this, region, new double[arrayLength(variable, region)]);
  }

  /** Reads the physical values of a whole variable. Independent. */
  public double[] readDecoded(Variable variable) throws IOException {
    return readDecoded(variable, shape(variable).whole());
  }

  /** Reads the whole variable of a name or path as physical values. Independent. */
  public double[] readDecoded(String name) throws IOException {
    return readDecoded(variable(name));
  }

  /**
   * Reads UTF-8 text. Of a {@code CHAR} variable, each row along the last axis is one string, which
   * ends at its first NUL. Independent.
   */
  public List<String> readStrings(Variable variable, Region region) throws IOException {
    Variable own = variable(variable.path());
    if (Strings.isCharacters(own)) {
      return Strings.split(readBytes(own, region), region);
    }
    session.shared(() -> Strings.requireText(own));
    return ((Values.Texts) readValues(own, region)).strings();
  }

  /** Reads all of a variable's text. Independent. */
  public List<String> readStrings(Variable variable) throws IOException {
    return readStrings(variable, shape(variable).whole());
  }

  /** Reads the whole variable of a name or path as text. Independent. */
  public List<String> readStrings(String name) throws IOException {
    return readStrings(variable(name));
  }

  /**
   * Reads a region of any type, compounds and variable-length data included, onto the heap.
   * Independent.
   */
  public Values readValues(Variable variable, Region region) throws IOException {
    int count = arrayLength(variable, region);
    try (Session.Entry _ = session.enter(false)) {
      Variable own = session.variable(variable.path());
      TileMap tiles = session.container().tiles(own);
      int elementBytes = tiles.element().sizeBytes();
      if (count > ReadLimits.HEAP_BYTES / elementBytes) {
        throw ReadLimits.tooLarge(
            path() + ": reading " + region + " of '" + own.path() + "'",
            (long) count * elementBytes);
      }
      if (tiles instanceof Mosaic mosaic) {
        return mosaic.readValues(region);
      }
      byte[] stored = new byte[count * elementBytes];
      session
          .requests()
          .run(false, false, () -> ArrayRequest.stored(own, region, elementBytes, Slab.of(stored)));
      return session.container().decode(own, stored, count);
    }
  }

  /**
   * Reads one member of a region of compounds; with several names, a member of that member. The
   * others are not kept. An array of characters gives one string for each of its rows. Independent.
   */
  public Values readMember(Variable variable, Region region, String member, String... inner)
      throws IOException {
    arrayLength(variable, region);
    List<String> names = Stream.concat(Stream.of(member), Stream.of(inner)).toList();
    return session.shared(
        () -> MemberReads.read(session, session.variable(variable.path()), region, names));
  }

  /**
   * Reads a region of {@link ValueType#bool}, or of numbers, as truth values. Independent.
   *
   * @throws io.hyperslab.RangeException if one is neither 0 nor 1
   */
  public boolean[] readBooleans(Variable variable, Region region) throws IOException {
    Variable own = variable(variable.path());
    if (own.type().primitive().isEmpty()) {
      throw new IllegalArgumentException(own + " holds no truth values");
    }
    return ((Numbers) readValues(own, region)).toBooleans();
  }

  /**
   * Reads a region of an enumeration as its labels. Independent.
   *
   * @throws io.hyperslab.RangeException if a number has none, as unwritten elements may
   */
  public List<String> readLabels(Variable variable, Region region) throws IOException {
    return enumeration(variable).labels((Numbers) readValues(variable, region));
  }

  final ValueType.Enumeration enumeration(Variable variable) throws IOException {
    Variable own = variable(variable.path());
    if (!(own.type() instanceof ValueType.Enumeration labels)) {
      throw new IllegalArgumentException(own + " is no enumeration, and so has no labels");
    }
    return labels;
  }

  /** Checks the region first, so that a wrong one costs no memory. */
  private int arrayLength(Variable variable, Region region) throws IOException {
    return session.shared(() -> {
      Variable own = session.variable(variable.path());
      Regions.requireFits(own, region);
      Regions.requireWithin(own, region, session.container().shape(own));
      return Regions.arrayLength(region);
    });
  }
}
