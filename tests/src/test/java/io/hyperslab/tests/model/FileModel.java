package io.hyperslab.tests.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a file may hold. Every variable is a table, whose rows are records or are fixed. A cell has
 * several possible values after a write that failed, or that overwrote it and was not committed.
 */
final class FileModel {
  static final int FIXED_ROWS = 3;

  /** A variable, the value of its unwritten cells, and its width; one of width 1 has one axis. */
  record Table(Variable variable, long fill, int columns) {
    boolean hasRecords() {
      return variable.dimensions().getFirst().isUnlimited();
    }

    Region region(long row, long rows, long column, long width) {
      return variable.rank() == 1
          ? Region.at(row).sized(rows * width)
          : Region.at(row, column).sized(rows, width);
    }
  }

  private record Cell(String path, long index) {}

  final Map<String, Table> tables = new LinkedHashMap<>();
  final Map<String, Attribute> attributes = new TreeMap<>();
  long leastRecords;
  long mostRecords;
  private final Map<Cell, Set<Long>> cells = new HashMap<>();

  FileModel copy() {
    var copy = new FileModel();
    copy.tables.putAll(tables);
    copy.attributes.putAll(attributes);
    copy.leastRecords = leastRecords;
    copy.mostRecords = mostRecords;
    copy.cells.putAll(cells);
    return copy;
  }

  /** Notes that a cell now holds a value, or that it may. */
  void store(Table table, long row, long column, long value, boolean surely) {
    var cell = new Cell(table.variable.path(), row * table.columns + column);
    var values =
        new HashSet<>(surely ? Set.<Long>of() : cells.getOrDefault(cell, Set.of(table.fill)));
    values.add(value);
    cells.put(cell, values);
    if (table.hasRecords()) {
      grow(row + 1, surely);
    }
  }

  /** Notes an uncommitted write, which shows only where it overwrote something. */
  void overwrite(Table table, long row, long column, long value) {
    if (tables.containsKey(table.variable.path()) && (!table.hasRecords() || row < mostRecords)) {
      store(table, row, column, value, false);
    }
  }

  void grow(long records, boolean surely) {
    mostRecords = Math.max(mostRecords, records);
    leastRecords = surely ? Math.max(leastRecords, records) : leastRecords;
  }

  /** Reads the whole file, and requires that it is one that this model allows. */
  void requireHeldBy(ArrayFile file) throws IOException {
    assertThat(file.variables().stream().map(Variable::path))
        .containsExactlyInAnyOrderElementsOf(tables.keySet());
    assertThat(file.attributes(Group.ROOT))
        .containsExactlyInAnyOrderElementsOf(attributes.values());
    long records = file.recordCount();
    assertThat(records).as("records").isBetween(leastRecords, mostRecords);
    for (Table table : tables.values()) {
      long[] values = file.readLongs(table.variable);
      long size = (table.hasRecords() ? records : FIXED_ROWS) * table.columns;
      // In plain HDF5 a variable grows only when it is written itself.
      long least = table.hasRecords() && file.format() == Hdf5.FORMAT ? 0 : size;
      assertThat((long) values.length).as("the size of %s", table.variable).isBetween(least, size);
      for (int i = 0; i < size; i++) {
        long value = i < values.length ? values[i] : table.fill;
        Set<Long> possible =
            cells.getOrDefault(new Cell(table.variable.path(), i), Set.of(table.fill));
        if (!possible.contains(value)) {
          throw new AssertionError(
              "cell %s of %s (%s) is %s, not one of %s"
                  .formatted(i, table.variable, table.variable.encoding(), value, possible));
        }
      }
    }
  }

  /** Returns the first of some models that allows a file which has just been opened. */
  static FileModel matching(List<FileModel> models, ArrayFile file) throws IOException {
    try {
      FileModel model = models.getFirst().copy();
      model.requireHeldBy(file);
      long records = file.recordCount();
      model.leastRecords = records;
      model.mostRecords = records;
      model
          .cells
          .keySet()
          .removeIf(cell -> {
            Table table = model.tables.get(cell.path);
            return table.hasRecords() && cell.index >= records * table.columns;
          });
      return model;
    } catch (AssertionError mismatch) {
      if (models.size() == 1) {
        throw mismatch;
      }
      try {
        return matching(models.subList(1, models.size()), file);
      } catch (AssertionError other) {
        throw new AssertionError(
            other.getMessage() + "; or else " + mismatch.getMessage(), mismatch);
      }
    }
  }
}
