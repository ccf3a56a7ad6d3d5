package io.hyperslab.array;

import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One record on its way to the end of a file, as a data logger writes it. Nothing reaches the file
 * before {@link #commit}, and the memory given is borrowed until then; a record that is given up
 * leaves no trace. Variables left unset hold the fill value; in plain HDF5 they do not grow until a
 * later record sets them. For one thread.
 */
public final class NextRecord {
  private final ArrayFile file;
  private final long index;
  private final Map<Variable, Slab> numbers = new LinkedHashMap<>();
  private final Map<Variable, Values> freeTexts = new LinkedHashMap<>();

  NextRecord(ArrayFile file, long index) {
    this.file = file;
    this.index = index;
  }

  /** Returns the record's index. Local. */
  public long index() {
    return index;
  }

  /** Sets all of a variable's values in this record. Local. */
  public NextRecord set(Variable variable, Slab values) throws IOException {
    numbers.put(recordVariable(variable), values);
    return this;
  }

  /** Sets a variable from doubles. Local. */
  public NextRecord set(Variable variable, double... values) throws IOException {
    return set(variable, Slab.of(values));
  }

  /** Sets a variable from floats. Local. */
  public NextRecord set(Variable variable, float... values) throws IOException {
    return set(variable, Slab.of(values));
  }

  /** Sets a variable from longs. Local. */
  public NextRecord set(Variable variable, long... values) throws IOException {
    return set(variable, Slab.of(values));
  }

  /** Sets a variable from ints. Local. */
  public NextRecord set(Variable variable, int... values) throws IOException {
    return set(variable, Slab.of(values));
  }

  /**
   * Sets a text variable. Every rank must set the same variables of variable-length strings. Local.
   */
  public NextRecord set(Variable variable, String... strings) throws IOException {
    Variable own = recordVariable(variable);
    var texts = new Values.Texts(List.of(strings));
    if (own.type().datatype().isPresent()) {
      return set(own, ValuePacker.pack(own, file.record(own, index), texts));
    }
    ValuePacker.check(own, file.record(own, index), texts);
    freeTexts.put(own, texts);
    return this;
  }

  /** Writes the record and commits the file. If a value is refused, none is written. Collective. */
  public void commit() throws IOException {
    file.session.exclusive(() -> {
      Batch batch = file.batch();
      try {
        Agreement.all(file.session.ranks(), "append", () -> post(batch));
        batch.completeAll();
      } finally {
        batch.cancel();
      }
      for (var text : freeTexts.entrySet()) {
        file.writeValues(text.getKey(), file.record(text.getKey(), index), text.getValue());
      }
      file.commit();
    });
  }

  private void post(Batch batch) throws IOException {
    if (file.nextRecord() != index) {
      throw new IllegalStateException(
          "record %s is no longer the next: %s has %s"
              .formatted(index, file.path(), file.nextRecord()));
    }
    for (var entry : numbers.entrySet()) {
      batch.write(entry.getKey(), file.record(entry.getKey(), index), entry.getValue());
    }
    batch.requireInRange();
  }

  private Variable recordVariable(Variable variable) throws IOException {
    Variable own = file.variable(variable.path());
    if (own.rank() == 0 || !own.dimensions().getFirst().isUnlimited()) {
      throw new IllegalArgumentException(own + " has no records: its first axis is not unlimited");
    }
    if (file.shape(own).length(0) > index && file.nextRecord() == index) {
      throw new IllegalArgumentException(
          "%s has a record %s already: it does not follow the file's record dimension"
              .formatted(own, index));
    }
    return own;
  }
}
