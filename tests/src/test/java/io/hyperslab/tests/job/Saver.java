package io.hyperslab.tests.job;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Notes;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/** A rank that holds an unpublished checkpoint, and finishes it when it is told to stop. */
public final class Saver {
  /** The name of the checkpoint, in which each rank stores the step that it reached. */
  public static final String CHECKPOINT = "checkpoint.nc";

  /** How the program hears of SIGTERM. */
  public enum Hearing {
    ASKING,
    HOOK,
    DEAF
  }

  private Saver() {}

  /** Takes a folder and a {@link Hearing}. */
  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[0]);
    Hearing hearing = Hearing.valueOf(args[1]);
    var told = new AtomicBoolean();
    var saved = new Semaphore(0);
    if (hearing == Hearing.HOOK) {
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(() -> {
                told.set(true);
                saved.acquireUninterruptibly();
              }));
    }
    try (Job job = Job.join()) {
      Communicator world = job.world();
      var schema = Schema.builder();
      Variable reached =
          schema.variable("step", Primitive.INT64, schema.dimension("rank", world.size()));
      FileOptions options = FileOptions.defaults().publishingOnCommit();
      try (var file =
          ArrayFile.create(world, folder.resolve(CHECKPOINT), Cdf.V5, schema.build(), options)) {
        long step = 0;
        while (hearing == Hearing.ASKING
            ? !job.stopRequested()
            : world.allReduce(told.get() ? 1 : 0, Operator.MAX) == 0) {
          if (step++ == 0) {
            new Notes(folder).ready(world.rank());
          }
          Thread.sleep(10);
        }
        Thread.sleep(500); // Saving takes longer than the JVM would to exit.
        file.writeLong(reached, step, world.rank());
        file.sync();
      }
    } finally {
      saved.release();
    }
  }
}
