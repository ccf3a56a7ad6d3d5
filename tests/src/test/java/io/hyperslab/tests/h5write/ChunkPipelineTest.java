package io.hyperslab.tests.h5write;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.codec.Codec;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Schema;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tools.Digests;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Chunks between a write and the file, as a user's own codec sees them. */
class ChunkPipelineTest {
  private static final int CHUNK = 1 << 18;
  private static final int[] VALUES = IntStream.range(0, CHUNK).toArray();
  private static final Encoding CHUNKED = Encoding.defaults().withChunk(Shape.of(CHUNK));
  private static final Set<Thread> ENCODERS = ConcurrentHashMap.newKeySet();
  private static final Semaphore ENCODED = new Semaphore(0);

  @TempDir Path folder;

  /** Reverses a chunk's bytes, or fails if it has a parameter. */
  public static final class Reversal implements Codec {
    @Override
    public int id() {
      return 301;
    }

    @Override
    public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target) {
      for (int at = source.limit() - 1; at >= 0; at--) {
        target.put(source.get(at));
      }
      return target.position();
    }

    @Override
    public boolean canEncode(List<Integer> parameters) {
      return true;
    }

    @Override
    public int encode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
        throws IOException {
      if (!parameters.isEmpty()) {
        throw new IOException("out of order");
      }
      ENCODERS.add(Thread.currentThread());
      ENCODED.release();
      return decode(parameters, source, target);
    }
  }

  @Test
  void aHelperEncodesWhileTheCallerIsAwayUnlessTheHintSaysOneThread() throws Exception {
    for (int threads = 1; threads <= 2; threads++) {
      ENCODERS.clear();
      try (ArrayFile file =
          create(path(), CHUNKED.withFilters(List.of(Filter.of(301))), 1, threads)) {
        file.write(file.variable("v"), VALUES);
        assertThat(ENCODED.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
        assertThat(ENCODERS.contains(Thread.currentThread())).isEqualTo(threads == 1);
      }
      try (ArrayFile file = ArrayFile.open(path())) {
        assertThat(file.readInts("v")).isEqualTo(VALUES);
      }
    }
  }

  @Test
  void aChunkThatItsCodecLostIsNeverCommitted() throws IOException {
    ArrayFile file = create(path(), CHUNKED.withFilters(List.of(Filter.of(301, 1))), 1, 2);
    file.write(file.variable("v"), VALUES);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(file::commit)
          .isInstanceOf(HyperslabException.class)
          .hasMessageContainingAll("'/v'", "filter 301", "out of order");
    }
    assertThatThrownBy(file::close).hasMessageContaining("without committing");
  }

  @Test
  void aDigestThatOverlapsItsReadsKeepsTheirOrder() throws IOException, NoSuchAlgorithmException {
    MessageDigest expected = MessageDigest.getInstance("SHA-256");
    try (ArrayFile file = create(path(), CHUNKED.withShuffle().withZstandard(1), 40, 2)) {
      var bytes = ByteBuffer.allocate(4 * CHUNK).order(ByteOrder.LITTLE_ENDIAN);
      for (int i = 0; i < 40; i++) {
        file.write(
            file.variable("v"),
            Region.at((long) i * CHUNK).sized(CHUNK),
            bytes.putInt(0, i).array());
        expected.update(bytes.array());
      }
      assertThat(Digests.of(file, file.variable("v")))
          .isEqualTo(HexFormat.of().formatHex(expected.digest()));
    }
  }

  @Test
  void manyOpenFilesShareOneBoundOnTheHeap() throws IOException {
    Jvm.run(List.of("-Xmx48m"), ManyFiles.class, folder).ok();
    try (ArrayFile file = ArrayFile.open(folder.resolve("39.h5"))) {
      assertThat(file.readInts(file.variable("v"), Region.at(CHUNK).sized(CHUNK)))
          .isEqualTo(VALUES);
    }
  }

  /** Writes more whole chunks than its heap holds before it closes any file. */
  static final class ManyFiles {
    private ManyFiles() {}

    public static void main(String[] args) throws IOException {
      var files = new ArrayList<ArrayFile>();
      for (int i = 0; i < 40; i++) {
        ArrayFile file = create(Path.of(args[0], i + ".h5"), CHUNKED.withShuffle().withLz4(), 2, 4);
        files.add(file);
        file.write(file.variable("v"), Region.at(0).sized(CHUNK), VALUES);
        file.write(file.variable("v"), Region.at(CHUNK).sized(CHUNK), VALUES);
      }
      for (ArrayFile file : files) {
        file.close();
      }
    }
  }

  private static ArrayFile create(Path path, Encoding encoding, long chunks, int threads)
      throws IOException {
    var schema = Schema.builder();
    schema.variable("v", INT32, encoding, Shape.of(chunks * CHUNK));
    var options = FileOptions.defaults().replacing().withHint("h5_threads", "" + threads);
    return ArrayFile.create(path, Hdf5.FORMAT, schema.build(), options);
  }

  private Path path() {
    return folder.resolve("a.h5");
  }
}
