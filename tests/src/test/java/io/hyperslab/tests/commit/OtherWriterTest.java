package io.hyperslab.tests.commit;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Once another library has changed a killed writer's file, it stays as that library left it. */
@Tag("reference")
class OtherWriterTest {
  private static final String CHANGER =
      """
      import h5py, os, sys
      for path in sys.argv[2:]:
          with h5py.File(path, 'r+') as f:
              exec(sys.argv[1])
              print([f[name][:].tolist() for name in 'abc'])
          if 'padded' in sys.argv[1]:
              os.truncate(path, os.path.getsize(path) + 100)
      """;

  @TempDir Path folder;

  /** The last leaves the file longer than it claims, as a commit of ours does. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "pass",
        "f['new'] = range(1000)",
        "f['a'].resize([1])",
        "f['b'].resize([5]); f['b'][4] = 9",
        "f['c'].resize([7]) # padded"
      })
  void aJournalThatNoLongerMatchesIsNeverReplayed(String change) throws IOException {
    List<Path> files = killedInACommit();
    List<String> expected = Tools.python(CHANGER, change, files).lines().toList();
    assertThat(expected.stream().distinct()).hasSizeGreaterThan(2);
    for (int i = 0; i < files.size(); i++) {
      assertThat(values(files.get(i))).isEqualTo(expected.get(i));
      ArrayFile.open(files.get(i), FileOptions.defaults().writable()).close();
      assertThat(values(files.get(i))).isEqualTo(expected.get(i));
    }
  }

  private static String values(Path path) throws IOException {
    return Picture.of(path).values().subMap("/a", "/d").values().toString();
  }

  private List<Path> killedInACommit() throws IOException {
    var disk = new SimulatedDisk(folder);
    Schema.Builder schema = Schema.builder();
    for (String name : List.of("a", "b", "c")) {
      schema.variable(name, INT32, Dimension.anonymousUnlimited());
    }
    int start = 0;
    var files = new ArrayList<Path>();
    try (var file =
        ArrayFile.create(disk.path("a"), Hdf5.FORMAT, schema.build(), SimulatedDisk.OPTIONS)) {
      for (int record = 0; record < 2; record++) {
        for (var variable : file.variables()) {
          file.writeLong(variable, record + 1, record);
        }
        start = disk.now();
        file.commit();
      }
      for (int at = start; at <= disk.now(); at++) {
        files.add(
            Files.write(folder.resolve("k" + at), disk.history().afterKill("a", at).orElseThrow()));
      }
    }
    return files;
  }
}
