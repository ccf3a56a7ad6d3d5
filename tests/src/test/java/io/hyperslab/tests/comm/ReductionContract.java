package io.hyperslab.tests.comm;

import static io.hyperslab.tests.comm.Round.slabs;
import static io.hyperslab.tests.comm.Round.value;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import io.hyperslab.tests.comm.Memory.Buffer;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;

/** Reduce, all-reduce, scans and reduce-scatter, with a built-in operator and a user's. */
record ReductionContract(Communicator world) {
  /** Composes maps x -> a x + b, held as two ints. The order of its operands matters. */
  static final Operator COMPOSE =
      Operator.of(
          "compose",
          Primitive.INT64,
          (left, right) -> {
            for (long i = 0; i < left.byteSize() / Long.BYTES; i++) {
              left.setAtIndex(
                  JAVA_LONG,
                  i,
                  compose(left.getAtIndex(JAVA_LONG, i), right.getAtIndex(JAVA_LONG, i)));
            }
          });

  record Fold(Operator operator, LongBinaryOperator twin) {
    /** The result at one position over the ranks before the given one. */
    long upTo(int endRank, int index) {
      long result = value(0, index);
      for (int rank = 1; rank < endRank; rank++) {
        result = twin.applyAsLong(result, value(rank, index));
      }
      return result;
    }
  }

  void run() throws IOException {
    scalars();
    scalarScans();
    localReductions();
    floatsAreRepeatable();
    itemsAreNeverSplit();
    // Nothing, whole exchanges, halved ones, and several pieces.
    for (int count : new int[] {0, 1, 301, 4099, 70_001}) {
      for (Fold fold :
          List.of(
              new Fold(Operator.SUM, Long::sum), new Fold(COMPOSE, ReductionContract::compose))) {
        try (Round round = new Round(world, count)) {
          reduce(round, fold);
          scan(round, fold);
          reduceScatter(round, fold);
        }
      }
    }
  }

  static long compose(long first, long second) {
    int factor = (int) second | 1;
    int offset = (int) (first >>> 32) * factor + (int) (second >>> 32);
    return (long) offset << 32 | Integer.toUnsignedLong(((int) first | 1) * factor);
  }

  private void scalars() throws IOException {
    long size = world.size();
    Check.equal(size * (size + 1) / 2, world.allReduce(world.rank() + 1, Operator.SUM));
    Check.equal(size - 0.5, world.allReduce(world.rank() + 0.5, Operator.MAX));
    double[] pair = {world.rank() == 0 ? 0 : 9, world.rank()};
    world.allReduce(Slab.of(pair), Slab.of(pair), Operator.MAX_LOCATION);
    Check.equal(size == 1 ? new double[] {0, 0} : new double[] {9, 1}, pair);
  }

  private void scalarScans() throws IOException {
    long rank = world.rank();
    Check.equal((rank + 1) * (rank + 2) / 2, world.scan(rank + 1, Operator.SUM));
    Check.equal(rank * (rank + 1) / 2, world.exclusiveScan(rank + 1, Operator.SUM));
    Check.equal(1L << rank, world.exclusiveScan(2, Operator.PRODUCT));
    Check.equal(rank == 0 ? Long.MAX_VALUE : 1 - rank, world.exclusiveScan(-rank, Operator.MIN));
    Check.equal((rank + 1) * 0.5, world.scan(0.5, Operator.SUM));
    Check.equal(
        rank == 0 ? Double.NEGATIVE_INFINITY : rank - 0.5,
        world.exclusiveScan(rank + 0.5, Operator.MAX));
    Check.equal(
        new Fold(COMPOSE, ReductionContract::compose).upTo(world.rank() + 1, 0),
        world.scan(value(world.rank(), 0), COMPOSE));
    Check.refused(
        IllegalArgumentException.class, "no identity", () -> world.exclusiveScan(1, COMPOSE));
    Check.refused(
        IllegalArgumentException.class,
        "no identity",
        () -> world.exclusiveScan(1.0, Operator.KEEP));
  }

