package io.hyperslab.tests.h5read;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.format.StoredChunk;
import io.hyperslab.internal.arrays.request.StoredChunks;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Jazzer's target for the codecs. An input's first byte picks a variable of a file, and the rest
 * overwrites its one chunk, which then either reads or gives an error that names the variable.
 */
public final class ChunkFuzzer {
  /** The file, in the working directory. */
  static final String TEMPLATE = "compressed.h5";

  private static byte[] intact;
  private static byte[] bytes;
  private static ArrayFile file;
  private static List<Variable> variables;

  private ChunkFuzzer() {}

  /** Opens the file once, over an array that each input changes. */
  public static void fuzzerInitialize() throws IOException {
    intact = Files.readAllBytes(Path.of(TEMPLATE));
    bytes = intact.clone();
    file = ArrayFile.open(bytes);
    variables = file.variables();
    // libdeflate takes over once a process has inflated 4 MiB.
    for (int i = 0; i < 1100; i++) {
      file.readInts("deflate");
    }
  }

  /** Tries one input. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length == 0) {
      return;
    }
    Variable variable = variables.get(Math.floorMod(input[0], variables.size()));
    StoredChunk chunk = chunkOf(file, variable);
    int at = (int) chunk.offsetBytes();
    System.arraycopy(intact, at, bytes, at, (int) chunk.sizeBytes());
    System.arraycopy(input, 1, bytes, at, (int) Math.min(chunk.sizeBytes(), input.length - 1));
    try {
      file.readInts(variable);
    } catch (CorruptFileException | UnsupportedFeatureException e) {
      if (!e.getMessage().contains(variable.path())) {
        throw new AssertionError("the error does not say where", e);
      }
    }
  }

  /** Writes an input for each of a file's chunks as it is. */
  static void writeSeeds(Path template, Path folder) throws IOException {
    byte[] all = Files.readAllBytes(template);
    try (ArrayFile source = ArrayFile.open(template)) {
      byte index = 0;
      for (Variable variable : source.variables()) {
        StoredChunk chunk = chunkOf(source, variable);
        int at = (int) chunk.offsetBytes();
        byte[] seed = Arrays.copyOfRange(all, at - 1, at + (int) chunk.sizeBytes());
        seed[0] = index++;
        Files.write(folder.resolve(variable.name()), seed);
      }
    }
  }

  private static StoredChunk chunkOf(ArrayFile source, Variable variable) throws IOException {
    var chunks = new ArrayList<StoredChunk>();
    StoredChunks.forEach(source, variable, chunks::add);
    return chunks.getFirst();
  }
}
