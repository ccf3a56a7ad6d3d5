package io.hyperslab.spark.write;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.EncodedChunk;
import io.hyperslab.array.WritePlan;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.spark.files.Output;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The last tasks of a write, which make blocks of pieces. Each attempt leaves what the driver must
 * store in a part file of its own, and the driver reads only that of the attempt that Spark took.
 *
 * @param isLocal whether tasks see the driver's file, and so can write what has no filters
 */
record Assembly(
    Broadcast<Layout> layout,
    Broadcast<SerializableConfiguration> hadoop,
    WritePlan plan,
    URI folder,
    boolean isLocal)
    implements Serializable {

  /** A block with no filters, for a file that its task cannot see. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Plain(int store, Region region, byte[] bytes) implements Serializable {}

  /** Runs one attempt, on pieces in the order of their blocks, and returns its part's name. */
  Iterator<String> run(Iterator<Tuple2<Long, byte[]>> pieces) throws IOException {
    if (!pieces.hasNext()) {
      return Collections.emptyIterator();
    }
    var part = new Path(new Path(folder), UUID.randomUUID().toString());
    boolean writes = isLocal && Arrays.stream(layout.value().stores).anyMatch(this::isPlain);
    // Not recursive, or a straggler would make the folder anew.
    try (var out =
            new ObjectOutputStream(new BufferedOutputStream(system().createFile(part).build()));
        WritePlan.Task task = writes ? plan.open() : null) {
      Tuple2<Long, byte[]> piece = pieces.next();
      while (piece != null) {
        long number = piece._1();
        var block = new Block(layout.value(), number);
        for (;
            piece != null && piece._1() == number;
            piece = pieces.hasNext() ? pieces.next() : null) {
          block.add(piece._2());
        }
        emit(block, task, out);
      }
      out.writeObject(null);
    }
    return List.of(part.getName()).iterator();
  }

  private void emit(Block block, WritePlan.@Nullable Task task, ObjectOutputStream out)
      throws IOException {
    Store[] stores = layout.value().stores;
    for (int i = 0; i < stores.length; i++) {
      String path = stores[i].variable().path();
      Region region = stores[i].region(block.region);
      Slab values = stores[i].slab(block.values[i]);
      if (!isPlain(stores[i])) {
        for (EncodedChunk chunk : plan.encode(path, region, values)) {
          out.writeObject(chunk);
        }
      } else if (task != null) {
        task.write(path, region, values);
      } else {
        out.writeObject(new Plain(i, region, block.values[i]));
      }
      out.reset();
    }
  }

  private boolean isPlain(Store store) {
    return plan.filteredChunk(store.variable().path()).isEmpty();
  }

  /** Stores a part in the driver's file. */
  void take(String name, ArrayFile file) throws IOException {
    var part = new Path(new Path(folder), name);
    try (var in = new ObjectInputStream(new BufferedInputStream(system().open(part), 1 << 16))) {
      // Others may be able to write to the folder.
      in.setObjectInputFilter(
          ObjectInputFilter.Config.createFilter(
              "%s;%s;io.hyperslab.pack.*;!*"
                  .formatted(EncodedChunk.class.getName(), Plain.class.getName())));
      for (Object next = in.readObject(); next != null; next = in.readObject()) {
        if (next instanceof Plain plain) {
          Store store = layout.value().stores[plain.store];
          file.write(store.variable(), plain.region, store.slab(plain.bytes));
        } else if (!plan.take((EncodedChunk) next)) {
          throw new IllegalStateException("two tasks made " + next);
        }
      }
    } catch (ClassNotFoundException e) {
      throw new HyperslabException(part + " is no part of this write", e);
    }
  }

  private FileSystem system() throws IOException {
    return Output.systemOf(new Path(folder), hadoop.value().value());
  }
}
