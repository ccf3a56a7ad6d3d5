package io.hyperslab.pack;

import static io.hyperslab.pack.Primitive.BYTE;
import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;

import io.hyperslab.pack.Walk.Element;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Makes datatypes from a seed: trees of any constructors, and the shapes that kernels look for. */
final class RandomTypes {
  private static final Primitive[] PRIMITIVES = {BYTE, INT16, FLOAT32, FLOAT64};

  private final Random random;

  RandomTypes(Random random) {
    this.random = random;
  }

  Walk next() {
    return switch (random.nextInt(11)) {
      case 9, 10 -> dense();
      case 8 -> ragged();
      case 0, 1 -> tree(3);
      case 2 -> tree(2).times(between(8, 40));
      case 3, 4 -> strided(item());
      case 5 -> listed(item());
      case 6 -> rows();
      default -> transposed();
    };
  }

  /** Returns some layout of exactly this many elements. */
  Walk holding(int count, Primitive primitive) {
    int length = between(1, Math.max(1, count / 8));
    while (count % length != 0) {
      length--;
    }
    long strideBytes = (length + random.nextInt(3)) * primitive.sizeBytes();
    return Walk.of(primitive).hvector(count / length, length, sign() * strideBytes);
  }

  private Walk primitive() {
    return Walk.of(PRIMITIVES[random.nextInt(PRIMITIVES.length)]);
  }

  private Walk item() {
    return switch (random.nextInt(4)) {
      case 0 -> primitive();
      case 1 -> primitive().times(between(2, 9));
      case 2 -> struct(0, 4);
      default -> tree(1);
    };
  }

  private Walk strided(Walk item) {
    long gapBytes = random.nextInt(6) * (1L << random.nextInt(4));
    long strideBytes = random.nextInt(12) == 0 ? gapBytes : item.spanBytes() + gapBytes;
    return item.hvector(between(8, 200), 1, sign() * strideBytes);
  }

  /** Small items with small gaps, many to a vector. */
  private Walk dense() {
    Walk element = Walk.of(PRIMITIVES[random.nextInt(3)]);
    long bytes = element.sizeBytes();
    Walk item = element.hvector(between(1, 2), between(1, 4) / 4 + 1, between(2, 3) * bytes);
    return item.hvector(between(8, 200), 1, item.spanBytes() + between(1, 2) * bytes);
  }

  private Walk listed(Walk item) {
    long[] places = numbers(between(8, 120), -300, 300, 1L << random.nextInt(4));
    long[] ones = new long[places.length];
    Arrays.fill(ones, 1);
    return blocks(Datatype.hindexedBlock(1, places, item.type()), item, ones, places, 1);
  }

  private Walk ragged() {
    Walk element = primitive();
    long[] lengths = numbers(between(8, 60), 0, 2 << random.nextInt(6), 1);
    long[] places = numbers(lengths.length, -900, 900, 1);
    Datatype type = Datatype.indexed(lengths, places, element.type());
    return blocks(type, element, lengths, places, element.sizeBytes());
  }

  Walk rows() {
    Walk element = primitive();
    int length = between(4, random.nextInt(4) == 0 ? 1200 : 150);
    long strideBytes = (length + random.nextInt(5)) * (long) element.sizeBytes();
    Walk plane = element.hvector(between(1, 12), length, sign() * strideBytes);
    return plane.hvector(between(1, 2), 1, plane.spanBytes() + 24);
  }

  private Walk transposed() {
    Walk cell = primitive().times(random.nextInt(4) == 0 ? 2 : 1);
    int columns = between(7, 37);
    long rowBytes = (columns + random.nextInt(3)) * (long) cell.sizeBytes();
    Walk column = cell.hvector(between(7, 80), 1, sign() * rowBytes);
    return column.resized(0, cell.sizeBytes()).times(columns);
  }

