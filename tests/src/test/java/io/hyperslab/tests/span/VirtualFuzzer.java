package io.hyperslab.tests.span;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.h5.disk.Lookup3;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Jazzer's target: a file that names its neighbours either reads, or gives an error that names a
 * file. The checksums of its mappings are mended first, or no damage would get past them.
 */
public final class VirtualFuzzer {
  private static final Path PATH = Path.of("fuzzed.h5");
  private static final int HEAP_SIGNATURE = 0x4c4f4347;
  private static final int HEADER_BYTES = 16;

  private VirtualFuzzer() {}

  /** Tries one input, in the working directory. */
  public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
    tryAt(PATH, bytes);
  }

  /** Returns how many names could not be read. */
  static int tryAt(Path path, byte[] bytes) throws IOException {
    Files.deleteIfExists(path);
    Files.write(path, mended(bytes.clone()));
    int failures = 0;
    try (ArrayFile file = ArrayFile.open(path, FileOptions.defaults().followingLinks())) {
      for (Link link : file.links()) {
        try {
          if (link.kind() == Link.Kind.VARIABLE) {
            readEnds(file, file.variable(link.path()));
          }
        } catch (HyperslabException e) {
          failures += named(e);
        }
      }
    } catch (HyperslabException e) {
      failures += named(e);
    }
    return failures;
  }

  private static int named(HyperslabException e) {
    if (!e.getMessage().contains(".h5")) {
      throw new AssertionError("the error does not say where", e);
    }
    return 1;
  }

  private static byte[] mended(byte[] bytes) {
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    for (int heap = 0; heap + HEADER_BYTES < bytes.length; heap++) {
      int at = file.getInt(heap) == HEAP_SIGNATURE ? heap + 2 * HEADER_BYTES : bytes.length;
      while (at < bytes.length && file.getShort(at - HEADER_BYTES) != 0) {
        int size = file.getInt(at - Long.BYTES);
        if (size < Integer.BYTES || size > bytes.length - at) {
          break;
        }
        file.putInt(at + size - Integer.BYTES, Lookup3.hash(bytes, at, size - Integer.BYTES));
        at += HEADER_BYTES + ((size + 7) & -8);
      }
    }
    return bytes;
  }

  private static void readEnds(ArrayFile file, Variable variable) throws IOException {
    long[] start = file.shape(variable).lengths();
    long[] counts = new long[start.length];
    for (int axis = 0; axis < start.length; axis++) {
      counts[axis] = Math.min(start[axis], axis < 3 ? 8 : 1);
      start[axis] -= counts[axis];
    }
    file.readValues(variable, Region.of(new long[start.length], counts));
    file.readValues(variable, Region.of(start, counts));
  }
}
