package io.hyperslab.bench.pack;

import io.hyperslab.pack.Slab;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Supplier;

/** One layout in one direction, by the library or by hand. */
final class PackCase {
  private static final int BATCH_BYTES = 20_000_000;
  private static final int BATCHES = 9;

  private final Layout layout;
  private final boolean packs;
  private final boolean byHand;
  private final PackBuffers buffers;
  private final Supplier<Slab> binder;
  private final long batchCalls;

  PackCase(Layout layout, boolean packs, boolean byHand, PackBuffers buffers) {
    this.layout = layout;
    this.packs = packs;
    this.byHand = byHand;
    this.buffers = buffers;
    binder = layout.binder(buffers);
    batchCalls = 1 + BATCH_BYTES / binder.get().sizeBytes();
  }

  /** Returns the peer's name for this case; the peer has only the first hand loop. */
  String name() {
    String name = (packs ? "pack." : "unpack.") + layout.label();
    return !byHand ? name : packs && layout == Layout.VECTOR ? "pack.hand-loop" : "hand." + name;
  }

  boolean isByHand() {
    return byHand;
  }

  String kernel() {
    Slab slab = binder.get();
    return packs ? slab.packKernel(buffers.packed()) : slab.unpackKernel(buffers.packed());
  }

  private void run() {
    if (byHand) {
      runByHand(buffers);
    } else if (packs) {
      binder.get().pack(buffers.packed(), 0, ByteOrder.nativeOrder());
    } else {
      binder.get().unpack(buffers.packed(), 0, ByteOrder.nativeOrder());
    }
  }

  private void runByHand(PackBuffers on) {
    if (packs) {
      layout.packByHand(on);
    } else {
      layout.unpackByHand(on);
    }
  }

  void warmUp(long nanos) {
    long beginNanos = System.nanoTime();
    while (System.nanoTime() - beginNanos < nanos) {
      run();
    }
  }

  /** Returns the microseconds of a call as the peer does: the median of nine batches after one. */
  double microseconds() {
    double[] samples = new double[1 + BATCHES];
    for (int sample = 0; sample < samples.length; sample++) {
      long beginNanos = System.nanoTime();
      for (long call = 0; call < batchCalls; call++) {
        run();
      }
      samples[sample] = (System.nanoTime() - beginNanos) / 1e3 / batchCalls;
    }
    Arrays.sort(samples, 1, samples.length);
    return samples[1 + BATCHES / 2];
  }

  /** Tells whether a call leaves every buffer, gaps included, as the hand loop does. */
  boolean agreesWithHandLoop(PackBuffers spare) {
    buffers.scramble();
    spare.scramble();
    run();
    runByHand(spare);
    return buffers.holdsSameBytesAs(spare);
  }
}
