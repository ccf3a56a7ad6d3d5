package io.hyperslab.tests.h5write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** h5py and Hyperslab never both write one file. */
@Tag("reference")
class TwoWritersTest {
  private static final String NATIVE = "--enable-native-access=ALL-UNNAMED";
  private static final String NOT_NATIVE = "--illegal-native-access=deny";
  private static final String READ =
      "import h5py, sys; f = h5py.File(sys.argv[1]); print({k: f[k][:].tolist() for k in f if k != 'n'})";
  private static final String ADD =
      """
      import h5py, sys
      try:
          with h5py.File(sys.argv[1], "r+") as f:
              f["theirs"] = [7, 8]
      except BlockingIOError:
          print("refused")
      """;

  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void create() throws IOException {
    path = folder.resolve("shared.h5");
    var schema = Schema.builder();
    Variable ours = schema.variable("ours", Primitive.INT32, schema.unlimited("n"));
    try (ArrayFile file = ArrayFile.create(path, Hdf5.FORMAT, schema.build())) {
      file.append().set(ours, 1).commit();
    }
  }

  @Test
  void h5pyIsRefusedAsTheSecondWriterButMayRead() throws IOException {
    try (ArrayFile file = ArrayFile.open(path, FileOptions.defaults().writable())) {
      ArrayFile.open(path).close();
      assertThat(Tools.python(ADD, path)).isEqualTo("refused\n");
      assertThat(Tools.python(READ, path)).isEqualTo("{'ours': [1]}\n");
      file.writeLong(file.variable("ours"), 2, 1);
    }
    assertThat(Tools.python(ADD, path)).isEmpty();
    assertThat(Tools.python(READ, path)).isEqualTo("{'ours': [1, 2], 'theirs': [7, 8]}\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {NATIVE, NOT_NATIVE})
  void weAreRefusedAsTheSecondWriter(String option) throws IOException {
    String holding =
        "import h5py, subprocess, sys; f = h5py.File(sys.argv[1], 'r+'); subprocess.run(sys.argv[2:])";
    List<String> writer = Jvm.command(List.of(option), Writer.class, path, "pass").command();
    assertThat(Tools.python(holding, path, writer)).contains("already open for writing");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {ADD, "import h5py, sys; h5py.File(sys.argv[1], 'r+').attrs['theirs'] = 7"})
  void withoutNativeAccessTheChangeIsNoticedAndKept(String change) throws IOException {
    assertThat(Jvm.run(List.of(NOT_NATIVE), Writer.class, path, change).ok())
        .contains("changed by another program");
    String theirs =
        "import h5py, sys; f = h5py.File(sys.argv[1]); print(f.attrs.get('theirs') or f['theirs'][0], len(f['ours']))";
    assertThat(Tools.python(theirs, path)).isEqualTo("7 1\n");
  }

  /** Opens a file to write, lets some Python run, and then changes it; prints why it could not. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] args) throws IOException {
      try (ArrayFile file = ArrayFile.open(Path.of(args[0]), FileOptions.defaults().writable())) {
        Tools.python(args[1], args[0]);
        file.define(Group.ROOT, Attribute.of("title", "ours"));
        file.append().set(file.variable("ours"), 2).commit();
      } catch (HyperslabException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
