package io.hyperslab.tests.comm;

import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT64;
import static io.hyperslab.pack.Primitive.INT8;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import io.hyperslab.window.Epoch;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Seeded operations of one origin on its own region of one target, with a model that applies them
 * element by element. The origin carries them out; the target replays only the model.
 */
final class WindowScript {
  private static final List<Primitive> TYPES = List.of(INT8, INT16, INT32, INT64);
  private static final List<Operator> OPERATORS =
      List.of(Operator.SUM, Operator.MAX, Operator.MIN, Operator.REPLACE, Operator.KEEP);

  private final long seed;
  private final SplittableRandom random;
  private final long baseBytes;
  private final byte[] model;

  private enum Kind {
    PUT,
    GET,
    ACCUMULATE,
    FETCH,
    SWAP
  }

  /** A type, and the offset of each of its elements. */
  private record Layout(Datatype type, long[] offsets) {
    int spanBytes(Primitive element) {
      return (int) (LongStream.of(offsets).max().orElseThrow() + element.sizeBytes());
    }
  }

  WindowScript(long seed, long baseBytes, int regionBytes) {
    this.seed = seed;
    this.random = new SplittableRandom(seed);
    this.baseBytes = baseBytes;
    this.model = new byte[regionBytes];
  }

  void verify(MemorySegment window) {
    same(model, window.asSlice(baseBytes, model.length).toArray(JAVA_BYTE), "seed " + seed);
  }

  /** Takes one step on the model and, unless the epoch is null, on the window. */
  void step(Epoch epoch) throws IOException {
    Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
    Primitive element = TYPES.get(random.nextInt(TYPES.size()));
    Operator operator = OPERATORS.get(random.nextInt(OPERATORS.size()));
    int width = (int) element.sizeBytes();
    int count = kind == Kind.SWAP ? 1 : 1 + random.nextInt(model.length / width / 3);
    Layout there = layout(element, count);
    Layout from = layout(element, count);
    Layout into = layout(element, count);
    int at = random.nextInt(model.length - there.spanBytes(element) + 1);
    byte[] source = bytes(from.spanBytes(element));
    byte[] result = bytes(into.spanBytes(element));
    byte[] compared = bytes(width);
    if (kind == Kind.SWAP && random.nextBoolean()) {
      System.arraycopy(model, at + (int) there.offsets()[0], compared, 0, width);
    }
    byte[] expected = result.clone();
    for (int i = 0; i < count; i++) {
      int cell = at + (int) there.offsets()[i];
      long old = read(model, cell, width);
      long given = read(source, (int) from.offsets()[i], width);
      long stored =
          switch (kind) {
            case PUT -> given;
            case GET -> old;
            case ACCUMULATE, FETCH -> combine(operator, old, given);
            case SWAP -> old == read(compared, 0, width) ? given : old;
          };
      write(model, cell, width, stored);
      if (kind != Kind.PUT && kind != Kind.ACCUMULATE) {
        write(expected, (int) into.offsets()[i], width, old);
      }
    }
    int place = random.nextInt(3);
    if (epoch == null) {
      return;
    }
    String label = "seed %d: %s %s of %d %s".formatted(seed, kind, operator, count, element);
    try (Arena arena = place == 0 ? Arena.ofConfined() : null) {
      MemorySegment sourceMemory = copy(source, place, arena);
      MemorySegment resultMemory = copy(result, place, arena);
      Slab in = from.type().over(sourceMemory);
      Slab out = into.type().over(resultMemory);
      long offset = baseBytes + at;
      switch (kind) {
        case PUT -> epoch.put(in, offset, there.type());
        case GET -> epoch.get(out, offset, there.type());
        case ACCUMULATE -> epoch.accumulate(in, offset, there.type(), operator);
        case FETCH -> epoch.fetchAndOp(in, out, offset, there.type(), operator);
        case SWAP -> epoch.compareAndSwap(element.over(compared), in, out, offset, there.type());
      }
      same(expected, resultMemory.toArray(JAVA_BYTE), label);
      same(source, sourceMemory.toArray(JAVA_BYTE), label);
      sourceMemory.fill((byte) -1);
    }
  }

  private static void same(byte[] expected, byte[] actual, String label) {
    int at = Arrays.mismatch(expected, actual);
    if (at >= 0) {
      throw new AssertionError(label + ": byte " + at + " differs from the model");
    }
  }

  private Layout layout(Primitive element, int count) {
    long width = element.sizeBytes();
    long[] offsets = new long[count];
    int shape = random.nextInt(4);
    for (int i = 0; i < count; i++) {
      offsets[i] =
          switch (shape) {
            case 0 -> i * width;
            case 1 -> i * 2 * width;
            case 2 -> (count - 1 - i) * 3 * width;
            default -> (i == 0 ? 0 : offsets[i - 1] + width) + random.nextLong(2 * width);
          };
    }
    Datatype type =
        switch (shape) {
          case 0 -> element;
          case 1 -> Datatype.vector(count, 1, 2, element);
          default -> Datatype.hindexedBlock(1, offsets, element);
        };
    return new Layout(type, offsets);
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private static MemorySegment copy(byte[] bytes, int place, Arena confined) {
    return place == 1
        ? MemorySegment.ofArray(bytes.clone())
        : (place == 0 ? confined : Arena.ofAuto()).allocateFrom(JAVA_BYTE, bytes);
  }

  private static long combine(Operator operator, long old, long given) {
    if (operator == Operator.REPLACE || operator == Operator.KEEP) {
      return operator == Operator.REPLACE ? given : old;
    }
    return operator == Operator.SUM
        ? old + given
        : operator == Operator.MAX ? Math.max(old, given) : Math.min(old, given);
  }

  private static long read(byte[] bytes, int at, int width) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    return switch (width) {
      case 1 -> buffer.get(at);
      case 2 -> buffer.getShort(at);
      case 4 -> buffer.getInt(at);
      default -> buffer.getLong(at);
    };
  }

  private static void write(byte[] bytes, int at, int width, long value) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    switch (width) {
      case 1 -> buffer.put(at, (byte) value);
      case 2 -> buffer.putShort(at, (short) value);
      case 4 -> buffer.putInt(at, (int) value);
      default -> buffer.putLong(at, value);
    }
  }
}
