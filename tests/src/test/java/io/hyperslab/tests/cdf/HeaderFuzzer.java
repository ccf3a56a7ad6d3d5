package io.hyperslab.tests.cdf;

import io.hyperslab.CorruptFileException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Variable;
import io.hyperslab.tools.Cdl;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Jazzer's target: any bytes either open and read, or give an error with the path and offset. */
public final class HeaderFuzzer {
  private static final long MOST_ELEMENTS = 256;
  private static final Path PATH = Path.of("fuzzed.nc");

  private HeaderFuzzer() {}

  /** Tries one input, in the working directory. */
  public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
    // Truncating a file to nothing would make ext4 flush it each time.
    Files.deleteIfExists(PATH);
    Files.write(PATH, bytes);
    try (ArrayFile file = ArrayFile.open(PATH)) {
      Cdl.printHeader(file, Writer.nullWriter());
      file.schema();
      for (Variable variable : file.variables()) {
        file.fillValue(variable);
        readFarCorner(file, variable);
      }
    } catch (CorruptFileException e) {
      if (e.offsetBytes() < 0 || !e.getMessage().startsWith(PATH + " at byte ")) {
        throw new AssertionError("the error does not say where", e);
      }
    }
  }

  private static void readFarCorner(ArrayFile file, Variable variable) throws IOException {
    long[] start = file.shape(variable).lengths();
    long[] counts = new long[start.length];
    long elements = 1;
    for (int axis = 0; axis < start.length; axis++) {
      counts[axis] = Math.min(start[axis], elements < MOST_ELEMENTS ? 2 : 1);
      start[axis] -= counts[axis];
      elements *= counts[axis];
    }
    file.readValues(variable, Region.of(start, counts));
  }
}