  private Walk tree(int depth) {
    if (depth == 0) {
      return primitive();
    }
    Walk inner = tree(depth - 1);
    Datatype type = inner.type();
    long extent = type.extentBytes();
    int count = between(1, 4);
    long[] lengths = numbers(count, 0, 3, 1);
    long[] places = numbers(count, -9, 9, 1);
    long[] bytes = numbers(count, -40, 40, 1L << random.nextInt(4));
    long length = random.nextInt(16) == 0 ? 0 : between(1, 3);
    long[] same = new long[count];
    Arrays.fill(same, length);
    return switch (random.nextInt(10)) {
      case 0 -> inner.times(length);
      case 1 ->
          new Walk(
              Datatype.vector(count, length, places[0], type),
              inner.hvector(count, length, places[0] * extent).elements());
      case 2 -> inner.hvector(count, length, bytes[0]);
      case 3 -> blocks(Datatype.indexed(lengths, places, type), inner, lengths, places, extent);
      case 4 -> blocks(Datatype.hindexed(lengths, bytes, type), inner, lengths, bytes, 1);
      case 5 -> blocks(Datatype.indexedBlock(length, places, type), inner, same, places, extent);
      case 6 -> blocks(Datatype.hindexedBlock(length, bytes, type), inner, same, bytes, 1);
      case 7 -> struct(depth - 1, 8);
      case 8 -> inner.resized(places[0], bytes[0]);
      default -> random.nextBoolean() ? subarray(inner) : darray(inner);
    };
  }

  private static Walk blocks(Datatype type, Walk inner, long[] lengths, long[] places, long unit) {
    List<Element> all = new ArrayList<>();
    for (int i = 0; i < places.length; i++) {
      all.addAll(inner.block(places[i] * unit, lengths[i]));
    }
    return new Walk(type, all);
  }

  private Walk struct(int depth, int reach) {
    int count = between(2, 4);
    long[] lengths = numbers(count, 0, 2, 1);
    long[] places = numbers(count, -reach, reach, random.nextBoolean() ? 4 : 3);
    Datatype[] types = new Datatype[count];
    List<Element> all = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Walk field = tree(depth);
      types[i] = field.type();
      all.addAll(field.block(places[i], lengths[i]));
    }
    return new Walk(Datatype.struct(lengths, places, types), all);
  }

  private Walk subarray(Walk inner) {
    long[] start = numbers(2, 0, 2, 1);
    long[] counts = numbers(2, 1, 3, 1);
    Region region = Region.of(start, counts);
    Order order = random.nextBoolean() ? Order.C : Order.FORTRAN;
    return new Walk(
        Datatype.subarray(inner.type(), Shape.of(5, 6), region, order),
        cells(inner, order, (axis, at) -> at >= start[axis] && at < start[axis] + counts[axis]));
  }

  private Walk darray(Walk inner) {
    long[] grid = {2, 3};
    int rank = random.nextInt(6);
    long[] place = {rank / 3, rank % 3};
    long[] asked = {0, between(1, 3)};
    long[] blocks = {3, asked[1]};
    Distribution[] how = {Distribution.BLOCK, Distribution.CYCLIC};
    Order order = random.nextBoolean() ? Order.C : Order.FORTRAN;
    return new Walk(
        Datatype.darray(6, rank, Shape.of(5, 6), how, asked, Shape.of(grid), order, inner.type()),
        cells(inner, order, (axis, at) -> at / blocks[axis] % grid[axis] == place[axis]));
  }

  private interface Selection {
    boolean has(int axis, int index);
  }

  /** Returns the chosen cells of a 5 by 6 array, in the order of memory. */
  private static List<Element> cells(Walk inner, Order order, Selection chosen) {
    List<Element> all = new ArrayList<>();
    for (int cell = 0; cell < 30; cell++) {
      boolean c = order == Order.C;
      if (chosen.has(0, c ? cell / 6 : cell % 5) && chosen.has(1, c ? cell % 6 : cell / 5)) {
        all.addAll(inner.block(cell * inner.type().extentBytes(), 1));
      }
    }
    return all;
  }

  private long[] numbers(int count, int least, int most, long unit) {
    return random.longs(count, least, most + 1).map(n -> n * unit).toArray();
  }

  private int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  private int sign() {
    return random.nextInt(4) == 0 ? -1 : 1;
  }
}
