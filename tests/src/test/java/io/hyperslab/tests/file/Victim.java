package io.hyperslab.tests.file;

import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.file.Access;
import io.hyperslab.file.ParallelFile;
import io.hyperslab.file.Position;
import io.hyperslab.file.Representation;
import io.hyperslab.file.View;
import io.hyperslab.hint.Hints;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Two ranks whose file meets a mishap, in a JVM of their own since a mishandled fault would end it.
 * Prints one line for each {@code IOException}. Arguments: full or cut, and a folder.
 */
final class Victim {
  private static final int INTS = 2 << 20;
  private static final int[] BLOCK_INTS = {1, 16, 1 << 18};
  private static final int WARM_CALLS = 6;

  private final Communicator world;
  private final Path path;
  private final Hints hints;
  private final View view;
  private final int[] values = new int[INTS];

  private Victim(Communicator world, Path path, String storage, int blockInts) {
    this.world = world;
    this.path = path;
    this.hints = Hints.none().with("storage", storage);
    Datatype tile = Datatype.resized(0, 8L * blockInts, Datatype.contiguous(blockInts, INT32));
    this.view = View.of(4L * blockInts * world.rank(), INT32, tile).in(Representation.EXTERNAL32);
    Arrays.fill(values, 7);
  }

  public static void main(String[] arguments) throws IOException {
    for (String storage : new String[] {"mapped", "aggregated"}) {
      for (int blockInts : BLOCK_INTS) {
        Path path = Path.of(arguments[1], storage + blockInts);
        Ranks.threads(2)
            .run(world -> {
              Victim victim = new Victim(world, path, storage, blockInts);
              if (arguments[0].equals("full")) {
                victim.fillTheDisk();
              } else {
                victim.cutUnder(true);
                victim.cutUnder(false);
              }
            });
        Files.delete(path);
      }
    }
  }

  private ParallelFile open() throws IOException {
    ParallelFile file = ParallelFile.open(world, path, Access.WRITE_OR_CREATE, hints);
    file.setView(view);
    return file;
  }

  /** The disk holds one call's data, but not two. */
  private void fillTheDisk() throws IOException {
    try (ParallelFile file = open()) {
      file.writeAll(Slab.of(values));
      try {
        file.writeAll(Slab.of(values));
      } catch (IOException e) {
        System.out.println("write: " + e.getMessage());
      }
      try {
        file.preallocate(1L << 30);
      } catch (IOException e) {
        System.out.println("preallocate: " + e.getMessage());
      }
      int[] found = new int[INTS];
      file.readAll(Position.at(0), Slab.of(found));
      if (!Arrays.equals(found, values)) {
        throw new IllegalStateException("the first write was damaged");
      }
    }
  }

  /** Cuts the file at random instants until one falls inside a call. */
  private void cutUnder(boolean writing) throws IOException {
    Random random = new Random(1);
    while (true) {
      CompletableFuture<Void> cut = CompletableFuture.completedFuture(null);
      try (ParallelFile file = open()) {
        // Longer than the data, so that no write can restore its length.
        file.resize(16L * INTS);
        file.writeAll(Slab.of(values));
        long callNanos = 0;
        for (int call = 0; ; call++) {
          if (call == WARM_CALLS && world.rank() == 0) {
            long delayNanos = (long) (random.nextDouble() * callNanos);
            cut =
                CompletableFuture.runAsync(
                    this::cut, CompletableFuture.delayedExecutor(delayNanos, TimeUnit.NANOSECONDS));
          }
          long beginNanos = System.nanoTime();
          if (!transfer(file, writing)) {
            break;
          }
          callNanos = System.nanoTime() - beginNanos;
        }
      } catch (IOException e) {
        System.out.println((writing ? "write: " : "read: ") + e.getMessage());
        return;
      } finally {
        cut.join();
        world.barrier();
      }
    }
  }

  /** Returns false once a read finds that the file was cut between calls. */
  private boolean transfer(ParallelFile file, boolean writing) throws IOException {
    if (writing) {
      return file.writeAll(Position.at(0), Slab.of(values)) == INTS;
    }
    long count = file.readAll(Position.at(0), Slab.of(values));
    if (!Arrays.stream(values).allMatch(value -> value == 7)) {
      throw new IllegalStateException("a read that succeeded gave wrong values");
    }
    return world.allReduce(count, Operator.MIN) == INTS;
  }

  private void cut() {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
      channel.truncate(100);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
