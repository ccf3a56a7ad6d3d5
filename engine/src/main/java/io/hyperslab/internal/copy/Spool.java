package io.hyperslab.internal.copy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Copies a variable whose old and new chunks lie across each other, as maps and time series do, by
 * way of an uncompressed file. One pass decodes each old chunk once, and another encodes each new
 * one once. The file lies beside the target, and never gets more than a temporary name.
 *
 * @param first boxes of whole chunks of the source
 * @param second boxes of whole chunks of the target
 */
record Spool(Tiling first, Tiling second) {
  private static final FileOptions DRAFT =
      FileOptions.defaults().withoutFill().publishingOnCommit().replacing();

  /** Collective. */
  void run(Communicator ranks, ArrayFile in, ArrayFile out, long roundBytes, CopyMeter meter)
      throws IOException {
    VariableRoute route = first.route;
    Shape shape = route.cut().shape();
    var schema = Schema.builder();
    Variable raw =
        schema.add(
            new Variable(
                "raw",
                bitsOf(route.elementBytes()),
                Arrays.stream(shape.lengths()).mapToObj(Dimension::anonymous).toList(),
                Encoding.defaults().withoutFill().withChunk(chunk())));
    long endBytes = meter.doneBytes() + route.sizeBytes();
    ArrayFile spool = ArrayFile.create(ranks, out.path(), Formats.plain(), schema.build(), DRAFT);
    try (Draft _ = spool::abort) {
      Tiling inward = first.along(new VariableRoute(route.source(), route.cut(), raw));
      new Pump(ranks, in, spool).run(List.of(inward), roundBytes, bytes -> meter.add(bytes / 2));
      Tiling outward = second.along(new VariableRoute(raw, Cut.whole(shape), route.target()));
      new Pump(ranks, spool, out).run(List.of(outward), roundBytes, bytes -> meter.add(bytes / 2));
    }
    meter.add(endBytes - meter.doneBytes());
  }

  private interface Draft extends AutoCloseable {
    @Override
    void close() throws IOException;
  }

  private static ValueType bitsOf(long elementBytes) {
    return switch (Math.toIntExact(elementBytes)) {
      case 1 -> ValueType.of(Primitive.INT8);
      case 2 -> ValueType.of(Primitive.INT16);
      case 4 -> ValueType.of(Primitive.INT32);
      case 8 -> ValueType.of(Primitive.INT64);
      default -> new ValueType.Opaque((int) elementBytes, "");
    };
  }

  /** One pass moves whole chunks. Takes the shape in which the other finds the longer runs. */
  private Shape chunk() {
    return runIn(first.largest, second.largest) >= runIn(second.largest, first.largest)
        ? first.largest
        : second.largest;
  }

  private static long runIn(Shape chunk, Shape box) {
    long length = 1;
    for (int axis = chunk.rank() - 1; axis >= 0; axis--) {
      length *= Math.min(chunk.length(axis), box.length(axis));
      if (box.length(axis) < chunk.length(axis)) {
        break;
      }
    }
    return length;
  }
}
