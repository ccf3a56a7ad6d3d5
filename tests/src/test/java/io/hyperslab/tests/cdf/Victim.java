package io.hyperslab.tests.cdf;

import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT8;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * Appends records until it is killed, and prints the record count after each commit. Arguments: the
 * file, the format, the number of ranks, and whether to fill and to redefine.
 */
final class Victim {
  static final int WIDTH = 1500;
  private static final int MOST_RECORDS = 2000;

  private Victim() {}

  public static void main(String[] args) throws IOException {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    schema.variable("wide", INT32, time, schema.dimension("x", WIDTH));
    schema.variable("stamp", INT32, time);
    boolean redefines = Boolean.parseBoolean(args[4]);
    for (int i = 0; redefines && i < 60; i++) {
      // A header of several pages cannot be replaced by one write.
      schema.attribute(schema.variable("spare" + i, INT8), "note", "n".repeat(100));
    }
    FileOptions filled = FileOptions.defaults();
    FileOptions options = Boolean.parseBoolean(args[3]) ? filled : filled.withoutFill();
    Ranks.threads(Integer.parseInt(args[2]))
        .run(world -> {
          Path path = Path.of(args[0]);
          try (ArrayFile file =
              ArrayFile.create(world, path, Cdf.valueOf(args[1]), schema.build(), options)) {
            for (int record = 0; record < MOST_RECORDS; record++) {
              if (redefines) {
                redefine(file, record);
              }
              append(world, file, record);
            }
            // A killer that was held up still finds an open file.
            System.in.read();
          }
        });
  }

  private static void append(Communicator world, ArrayFile file, int record) throws IOException {
    int share = WIDTH / world.size();
    int first = 1 + record * WIDTH + share * world.rank();
    file.writeAll(
        file.variable("wide"),
        Region.at(record, (long) share * world.rank()).sized(1, share),
        Slab.of(IntStream.range(first, first + share).toArray()));
    if (world.rank() == world.size() - 1) {
      file.writeLong(file.variable("stamp"), record + 1, record);
    }
    file.commit();
    if (world.rank() == 0) {
      System.out.print(record + 1 + "\n");
    }
  }

  private static void redefine(ArrayFile file, int record) throws IOException {
    var addition = Schema.builder();
    addition.attribute(Group.ROOT, "history", "h".repeat(1 + record % 50 * 97));
    if (record % 8 == 3) {
      Dimension[] axes =
          record % 16 == 3 ? new Dimension[] {file.dimension("time")} : new Dimension[0];
      addition.variable("added" + record, INT16, axes);
    }
    file.define(addition.build());
    file.rename(file.variables().get(2), "renamed" + "_".repeat(record % 9));
  }
}
