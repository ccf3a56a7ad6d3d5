package io.hyperslab.gates.pack;

import io.hyperslab.gates.AllocatesNothing;
import io.hyperslab.gates.Within;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A vector with no gaps must cost what a plain copy does. */
@State(Scope.Thread)
public class ContiguousGate {
  private static final int DOUBLES = 16_384;

  private final MemorySegment memory = Arena.ofAuto().allocate(DOUBLES * 8L, 4096);
  private final MemorySegment packed = Arena.ofAuto().allocate(DOUBLES * 8L, 4096);
  private final Slab slab = Datatype.vector(DOUBLES, 1, 1, Primitive.FLOAT64).over(memory);

  @Benchmark
  public void plainCopy() {
    packed.copyFrom(memory);
  }

  @Benchmark
  @Within(factor = 1.5, of = "plainCopy")
  @AllocatesNothing
  public long pack() {
    return slab.pack(packed, 0, ByteOrder.nativeOrder());
  }
}
