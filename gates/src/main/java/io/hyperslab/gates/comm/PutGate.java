package io.hyperslab.gates.comm;

import static io.hyperslab.pack.Primitive.FLOAT64;

import io.hyperslab.gates.Within;
import io.hyperslab.pack.Datatype;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Describing a patch row by row, locking and putting it must cost about what copying it does. */
@State(Scope.Thread)
public class PutGate {
  private static final int EDGE = 1024;
  private static final long ROW_BYTES = (long) EDGE * Double.BYTES;

  @Param({"8", "1024"})
  public int width;

  private final IdleRanks ranks = new IdleRanks(EDGE * ROW_BYTES);
  private final Window window = ranks.get(0).window();
  private final MemorySegment target = ranks.get(1).window().memory();
  private final MemorySegment source =
      Arena.ofAuto().allocate(EDGE * ROW_BYTES, 4096).fill((byte) 1);
  private final long[] rows = LongStream.range(0, EDGE).map(row -> row * EDGE).toArray();

  @Benchmark
  public void handLoop() {
    for (long at = 0; at < EDGE * ROW_BYTES; at += ROW_BYTES) {
      MemorySegment.copy(source, at, target, at, (long) width * Double.BYTES);
    }
  }

  @Benchmark
  @Within(factor = 2, of = "handLoop")
  public void put() throws IOException {
    Datatype patch = Datatype.indexedBlock(width, rows, FLOAT64);
    try (Epoch epoch = window.lockExclusive(1)) {
      epoch.put(patch.over(source), 0, patch);
    }
  }

  @TearDown
  public void check() throws Exception {
    long endByte = (EDGE - 1) * ROW_BYTES + (long) width * Double.BYTES;
    boolean arrived = target.get(ValueLayout.JAVA_BYTE, endByte - 1) == 1;
    ranks.release();
    if (!arrived) {
      throw new IllegalStateException("the patch's last row did not arrive");
    }
  }
}
