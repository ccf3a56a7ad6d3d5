package io.hyperslab.gates.pack;

import io.hyperslab.bench.pack.Layout;
import io.hyperslab.bench.pack.PackBuffers;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The layouts of {@code bench pack} beside their hand loops. It holds no gate. */
@State(Scope.Thread)
public class LayoutBenchmark {
  @Param Layout layout = Layout.VECTOR;

  private final PackBuffers buffers = PackBuffers.allocate(Arena.ofAuto());
  private Slab slab = Slab.of(new byte[0]);

  @Setup
  public void bind() {
    slab = layout.binder(buffers).get();
  }

  @Benchmark
  public long pack() {
    return slab.pack(buffers.packed(), 0, ByteOrder.nativeOrder());
  }

  @Benchmark
  public long unpack() {
    return slab.unpack(buffers.packed(), 0, ByteOrder.nativeOrder());
  }

  @Benchmark
  public void packByHand() {
    layout.packByHand(buffers);
  }

  @Benchmark
  public void unpackByHand() {
    layout.unpackByHand(buffers);
  }
}
