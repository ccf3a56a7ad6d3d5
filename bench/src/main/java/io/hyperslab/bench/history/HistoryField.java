package io.hyperslab.bench.history;

import io.hyperslab.HyperslabException;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Variable;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** One rank's values of a variable, a record after another, and the room to read them back. */
final class HistoryField {
  private static final long PAGE_BYTES = 4096;
  private static final byte POISON = (byte) 0xA5;

  final String path;
  final CellMap map;
  final boolean hasRecords;
  private final Primitive type;
  private final long recordBytes;
  private final MemorySegment source;
  private final MemorySegment target;

  /** Gives each cell 7 times the variable's number, 3 times the record, and its own flat index. */
  HistoryField(Variable variable, int number, CellMap map, HistoryWorkload options, Arena arena) {
    this.map = map;
    path = variable.path();
    hasRecords = ModelCase.hasRecords(variable);
    type = variable.type().primitive().orElseThrow();
    recordBytes = map.cells().length * type.sizeBytes();
    int records = hasRecords ? options.records() : 1;
    source = arena.allocate(recordBytes * records, PAGE_BYTES);
    target = arena.allocate(options.read() ? source.byteSize() : 0, PAGE_BYTES);
    for (int record = 0; record < records; record++) {
      MemorySegment values = values(map.cells(), 7L * number + 3L * record);
      MemorySegment.copy(values, 0, source, record * recordBytes, recordBytes);
    }
  }

  private MemorySegment values(long[] cells, long base) {
    return switch (type) {
      case FLOAT32 -> MemorySegment.ofArray(floats(cells, base));
      case FLOAT64 -> MemorySegment.ofArray(doubles(cells, base));
      default -> MemorySegment.ofArray(ints(cells, base));
    };
  }

  private static float[] floats(long[] cells, long base) {
    float[] values = new float[cells.length];
    for (int i = 0; i < cells.length; i++) {
      values[i] = (float) (base + cells[i]);
    }
    return values;
  }

  private static double[] doubles(long[] cells, long base) {
    double[] values = new double[cells.length];
    for (int i = 0; i < cells.length; i++) {
      values[i] = (double) (base + cells[i]);
    }
    return values;
  }

  private static int[] ints(long[] cells, long base) {
    int[] values = new int[cells.length];
    for (int i = 0; i < cells.length; i++) {
      values[i] = (int) (base + cells[i]);
    }
    return values;
  }

  long sizeBytes() {
    return source.byteSize();
  }

  /** Returns what a record is written from, or read to. */
  Slab memory(int record, boolean writing) {
    return type.over((writing ? source : target).asSlice(record * recordBytes, recordBytes));
  }

  void poison() {
    target.fill(POISON);
  }

  void verify() throws HyperslabException {
    long wrong = source.mismatch(target);
    if (wrong >= 0) {
      long at = wrong - wrong % type.sizeBytes();
      throw new HyperslabException(
          "%s, record %d: cell %d reads back as %s, not %s"
              .formatted(
                  path,
                  at / recordBytes,
                  map.cells()[(int) (at % recordBytes / type.sizeBytes())],
                  Numbers.of(type, target.asSlice(at, type.sizeBytes())),
                  Numbers.of(type, source.asSlice(at, type.sizeBytes()))));
    }
  }
}
