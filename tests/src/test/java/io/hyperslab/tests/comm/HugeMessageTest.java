package io.hyperslab.tests.comm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sizes past what an int can hold, on each path that moves bytes. */
@Tag("heavy")
@Timeout(300)
class HugeMessageTest {
  private static final long WORDS = (1L << 28) + 1001;

  /** Threads stream confined memory in frames, and processes use the kernel's single copy. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMessageAndAReductionOverTwoGibibytes(boolean threads, @TempDir Path folder)
      throws IOException {
    Launcher.ranks(2)
        .withThreads(threads)
        .withJvmOptions(List.of("-XX:MaxDirectMemorySize=5g"))
        .run(Rank.class.getName(), List.of(folder.toString()));
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("0", "1");
  }

  static final class Rank {
    private Rank() {}

    public static void main(String[] args) throws IOException {
      try (Job job = Job.join();
          Arena arena = Arena.ofConfined()) {
        Communicator world = job.world();
        MemorySegment memory = arena.allocate(JAVA_LONG, WORDS);
        Slab data = Primitive.INT64.over(memory);
        if (world.rank() == 0) {
          for (long i = 0; i < WORDS; i++) {
            memory.setAtIndex(JAVA_LONG, i, i);
          }
          world.send(data, 1, 0);
        } else {
          Check.equal(8 * WORDS, world.receive(data, 0, 0).sizeBytes());
        }
        world.allReduce(data, data, Operator.SUM);
        for (long i = 0; i < WORDS; i++) {
          if (memory.getAtIndex(JAVA_LONG, i) != 2 * i) {
            throw new AssertionError("word " + i + " is " + memory.getAtIndex(JAVA_LONG, i));
          }
        }
        Files.createFile(Path.of(args[0], String.valueOf(world.rank())));
      }
    }
  }
}
