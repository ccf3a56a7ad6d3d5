package io.hyperslab.tests.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
  private static final String PROGRAM =
      """
      import io.hyperslab.comm.*;

      void main(String[] args) throws IOException {
        try (Job job = Job.join()) {
          Communicator world = job.world();
          long sum = world.allReduce(world.rank() + 1, Operator.SUM);
          long process = ProcessHandle.current().pid();
          boolean oneJvm =
              world.allReduce(process, Operator.MIN) == world.allReduce(process, Operator.MAX);
          boolean small = Runtime.getRuntime().maxMemory() <= 48 << 20;
          if (world.rank() == 0) {
            IO.println(List.of(sum, oneJvm, small, getClass().desiredAssertionStatus()));
            IO.println(System.getProperty("word") + List.of(args));
          }
        }
      }
      """;

  @TempDir Path folder;
  @TempDir Path memory;

  @AfterEach
  void nothingIsLeft() {
    assertThat(memory).isEmptyDirectory();
  }

  private Tools.Result run(Object... arguments) throws IOException {
    return Tools.run(Jobs.run(memory, arguments).directory(folder.toFile()));
  }

  @ParameterizedTest
  @CsvSource({"processes, 3, '6, false'", "threads, 3, '6, true'", "processes, 1, '1, true'"})
  void oneProgramRunsOnAnyRanksWithItsOptionsAndArguments(String kind, int ranks, String expected)
      throws IOException {
    Files.writeString(folder.resolve("Sum.java"), PROGRAM);
    Tools.Result result =
        run(
            "-np",
            ranks,
            "--ranks",
            kind,
            "-Xmx48m",
            "-Dword=a=b c",
            "-J-ea",
            "Sum.java",
            "-np",
            "@x");
    String out = "[" + expected + ", true, true]\na=b c[-np, @x]\n";
    assertThat(result).isEqualTo(new Tools.Result(0, out, ""));
  }

  @Test
  void classesAreFoundInTheWorkingDirectoryOrOnTheClassPath() throws IOException {
    Path source = Files.writeString(folder.resolve("Hi.java"), "void main() { IO.println(7); }");
    var javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, "-proc:none", source.toString())).isZero();
    assertThat(run("-np", 1, "Hi").ok()).isEqualTo("7\n");
    Path classes = Files.createDirectory(folder.resolve("classes"));
    Files.move(folder.resolve("Hi.class"), classes.resolve("Hi.class"));
    assertThat(run("-np", 1, "-cp", "classes", "Hi").ok()).isEqualTo("7\n");
  }

  @ParameterizedTest
  @CsvSource({
    "-np 0 Main, 2, -np",
    "--ranks threads --transport udp Main, 2, --transport udp",
    "-np 2 --ranks threads no.Such, 1, the class no.Such is not on the class path",
  })
  void aMistakeGivesOneMessage(String words, int status, String message) throws IOException {
    Tools.Result result = run((Object[]) words.split(" "));
    assertThat(result.err().lines()).singleElement().asString().contains(message);
    assertThat(result.status()).isEqualTo(status);
  }
}
