package io.hyperslab.tests.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.tests.support.EachFormat;
import io.hyperslab.tests.support.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A writer in another process, while this one closes handles and so drops its POSIX locks. */
class SecondWriterTest {
  private static final List<String> QUICK = List.of("-XX:TieredStopAtLevel=1");

  @TempDir Path folder;

  private static ArrayFile create(Path path, Format format) throws IOException {
    var schema = Schema.builder();
    schema.variable("counts", Primitive.INT32, schema.dimension("n", 2));
    schema.variable("log", Primitive.INT32, schema.unlimited("time"));
    return ArrayFile.create(path, format, schema.build());
  }

  @EachFormat
  void isRefusedAfterAReaderAndATaskOfThisProcessHaveClosed(Format format) throws IOException {
    Path path = folder.resolve("file");
    try (ArrayFile file = create(path, format)) {
      file.plan(file.variable("counts"))
          .write("counts", Region.at(0).sized(2), Slab.of(new int[] {1, 2}));
      ArrayFile.open(path).close();
      assertThat(Jvm.run(QUICK, Second.class, path).ok())
          .contains("already open for writing in another process");
    }
  }

  @Test
  void aWriterThatFindsItsLockTakenWritesNoMore() throws IOException, InterruptedException {
    Path path = folder.resolve("file");
    ArrayFile file = create(path, Cdf.V5);
    Files.newInputStream(path).close();
    Process second = Jvm.command(QUICK, Second.class, path).start();
    try {
      assertThat(second.inputReader().readLine()).isEqualTo("appended");
      ArrayFile.open(path).close();
      assertThatThrownBy(() -> file.append().set(file.variable("log"), 1).commit())
          .hasMessageContaining("opened for writing by another process");
      assertThatThrownBy(file::abort).hasMessageContaining("by another process");
    } finally {
      second.getOutputStream().close();
      second.waitFor();
    }
    try (ArrayFile reader = ArrayFile.open(path)) {
      assertThat(reader.readInts(reader.variable("log"))).containsExactly(7);
    }
  }

  /** Appends a record and holds the file until its input ends, or prints why it could not. */
  static final class Second {
    private Second() {}

    public static void main(String[] args) throws IOException {
      try (ArrayFile file = ArrayFile.open(Path.of(args[0]), FileOptions.defaults().writable())) {
        file.append().set(file.variable("log"), 7).commit();
        System.out.println("appended");
        System.in.readAllBytes();
      } catch (HyperslabException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
