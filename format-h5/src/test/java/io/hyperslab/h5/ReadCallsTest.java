package io.hyperslab.h5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.Decomposition;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every read call against every stored type: the right values, or an error that names the type. */
class ReadCallsTest {
  private static final Region BOTH = Region.at(0).sized(2);
  private static final Decomposition CELLS = Decomposition.of(Shape.of(2), new int[] {0, 1});

  @TempDir Path folder;
  private ArrayFile file;

  private interface NumberCall {
    Slab read(Variable variable) throws IOException;
  }

  private interface MemoryCall {
    void read(Variable variable, Slab target) throws IOException;
  }

  @BeforeEach
  void open() throws IOException {
    file = ArrayFile.open(FixturesTest.fixture("types.h5", folder));
  }

  @AfterEach
  void close() throws IOException {
    file.close();
  }

  @Test
  void numbersAreReadAsEveryKindOfNumberAndNotAsText() throws IOException {
    for (Variable variable : all("numbers", 15)) {
      for (NumberCall call : numberCalls()) {
        assertThat(Numbers.of(call.read(variable)).toDoubles())
            .as("%s", variable)
            .containsExactly(1, 100);
      }
      var values = (Numbers) file.readValues(variable, BOTH);
      assertThat(
              variable.type() instanceof ValueType.Opaque wide && wide.isFloat()
                  ? wide.toDoubles(values)
                  : values.toDoubles())
          .containsExactly(1, 100);
      if (variable.type().datatype().orElseThrow().sizeBytes() == 1) {
        assertThat(file.readBytes(variable, BOTH)).containsExactly(1, 100);
      } else {
        assertRefused(variable, "", () -> file.readBytes(variable, BOTH));
      }
      assertRefused(variable, "readValues", () -> file.readStrings(variable));
    }
  }

  @Test
  void textIsNoNumber() throws IOException {
    for (Variable variable : all("texts", 3)) {
      assertThat(file.readStrings(variable)).containsExactly("1", "100");
      assertThat(file.readValues(variable, BOTH)).isEqualTo(new Values.Texts(List.of("1", "100")));
      assertNoNumbers(variable, "strings");
    }
  }

  @Test
  void charactersAreNoNumbersEither() throws IOException {
    file.close();
    var schema = Schema.builder();
    Variable letters = schema.variable("letters", Primitive.CHAR, schema.dimension("n", 2));
    file = ArrayFile.create(folder.resolve("letters.nc"), NetCdf4.FORMAT, schema.build());
    file.writeStrings(letters, BOTH, List.of("ab"));
    assertThat(file.readStrings(letters)).containsExactly("ab");
    assertNoNumbers(letters, "strings");
  }

  @Test
  void structuresAreReadAsValuesOrAsTheNumbersThatTheyHold() throws IOException {
    for (Variable variable : all("others", 6)) {
      assertThat(file.readValues(variable, BOTH).toString()).as("%s", variable).contains("100");
      assertNoNumbers(variable, "values");
      assertRefused(variable, "readValues", () -> file.readStrings(variable));
    }
    float[] parts = new float[4];
    file.read(file.variable("others/complex"), BOTH, parts);
    assertThat(parts).containsExactly(1, 2, 100, 4);
    Variable mixed = file.variable("others/compound");
    assertRefused(mixed, "readValues", () -> file.read(mixed, BOTH, parts));
    assertThat(file.variable("others/opaque").type()).isInstanceOf(ValueType.Opaque.class);
  }

  private List<Variable> all(String group, int count) throws IOException {
    List<Variable> variables = file.variables(file.group(group));
    assertThat(variables).hasSize(count);
    return variables;
  }

  private List<NumberCall> numberCalls() {
    var calls =
        new ArrayList<NumberCall>(
            List.of(
                v -> Slab.of(file.readShorts(v, BOTH)),
                v -> Slab.of(file.readInts(v)),
                v -> Slab.of(file.readLongs(v)),
                v -> Slab.of(file.readFloats(v)),
                v -> Slab.of(file.readDoubles(v)),
                v -> Slab.of(file.readDecoded(v)),
                v -> Slab.of(new double[] {file.readDouble(v, 0), file.readLong(v, 1)})));
    List<MemoryCall> ways =
        List.of(
            (v, target) -> file.read(v, List.of(BOTH), target),
            (v, target) -> file.read(v, CELLS, target),
            (v, target) -> file.readAll(v, BOTH, target),
            (v, target) -> {
              Batch batch = file.batch();
              batch.read(v, BOTH, target);
              batch.complete();
            });
    for (MemoryCall way : ways) {
      for (Primitive held : Primitive.values()) {
        if (held != Primitive.BYTE && held != Primitive.CHAR) {
          calls.add(v -> {
            Slab target = held.over(new byte[2 * (int) held.sizeBytes()]);
            way.read(v, target);
            return target;
          });
        }
      }
    }
    return calls;
  }

  private void assertNoNumbers(Variable variable, String remedy) {
    for (NumberCall call : numberCalls()) {
      assertRefused(variable, remedy, () -> call.read(variable));
    }
  }

  private static void assertRefused(Variable variable, String remedy, ThrowingCallable call) {
    assertThatThrownBy(call, "a read of %s", variable)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(variable.path(), variable.type().toString())
        .message()
        .containsIgnoringCase(remedy);
  }
}
