package io.hyperslab.tests.h5read;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Variable;
import io.hyperslab.tools.Cdl;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Jazzer's target: every object of any bytes either reads, or gives an error with the path. */
public final class FileFuzzer {
  private static final long MOST_ELEMENTS = 256;
  private static final Path PATH = Path.of("fuzzed.h5");

  private interface Attempt {
    void run() throws IOException;
  }

  private FileFuzzer() {}

  /** Tries one input, in the working directory. */
  public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
    // Truncating a file to nothing would make ext4 flush it each time.
    Files.deleteIfExists(PATH);
    Files.write(PATH, bytes);
    attempt(() -> {
      try (ArrayFile file = ArrayFile.open(PATH)) {
        attempt(() -> file.attributes(Group.ROOT));
        attempt(() -> Cdl.printHeader(file, Writer.nullWriter()));
        for (Link link : file.links()) {
          if (link.kind() == Link.Kind.VARIABLE) {
            attempt(() -> readCorners(file, file.variable(link.path())));
          }
        }
      }
    });
  }

  private static void attempt(Attempt attempt) throws IOException {
    try {
      attempt.run();
    } catch (HyperslabException e) {
      if (!e.getMessage().contains(PATH.toString())) {
        throw new AssertionError("the error does not say where", e);
      }
    }
  }

  private static void readCorners(ArrayFile file, Variable variable) throws IOException {
    long[] start = file.shape(variable).lengths();
    long[] counts = new long[start.length];
    long elements = 1;
    for (int axis = 0; axis < start.length; axis++) {
      counts[axis] = Math.min(start[axis], elements < MOST_ELEMENTS ? 2 : 1);
      start[axis] -= counts[axis];
      elements *= counts[axis];
    }
    file.readValues(variable, Region.of(new long[start.length], counts));
    file.readValues(variable, Region.of(start, counts));
  }
}
