package io.hyperslab.gates.file;

import static io.hyperslab.pack.Primitive.BYTE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hyperslab.comm.Communicator;
import io.hyperslab.file.Access;
import io.hyperslab.file.ParallelFile;
import io.hyperslab.file.Position;
import io.hyperslab.file.View;
import io.hyperslab.gates.Within;
import io.hyperslab.hint.Hints;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Writing short blocks through a view must cost what a hand loop into a bare mapping does. */
@State(Scope.Thread)
public class MappedWriteGate {
  private static final long DATA_BYTES = 4 << 20;
  private static final long BLOCK_BYTES = 64;

  private final MemorySegment data = Arena.ofAuto().allocate(DATA_BYTES, 4096).fill((byte) 1);
  private final Path path;
  private final ParallelFile file;
  private final FileChannel channel;

  /** Creates the file. */
  public MappedWriteGate() {
    try {
      path = Files.createTempFile("hyperslab-gate", ".bin");
      Hints mapped = Hints.none().with("storage", "mapped");
      file = ParallelFile.open(Communicator.self(), path, Access.WRITE, mapped);
      channel = FileChannel.open(path, READ, WRITE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Setup
  public void check() throws IOException {
    Datatype block = Datatype.contiguous(BLOCK_BYTES, BYTE);
    file.resize(2 * DATA_BYTES);
    file.setView(View.of(0, BYTE, Datatype.resized(0, 2 * BLOCK_BYTES, block)));
    view();
    byte[] written = Files.readAllBytes(path);
    for (int i = 0; i < written.length; i++) {
      if (written[i] != (i / BLOCK_BYTES + 1) % 2) {
        throw new IllegalStateException("byte " + i + " is wrong");
      }
    }
  }

  @TearDown
  public void delete() throws IOException {
    channel.close();
    file.close();
    Files.delete(path);
  }

  @Benchmark
  public void handLoop() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mapping = channel.map(FileChannel.MapMode.READ_WRITE, 0, 2 * DATA_BYTES, arena);
      for (long at = 0; at < DATA_BYTES; at += BLOCK_BYTES) {
        MemorySegment.copy(data, at, mapping, 2 * at, BLOCK_BYTES);
      }
    }
  }

  @Benchmark
  @Within(factor = 2.5, of = "handLoop")
  public long view() throws IOException {
    return file.write(Position.at(0), Slab.of(data));
  }
}