  private void localReductions() {
    try (Round r = new Round(world, 1500)) {
      Buffer left = r.filled(r.count, i -> value(0, i));
      Buffer right = r.filled(r.count, i -> value(1, i));
      Buffer result = r.poisoned(r.count);
      Operator.SUM.combine(left.slab(), right.slab(), result.slab());
      result.expect(i -> value(0, i) + value(1, i));
      COMPOSE.combine(left.slab(), right.slab(), right.slab());
      right.expect(i -> compose(value(0, i), value(1, i)));
      Slab two = left.range(0, 2);
      Check.refused(
          IllegalArgumentException.class,
          "overlap",
          () -> Operator.SUM.combine(two, two, left.range(1, 2)));
      Check.refused(
          IllegalArgumentException.class,
          "must hold 16",
          () -> Operator.SUM.combine(two, right.slab(), two));
      Check.refused(
          IllegalArgumentException.class,
          "the right FLOAT64",
          () -> Operator.SUM.combine(two, Slab.of(new double[2]), two));
      left.expect(i -> value(0, i));
    }
  }

  /** The terms differ so much in size that another order of addition gives other bits. */
  private void floatsAreRepeatable() throws IOException {
    Random random = new Random(new SplittableRandom(world.rank()).nextLong());
    double[] terms = new double[5000];
    Arrays.setAll(terms, _ -> Math.scalb(random.nextGaussian(), random.nextInt(40)));
    double[] first = new double[terms.length];
    world.allReduce(Slab.of(terms), Slab.of(first), Operator.SUM);
    double[] roots = first.clone();
    world.broadcast(Slab.of(roots), 0);
    Check.equal(roots, first);
    for (int late = 0; late < Math.min(3, world.size()); late++) {
      LockSupport.parkNanos(world.rank() == late ? 3_000_000 : 0);
      double[] again = new double[terms.length];
      world.allReduce(Slab.of(terms), Slab.of(again), Operator.SUM);
      Check.equal(first, again);
      Check.equal(first[late], world.allReduce(terms[late], Operator.SUM));
    }
  }

  private void itemsAreNeverSplit() throws IOException {
    Operator keepLast =
        Operator.of(
            "keepLast",
            Datatype.contiguous(3, Primitive.INT64),
            (left, right) -> {
              Check.equal(0L, left.byteSize() % 24);
              Check.equal(0L, right.get(JAVA_LONG, 0) % 3);
              left.copyFrom(right);
            });
    long[] items = LongStream.range(0, 3 * 23_001).map(i -> i + 3L * world.rank()).toArray();
    world.allReduce(Slab.of(items), Slab.of(items), keepLast);
    Check.equal(
        LongStream.range(0, items.length).map(i -> i + 3L * (world.size() - 1)).toArray(), items);
  }

  private void reduce(Round r, Fold fold) throws IOException {
    int root = r.root();
    Buffer source = r.own(r.count);
    Buffer target = r.poisoned(r.count);
    world.reduce(source.slab(), target.slab(), fold.operator, root);
    target.expect(i -> r.rank == root ? fold.upTo(r.size, i) : Memory.POISON);
    world.allReduce(source.slab(), target.slab(), fold.operator);
    target.expect(i -> fold.upTo(r.size, i));
    source.expect(i -> value(r.rank, i));
    world.allReduce(source.slab(), source.slab(), fold.operator);
    source.expect(i -> fold.upTo(r.size, i));
  }

  private void scan(Round r, Fold fold) throws IOException {
    Buffer source = r.own(r.count);
    Buffer target = r.poisoned(r.count);
    world.exclusiveScan(source.slab(), target.slab(), fold.operator);
    target.expect(i -> r.rank == 0 ? Memory.POISON : fold.upTo(r.rank, i));
    world.scan(source.slab(), source.slab(), fold.operator);
    source.expect(i -> fold.upTo(r.rank + 1, i));
  }

  private void reduceScatter(Round r, Fold fold) throws IOException {
    int count = Math.ceilDiv(r.count, r.size);
    Buffer target = r.poisoned(count);
    world.reduceScatter(r.own(count * r.size).slab(), target.slab(), fold.operator);
    target.expect(i -> fold.upTo(r.size, r.rank * count + i));

    // One block is long enough for several pieces, and the others end at other places.
    IntUnaryOperator lengths = rank -> rank == 1 ? r.count : r.varying(rank) / r.size;
    List<Buffer> sources =
        r.forEachRank(to -> r.filled(lengths.applyAsInt(to), i -> value(r.rank, i + to)));
    Buffer own = r.poisoned(lengths.applyAsInt(r.rank));
    world.reduceScatter(slabs(sources), own.slab(), fold.operator);
    own.expect(i -> fold.upTo(r.size, i + r.rank));
  }
}
