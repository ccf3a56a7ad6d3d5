package io.hyperslab.spark.read;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.spark.files.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** One task's reading: a batch for each block, or several for a large one. */
final class GridReader implements PartitionReader<ColumnarBatch> {
  private static final long BATCH_BYTES = 16 << 20;
  private static final long BATCH_CELLS = 1 << 20;

  /** What a value may take on its way through objects. */
  private static final long OBJECT_BYTES = 256;

  /** Travels to the executors. */
  record Factory(Broadcast<SerializableConfiguration> hadoop, Options options, StructType read)
      implements PartitionReaderFactory {
    @Override
    public boolean supportColumnarReads(InputPartition partition) {
      return true;
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      throw new UnsupportedOperationException("this source gives only columnar batches");
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      return new GridReader(this, ((GridScan.Partition) partition).shares());
    }
  }

  private final Factory factory;
  private final Iterator<GridScan.Share> shares;
  private final List<Reading> readings = new ArrayList<>();
  private Iterator<Region> regions = Collections.emptyIterator();
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
  private @Nullable ArrayFile file;

  private GridReader(Factory factory, List<GridScan.Share> shares) {
    this.factory = factory;
    this.shares = shares.iterator();
  }

  @Override
  public boolean next() throws IOException {
    while (!regions.hasNext()) {
      close();
      if (!shares.hasNext()) {
        return false;
      }
      open(shares.next());
    }
    Region region = regions.next();
    var vectors = new ColumnVector[readings.size()];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = readings.get(i).read(region);
    }
    batch = new ColumnarBatch(vectors, (int) region.elementCount());
    return true;
  }

  private void open(GridScan.Share share) throws IOException {
    file = share.input().open(factory.hadoop.value().value());
    readings.clear();
    long cellBytes = 1;
    for (Grid.Field field : new Grid(file, share.input(), factory.options).select(factory.read)) {
      readings.add(new Reading(field));
      cellBytes +=
          switch (field.column()) {
            case ValueColumn values ->
                OBJECT_BYTES
                    + values
                        .element()
                        .datatype()
                        .map(type -> type.sizeBytes())
                        .orElse(OBJECT_BYTES);
            case Column.Characters text when field.axis() == Grid.CELLS -> 16 + text.width();
            default -> 2L * Float.BYTES;
          };
    }
    long cells = Math.clamp(BATCH_BYTES / cellBytes, 1, BATCH_CELLS);
    regions =
        LongStream.range(share.from(), share.to())
            .mapToObj(share.blocks()::get)
            .flatMap(block -> cut(block, cells).stream())
            .iterator();
  }

  private static List<Region> cut(Region block, long cells) {
    if (block.elementCount() <= cells) {
      return List.of(block);
    }
    var parts = new ArrayList<Region>();
    Shape step = Boxes.stretch(block.shape(), cells);
    for (var walk = new ChunkWalk(block.shape().whole(), step); walk.next(); ) {
      parts.add(Boxes.part(block, walk.inRegion()));
    }
    return parts;
  }

  @Override
  public ColumnarBatch get() {
    return batch;
  }

  @Override
  public void close() throws IOException {
    try (ArrayFile _ = file) {
      file = null;
    }
  }
}
