package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.Decomposition;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A model's history file grows with its ranks, and each rank keeps as many scattered cells. What a
 * rank allocates, which bounds what it holds, must not grow with them.
 */
class RankMemoryTest {
  private static final int LEVELS = 16;
  private static final int COLUMNS_PER_RANK = 256;
  private static final int VARIABLES = 24;

  /** The aggregators' buffers have a fixed limit, which this small job should reach at once. */
  private static final FileOptions OPTIONS =
      FileOptions.defaults().replacing().withoutFill().withHint("cb_buffer_size", "65536");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "false, mapped, false",
    "false, mapped, true",
    "false, aggregated, false",
    "true, mapped, false",
    "true, mapped, true",
    "true, aggregated, false"
  })
  void sixteenRanksEachNeedNoMoreThanFour(boolean netCdf4, String storage, boolean regions)
      throws IOException {
    Format format = netCdf4 ? NetCdf4.FORMAT : Cdf.V5;
    mostBytes(4, format, storage, regions); // Loading classes allocates too.
    long few = mostBytes(4, format, storage, regions);
    long many = mostBytes(16, format, storage, regions);
    assertThat(few).isPositive();
    assertThat(many).isLessThan(few * 3 / 2);
  }

  private long mostBytes(int ranks, Format format, String storage, boolean regions)
      throws IOException {
    FileOptions options = OPTIONS.withHint("storage", storage);
    var mostOnHeap = new LongAccumulator(Math::max, 0);
    var allOnHeap = new LongAdder();
    var mostOffHeap = new LongAccumulator(Math::max, 0);
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Ranks.threads(ranks)
        .run(world -> {
          long beforeBytes = threads.getCurrentThreadAllocatedBytes();
          mostOffHeap.accumulate(write(world, format, options, regions));
          long ownBytes = threads.getCurrentThreadAllocatedBytes() - beforeBytes;
          mostOnHeap.accumulate(ownBytes);
          allOnHeap.add(ownBytes);
        });
    // An aggregator makes garbage for each packet of every rank, so there the mean has to do.
    long onHeap = storage.equals("aggregated") ? allOnHeap.sum() / ranks : mostOnHeap.get();
    return onHeap + mostOffHeap.get();
  }

  /** Returns the most that the file held off the heap. */
  private long write(Communicator world, Format format, FileOptions options, boolean regions)
      throws IOException {
    long columns = (long) COLUMNS_PER_RANK * world.size();
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension level = schema.dimension("lev", LEVELS);
    Dimension column = schema.dimension("ncol", columns);
    for (int i = 0; i < VARIABLES; i++) {
      schema.variable("field" + i, FLOAT32, time, level, column);
    }
    long[] cells = new long[LEVELS * COLUMNS_PER_RANK];
    List<Region> boxes = new ArrayList<>();
    for (int i = 0; i < cells.length; i++) {
      cells[i] = (long) i * world.size() + (world.rank() + i * (i + 1L) / 2) % world.size();
      boxes.add(Region.at(0, cells[i] / columns, cells[i] % columns).sized(1, 1, 1));
    }
    Decomposition own = Decomposition.of(Shape.of(LEVELS, columns), cells);
    Slab values = Slab.of(new float[cells.length]);
    Path path = folder.resolve("history.nc");
    try (ArrayFile file = ArrayFile.create(world, path, format, schema.build(), options)) {
      Batch batch = file.batch();
      for (Variable variable : file.variables()) {
        var _ =
            regions ? batch.write(variable, boxes, values) : batch.write(variable, 0, own, values);
      }
      batch.completeAll();
      file.commit();
      return file.peakOffHeapBytes();
    }
  }
}
