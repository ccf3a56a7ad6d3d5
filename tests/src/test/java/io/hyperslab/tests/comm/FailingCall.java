package io.hyperslab.tests.comm;

import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.comm.CartesianGrid;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.List;

/**
 * A collective call of three ranks, which no rank can finish without rank 0.
 *
 * @param mismatch what every rank is told if one of them makes the odd form of the call
 */
record FailingCall(String name, String mismatch, Body body) {
  static final int RANKS = 3;

  /** So many longs are not sent before their receive is known, even between hosts. */
  static final int LONGS = 9000;

  static final List<FailingCall> ALL =
      List.of(
          new FailingCall(
              "startBarrier",
              "rank . called (startB|b)arrier but rank . called (startB|b)arrier",
              (ranks, _, odd) -> {
                if (odd) {
                  ranks.barrier();
                } else {
                  ranks.startBarrier().await();
                }
              }),
          differing(
              "startBroadcast", (ranks, _, odd) -> ranks.startBroadcast(blocks(1, odd), 0).await()),
          differing(
              "startReduce",
              (ranks, _, odd) -> {
                ranks.startReduce(block(), block(), operator(odd), 0).await();
                ranks.barrier(); // A rank whose part goes by way of another is told only here.
              }),
          differing(
              "startAllReduce",
              (ranks, _, odd) -> ranks.startAllReduce(block(), block(), operator(odd)).await()),
          differing(
              "startAllGather",
              (ranks, _, odd) -> ranks.startAllGather(blocks(1, odd), blocks(RANKS, odd)).await()),
          differing(
              "startAllToAll",
              (ranks, _, odd) ->
                  ranks.startAllToAll(blocks(RANKS, odd), blocks(RANKS, odd)).await()),
          ofOtherSize(
              "CartesianGrid.exchange",
              (_, ring, odd) -> ring.exchange(blocks(2, odd), blocks(2, odd))),
          ofOtherSize(
              "CartesianGrid.startExchange",
              (_, ring, odd) -> ring.startExchange(blocks(2, odd), blocks(2, odd)).await()),
          differing("scan", (ranks, _, odd) -> ranks.scan(1.0, operator(odd))),
          differing(
              "exclusiveScan",
              (ranks, _, odd) -> {
                if (odd) {
                  ranks.exclusiveScan(1.0, Operator.SUM);
                } else {
                  ranks.exclusiveScan(1, Operator.SUM);
                }
              }),
          differing(
              "allReduce",
              (ranks, _, odd) ->
                  ranks.allReduce(
                      pair(),
                      pair(),
                      odd
                          ? Operator.maxLocation(FLOAT64, INT32)
                          : Operator.minLocation(FLOAT64, INT32))));

  /** Makes the call, on a periodic ring or on its communicator. */
  interface Body {
    void run(Communicator ranks, CartesianGrid ring, boolean odd) throws IOException;
  }

  void make(CartesianGrid ring, boolean odd) throws IOException {
    body.run(ring.communicator(), ring, odd);
  }

  private static FailingCall differing(String name, Body body) {
    String ranks = "rank (0 and rank 1|1 and rank 2) called ";
    return new FailingCall(
        name, ranks + name + "( with root 0)? with different sizes, types or operators", body);
  }

  private static FailingCall ofOtherSize(String name, Body body) {
    return new FailingCall(
        name, "in " + name + ", rank . sent \\d+ bytes but rank . expected \\d+", body);
  }

  private static Operator operator(boolean odd) {
    return odd ? Operator.MAX : Operator.SUM;
  }

  private static Slab block() {
    return blocks(1, false);
  }

  private static Slab blocks(int count, boolean odd) {
    return Slab.of(new long[count * (odd ? 1 : LONGS)]);
  }

  private static Slab pair() {
    return Datatype.struct(new long[] {1, 1}, new long[] {0, 8}, FLOAT64, INT32).over(new long[2]);
  }
}
