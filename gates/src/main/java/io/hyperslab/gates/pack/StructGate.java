package io.hyperslab.gates.pack;

import io.hyperslab.bench.pack.Layout;
import io.hyperslab.bench.pack.PackBuffers;
import io.hyperslab.gates.AllocatesNothing;
import io.hyperslab.gates.Within;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Putting a vector in a struct, over two allocations, must not slow its packing. */
@State(Scope.Thread)
public class StructGate {
  private final PackBuffers buffers = PackBuffers.allocate(Arena.ofAuto());
  private final Slab vector = Layout.VECTOR.binder(buffers).get();
  private final Slab struct = Layout.STRUCT_VECTOR.binder(buffers).get();

  @Benchmark
  public void handLoop() {
    Layout.STRUCT_VECTOR.packByHand(buffers);
  }

  @Benchmark
  @AllocatesNothing
  public long bareVector() {
    return vector.pack(buffers.packed(), 0, ByteOrder.nativeOrder());
  }

  @Benchmark
  @Within(factor = 1.5, of = "handLoop")
  @Within(factor = 1.5, of = "bareVector")
  @AllocatesNothing
  public long structOfVector() {
    return struct.pack(buffers.packed(), 0, ByteOrder.nativeOrder());
  }
}
