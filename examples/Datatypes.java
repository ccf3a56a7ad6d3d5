import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Packs a header and a matrix's column into one big-endian message, and unpacks it. */
void main() {
  double[] matrix = IntStream.range(0, 12).asDoubleStream().toArray(); // 4 rows of 3
  try (Arena arena = Arena.ofConfined()) {
    Datatype column = Datatype.vector(4, 1, 3, FLOAT64);
    Slab second = column.over(MemorySegment.ofArray(matrix), Double.BYTES, 1);
    Slab message = Slab.concat(INT32.over(new int[] {7, 4}), second);

    MemorySegment wire = arena.allocate(message.sizeBytes());
    message.pack(wire, 0, ByteOrder.BIG_ENDIAN);

    int[] header = new int[2];
    double[] values = new double[4];
    long position = Slab.of(header).unpack(wire, 0, ByteOrder.BIG_ENDIAN);
    Slab.of(values).unpack(wire, position, ByteOrder.BIG_ENDIAN);
    IO.println(Arrays.toString(header) + " " + Arrays.toString(values));
  }
}
