package io.hyperslab.tests.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Allocates as many MiB as its argument says, and streams data between all pairs of ranks until
 * every buffer has been used. Rank 0 then prints what it has mapped.
 */
final class Traffic {
  private static final int BYTES_PER_PAIR = 1 << 20;
  private static final int ROUNDS = 13;

  private Traffic() {}

  public static void main(String[] args) throws IOException {
    try (Job job = Job.join()) {
      Communicator world = job.world();
      MemorySegment allocated = world.allocate(Long.parseLong(args[0]) << 20);
      allocated.fill((byte) (world.rank() + 1));
      world.broadcast(Slab.of(allocated), 0);
      assertThat(allocated.asByteBuffer().get((int) allocated.byteSize() - 1)).isEqualTo((byte) 1);

      // Peers cannot reach the heap, so these bytes pass through Aeron.
      byte[] source = new byte[BYTES_PER_PAIR * world.size()];
      byte[] target = new byte[source.length];
      for (int round = 0; round < ROUNDS; round++) {
        Arrays.fill(source, (byte) (round + world.rank()));
        world.allToAll(Slab.of(source), Slab.of(target));
        for (int peer = 0; peer < world.size(); peer++) {
          assertThat(target[(peer + 1) * BYTES_PER_PAIR - 1]).isEqualTo((byte) (round + peer));
        }
      }
      if (world.rank() == 0) {
        System.out.print(Files.readString(Path.of("/proc/self/maps")));
      }
    }
  }
}
