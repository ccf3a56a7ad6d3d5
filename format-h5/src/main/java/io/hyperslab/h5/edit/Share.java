package io.hyperslab.h5.edit;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.encode.Bytes;
import io.hyperslab.internal.arrays.format.Access;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One rank's write, as every rank may know it.
 *
 * @param index its place among that rank's accesses
 */
record Share(int rank, int index, DatasetNode dataset, Region region) {
  /** Describes one rank's writes. */
  static List<Share> of(Model model, int rank, List<Access> accesses) {
    var shares = new ArrayList<Share>(accesses.size());
    for (Access access : accesses) {
      shares.add(new Share(rank, shares.size(), model.dataset(access.variable()), access.region()));
    }
    return shares;
  }

  /** Returns every rank's writes, in rank order. Collective. */
  static List<Share> gather(Model model, Communicator ranks, List<Share> mine) throws IOException {
    if (ranks.size() == 1) {
      return mine;
    }
    var out = new Bytes();
    for (Share share : mine) {
      byte[] path = share.dataset.path().getBytes(UTF_8);
      out.u32(share.index).u32(path.length).put(path);
      for (int axis = 0; axis < share.region.rank(); axis++) {
        out.u64(share.region.start(axis))
            .u64(share.region.count(axis))
            .u64(share.region.stride(axis));
      }
    }
    var all = new ArrayList<Share>();
    int rank = 0;
    for (byte[] encoded : ranks.allGather(out.toArray())) {
      for (var in = ByteBuffer.wrap(encoded).order(LITTLE_ENDIAN); in.hasRemaining(); ) {
        all.add(read(model, rank, in));
      }
      rank++;
    }
    return all;
  }

  private static Share read(Model model, int rank, ByteBuffer in) {
    int index = in.getInt();
    byte[] path = new byte[in.getInt()];
    in.get(path);
    var dataset = (DatasetNode) model.item(new String(path, UTF_8));
    long[][] fields = new long[3][dataset.shape.rank()];
    for (int axis = 0; axis < dataset.shape.rank(); axis++) {
      for (long[] field : fields) {
        field[axis] = in.getLong();
      }
    }
    return new Share(rank, index, dataset, Region.of(fields[0], fields[1]).strided(fields[2]));
  }

  /** Tells whether the write passes the dataset's end. */
  boolean grows() {
    boolean grows = false;
    for (int axis = 0; axis < region.rank(); axis++) {
      grows |= region.end(axis) > dataset.shape.length(axis);
    }
    return grows && !region.isEmpty();
  }

  /** Returns the shapes that some writes need, of the datasets that are too small. */
  static Map<DatasetNode, Shape> shapesFor(List<Share> shares) {
    var shapes = new LinkedHashMap<DatasetNode, Shape>();
    for (Share share : shares) {
      if (share.grows()) {
        long[] lengths = shapes.getOrDefault(share.dataset, share.dataset.shape).lengths();
        Arrays.setAll(lengths, axis -> Math.max(lengths[axis], share.region.end(axis)));
        shapes.put(share.dataset, Shape.of(lengths));
      }
    }
    return shapes;
  }
}
