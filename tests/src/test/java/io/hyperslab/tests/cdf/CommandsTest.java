package io.hyperslab.tests.cdf;

import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT8;
import static io.hyperslab.pack.Primitive.UINT8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dump, digest and copy commands, as a user meets them. */
class CommandsTest {
  private static final String ON_A_TERMINAL =
      """
      import os, pty, sys
      sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))
      """;

  private Path folder;
  private Path source;
  private Path target;

  @BeforeEach
  void writeSource(@TempDir Path temporary) throws IOException {
    folder = temporary;
    source = folder.resolve("in: é.nc");
    target = folder.resolve("out: é.nc");
    var schema = Schema.builder();
    Dimension x = schema.dimension("x", 2);
    List<Variable> all =
        List.of(
            schema.variable("a,b", INT16, x),
            schema.variable("c", UINT8, x),
            schema.variable("d", FLOAT64, schema.unlimited("t"), x));
    try (ArrayFile file = ArrayFile.create(source, Cdf.V5, schema.build())) {
      file.write(all.get(0), Slab.of(new int[] {1, 2}));
      file.write(all.get(1), Slab.of(new int[] {3, 200}));
      file.writeDouble(all.get(2), 0.1, 0, 1);
    }
  }

  private static void requireOneMessage(Tools.Result result, int status, String... parts) {
    assertThat(result.status()).as(result.err()).isEqualTo(status);
    assertThat(result.err()).startsWith("hyperslab: ").hasLineCount(1).contains(parts);
  }

  @Test
  void dumpPrintsTheHeaderAndTheChosenData() throws IOException {
    String header =
        """
        netcdf in\\:\\ é {
        dimensions:
        \tx = 2 ;
        \tt = UNLIMITED ; // (1 currently)
        variables:
        \tshort a\\,b(x) ;
        \tubyte c(x) ;
        \tdouble d(t, x) ;
        """;
    assertThat(Cli.run("dump", "-h", source).ok()).isEqualTo(header + "}\n");
    assertThat(Cli.run("dump", "-v", "a\\,b,d", source).ok())
        .isEqualTo(header + "data:\n\n a\\,b = 1, 2 ;\n\n d =\n  _, 0.1 ;\n}\n");
    Tools.Result unknown = Cli.run("dump", "-v", "e", source);
    requireOneMessage(unknown, 1, "no variable 'e'");
    assertThat(unknown.out()).isEmpty();
  }

  @Test
  void digestReportsWhatItCannotReadAndGoesOn() throws IOException, NoSuchAlgorithmException {
    byte[] bytes = Files.readAllBytes(source);
    Files.write(target, Arrays.copyOf(bytes, bytes.length - 1));
    Tools.Result result = Cli.run("digest", folder.resolve("none.nc"), target, source);
    byte[] hash = MessageDigest.getInstance("SHA-256").digest(new byte[] {1, 0, 2, 0});
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out().lines())
        .hasSize(5)
        .startsWith(HexFormat.of().formatHex(hash) + "\t" + target + "\t/a,b");
    assertThat(result.err()).hasLineCount(2).contains("none.nc", "cannot read /d", "cut short");
  }

  @Test
  void copyIsSilentAndReplacesOnlyWhenForced() throws IOException {
    Files.writeString(target, "precious");
    requireOneMessage(Cli.run("copy", "--to", "cdf5", source, target), 1, "exists", "--force");
    assertThat(target).hasContent("precious");
    Tools.Result forced = Cli.run("copy", "-np", 3, "-f", "--to", "cdf5", source, target);
    assertThat(forced.ok() + forced.err()).isEmpty();
    assertThat(RandomFile.describe(target)).isEqualTo(RandomFile.describe(source));
  }

  @Test
  void aCopyThatFailsSaysWhyAndLeavesNothing() throws IOException {
    requireOneMessage(
        Cli.run("copy", "-np", 2, "--to", "cdf2", source, target),
        1,
        "hyperslab: " + target + ": CDF-2 cannot hold variable 'c': UINT8 needs CDF-5");
    requireOneMessage(
        Cli.run("copy", "--to", "cdf5", "--deflate", 1, source, target), 2, "no compression");
    byte[] bytes = Files.readAllBytes(source);
    Files.write(source, Arrays.copyOf(bytes, bytes.length - 1));
    requireOneMessage(Cli.run("copy", "-np", 3, "--to", "cdf5", source, target), 1, "cut short");
    assertThat(folder.toFile().list()).containsExactly(source.getFileName().toString());
  }

  @Test
  @Tag("reference")
  void copyShowsItsProgressOnATerminal() throws IOException {
    List<String> command = Cli.command("copy", "--to", "cdf5", source, target).command();
    assertThat(Tools.python(ON_A_TERMINAL, command)).contains("copy 100%").doesNotContain("WARN");
  }

  @Test
  void anInterruptedCopyLeavesNothing() throws IOException {
    var schema = Schema.builder();
    schema.variable("sparse", INT8, schema.dimension("x", 1L << 33));
    FileOptions sparse = FileOptions.defaults().withoutFill().replacing();
    ArrayFile.create(source, Cdf.V5, schema.build(), sparse).close();
    Process copy = Cli.command("copy", "-np", 2, "--to", "cdf5", source, target).start();
    try {
      while (copy.isAlive() && folder.toFile().list().length == 1) {
        LockSupport.parkNanos(1_000_000);
      }
      copy.toHandle().destroy();
      assertThat(copy.onExit().join().exitValue()).isEqualTo(143);
    } finally {
      copy.destroyForcibly();
    }
    assertThat(folder.toFile().list()).containsExactly(source.getFileName().toString());
  }
}
