package io.hyperslab.tests.h5read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.RangeException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Copier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Text and numbers that Java's own types cannot hold are neither changed nor lost. */
@Tag("reference")
class ForeignValuesTest {
  private static final String START = "import sys, h5py, numpy as np\n";

  @TempDir Path folder;

  @Test
  void bytesThatAreNotUtf8CanBeHadAndSurviveACopy() throws IOException {
    Path path =
        write(
            """
            f.create_dataset("v", data=[b"\\xb5m"], dtype=h5py.string_dtype("ascii"))
            f["padded"] = np.array([b"a\\0b", b"\\xe2\\x82"], "S4")
            f["table"] = np.array([(b"\\xff\\0x", 1)], [("name", "S3"), ("n", "i4")])
            f[b"caf\\xe9"], f[b"caf\\xe8"] = 1, 2
            f.attrs["units"] = np.bytes_(b"\\xb0C")
            f.attrs["pickle"] = np.bytes_(b"\\x80\\0.")
            f.attrs[b"\\xb5"] = 3
            """);
    try (ArrayFile file = ArrayFile.open(path)) {
      var texts = new Values.Texts(file.readStrings(file.variable("v")));
      assertThat(texts.bytes(0)).containsExactly(0xb5, 'm');
      assertThat(file.readStrings(file.variable("padded"))).containsExactly("a\0b", "\udce2\udc82");
      assertThat(file.readLong(file.variable("caf\udce8"))).isEqualTo(2);
      assertThat(file.attribute(Group.ROOT, "units").orElseThrow().text()).isEqualTo("\udcb0C");
    }
    assertCopyEqual(path);
    assertThat(Cli.run("dump", path).ok()).contains("\"\\265m\"", "\"a\\000b\"", "caf\\%e9");
  }

  @Test
  void longDoublesAreNarrowedOnlyOnRequestAndCopiedWhole() throws IOException {
    Path path =
        write(
            """
            f["v"] = np.array([np.longdouble(1) + np.longdouble(2) ** -60, np.longdouble("1e400")])
            f["pairs"] = f["v"][:].astype(np.clongdouble)
            f.attrs["third"] = np.longdouble(1) / 3
            """);
    try (ArrayFile file = ArrayFile.open(path)) {
      Variable v = file.variable("v");
      assertThat(file.readDouble(v, 0)).isEqualTo(1);
      assertThat(file.readDecoded(v, Region.at(0).sized(1))).containsExactly(1);
      assertThat(file.readFloats(v, Region.at(0).sized(1))).containsExactly(1);
      assertThatThrownBy(() -> file.readDoubles(v))
          .isInstanceOf(RangeException.class)
          .hasMessageContainingAll("/v", "element 1");
      assertThat(file.attribute(Group.ROOT, "third").orElseThrow().numbers().toDoubles())
          .containsExactly(1.0 / 3);
    }
    assertCopyEqual(path);
  }

  @Test
  void aStorageFillMarksNothingAsMissing() throws IOException {
    Path path = write("f.create_dataset('v', data=[0.0, 1.0, 0.0, 2.0], fillvalue=0.0)");
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readDecoded(file.variable("v"))).containsExactly(0, 1, 0, 2);
    }
  }

  @Test
  void noControlCharacterReachesTheTerminal() throws IOException {
    Path path =
        write(
            """
            f["a\\x1b[31m\\x9b"] = [1]
            f["text"] = "\\x9b2J\\x07"
            f.attrs["\\x9b"] = "\\x1b]0;title"
            f["link\\x9b"] = h5py.SoftLink("/\\x1b[2J\\x9b")
            f.create_dataset("outside\\x1b[2J", (1,), "i4", external=[("\\x9b.raw", 0, 4)])
            """);
    for (Tools.Result result :
        List.of(
            Cli.run("digest", path),
            Cli.run("dump", path),
            Cli.run("copy", "--to", "cdf5", path, folder.resolve("copy")))) {
      assertThat(result.status()).isEqualTo(1);
      assertThat(result.out() + result.err())
          .contains("\\x1b[2J")
          .doesNotContainPattern("[\\p{Cc}&&[^\t\n]]");
    }
  }

  @Test
  void zstandardWithAWideWindowIsReadInSilenceWithOrWithoutFlags() throws IOException {
    Path path =
        write(
            """
            import hdf5plugin
            data = np.zeros(36 << 20, "u1")
            data[:4096] = data[-4096:] = np.random.default_rng(1).integers(0, 256, 4096)
            f["plain"] = data
            f.create_dataset("wide", data=data, chunks=data.shape, **hdf5plugin.Zstd(clevel=20))
            """);
    for (Tools.Result result :
        List.of(
            Cli.run("digest", path), Jvm.run(List.of(), "io.hyperslab.cli.Main", "digest", path))) {
      assertThat(result.ok().lines().map(line -> line.substring(0, 64)).toList())
          .hasSize(2)
          .containsOnly(result.out().substring(0, 64));
      assertThat(result.err().lines()).allMatch(line -> line.contains("incubator"));
    }
  }

  private Path write(String statements) throws IOException {
    Path path = folder.resolve("foreign.h5");
    Tools.python(START + "f = h5py.File(sys.argv[1], 'w')\n" + statements + "\nf.close()", path);
    return path;
  }

  private void assertCopyEqual(Path path) throws IOException {
    Path copy = folder.resolve("copy.h5");
    Copier.to(Hdf5.FORMAT).copy(path, copy);
    Tools.python(
        START
            + """
            old, new = h5py.File(sys.argv[1]), h5py.File(sys.argv[2])
            assert set(old) == set(new) and set(old.attrs) == set(new.attrs)
            for name in old:
                assert old[name].dtype == new[name].dtype, name
                assert np.all(old[name][()] == new[name][()]), name
            for name in old.attrs:
                assert old.attrs[name] == new.attrs[name], name
            """,
        path,
        copy);
  }
}
