package io.hyperslab.h5.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.codec.Codec;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.StoredChunk;
import io.hyperslab.internal.arrays.request.StoredChunks;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each codec against its twin, against what hdf5plugin wrote (see compressed.py), and damaged. */
class CodecsTest {
  private static final int[] SQUARES = IntStream.range(0, 1003).map(i -> i * i / 1000).toArray();

  @Test
  void whatHdf5pluginWroteIsRead() throws IOException {
    try (ArrayFile file = ArrayFile.open(fixture())) {
      assertThat(file.variables()).hasSize(15);
      for (Variable variable : file.variables()) {
        assertThat(file.readInts(variable)).as(variable.path()).isEqualTo(SQUARES);
      }
    }
  }

  @Test
  void everyEncoderIsUndoneByItsDecoder() throws IOException {
    Random random = new Random(1);
    for (int id :
        new int[] {Filter.DEFLATE, Filter.ZSTANDARD, Filter.LZ4, Filter.LZF, Filter.BZIP2}) {
      for (int trial = 0; trial < (id == Filter.BZIP2 ? 8 : 60); trial++) {
        byte[] data = data(random);
        Filter filter = Filter.of(id, random.nextInt(10));
        var chunk = new ChunkBuffer();
        System.arraycopy(data, 0, chunk.reset(data.length), 0, data.length);
        assertThat(new Pipeline(List.of(filter)).encode(chunk)).isZero();
        var decoded = ByteBuffer.allocate(data.length);
        Codec codec = Codecs.find(id);
        assertThat(codec.decode(filter.parameters(), chunk.buffer(), decoded))
            .isEqualTo(data.length);
        assertThat(Arrays.mismatch(decoded.array(), data)).as("%s %s", filter, trial).isEqualTo(-1);
      }
    }
  }

  @Test
  void libdeflateAndTheJdkReadEachOther() throws IOException {
    assertThat(Libdeflate.IS_LOADED).isTrue();
    Random random = new Random(2);
    for (int trial = 0; trial < 100; trial++) {
      byte[] data = data(random);
      byte[] stream = new byte[2 * data.length + 64];
      byte[] first = new byte[data.length];
      byte[] second = new byte[data.length];
      int size = Libdeflate.deflate(trial % 10, data, data.length, stream, stream.length);
      assertThat(Deflate.inflateInJdk(stream, 0, size, first, 0, data.length))
          .isEqualTo(data.length);
      size = Deflate.deflateInJdk(trial % 10, ByteBuffer.wrap(data), ByteBuffer.wrap(stream));
      assertThat(Libdeflate.inflate(stream, 0, size, second, 0, data.length))
          .isEqualTo(data.length);
      assertThat(Arrays.equals(first, data) && Arrays.equals(second, data)).isTrue();
      // zlib stops at a stream's end, and so the HDF5 library reads chunks that have bytes to
      // spare.
      assertThat(Deflate.inflate(stream, 0, size + 3, second, 0, data.length))
          .isEqualTo(data.length);
    }
  }

  @Test
  void libdeflateNeverTakesDamageForData() {
    Random random = new Random(3);
    byte[] data = new byte[3000];
    for (int i = 0; i < data.length; i++) {
      data[i] = (byte) random.nextInt(1 + i % 50);
    }
    byte[] whole = new byte[4000];
    int size = Libdeflate.deflate(4, data, data.length, whole, whole.length);
    for (int at = 0; at < size; at++) {
      byte[] stream = whole.clone();
      stream[at] ^= (byte) (1 << random.nextInt(8));
      byte[] decoded = new byte[data.length];
      if (Libdeflate.inflate(stream, 0, size, decoded, 0, data.length) >= 0) {
        assertThat(Arrays.mismatch(decoded, data)).isEqualTo(-1);
      }
      assertThat(Libdeflate.inflate(whole, 0, at, decoded, 0, data.length)).isNegative();
    }
    assertThat(Libdeflate.inflate(whole, 0, size, data, 0, data.length - 1)).isNegative();
  }

  @Test
  void deflateSearchesLessOnlyWhileThatCostsNoSpace() throws IOException {
    var asked = new Pipeline(List.of(Filter.of(Filter.DEFLATE, 4)));
    var effort = new DeflateEffort(asked, Float.BYTES);
    Random random = new Random(5);
    var noise = new ChunkBuffer();
    var ramp = new ChunkBuffer();
    noise.reset(1 << 20);
    ramp.reset(1 << 20);
    for (int at = 0; at < 1 << 20; at += Float.BYTES) {
      ByteBuffer.wrap(noise.array()).putFloat(at, 280 + (float) random.nextGaussian());
      ByteBuffer.wrap(ramp.array()).putFloat(at, at);
    }
    var levels = new StringBuilder();
    for (int i = 0; i < 32; i++) {
      levels.append(
          effort.choose(i < 10 ? noise : ramp).filters().getFirst().parameters().getFirst());
    }
    assertThat(levels).hasToString("444" + "1".repeat(25) + "4444");
  }

  /** Only deflate and bzip2 carry a checksum; under the others some damage is other values. */
  @Test
  void aDamagedChunkIsAnErrorThatNamesItsVariable() throws IOException {
    byte[] whole = fixture();
    Random random = new Random(4);
    try (ArrayFile intact = ArrayFile.open(whole)) {
      for (Variable variable : intact.variables()) {
        var chunks = new ArrayList<StoredChunk>();
        StoredChunks.forEach(intact, variable, chunks::add);
        int refused = 0;
        for (int trial = 0; trial < 100; trial++) {
          try (ArrayFile file = ArrayFile.open(damaged(whole, chunks.getFirst(), random))) {
            int[] values = file.readInts(variable);
            if (List.of("deflate", "bzip2").contains(variable.name())) {
              assertThat(values).isEqualTo(SQUARES);
            }
          } catch (CorruptFileException | UnsupportedFeatureException e) {
            assertThat(e).hasMessageContaining("a chunk of dataset '" + variable.path() + "'");
            refused++;
          }
        }
        assertThat(refused > 0).as(variable.path()).isEqualTo(!variable.name().endsWith("none"));
      }
    }
  }

  private static byte[] damaged(byte[] file, StoredChunk chunk, Random random) {
    byte[] bytes = file.clone();
    int size = (int) chunk.sizeBytes();
    int from = random.nextInt(random.nextBoolean() ? 32 : size);
    for (int at = from; at < Math.min(size, from + (1 << random.nextInt(8))); at++) {
      bytes[(int) chunk.offsetBytes() + at] ^= (byte) random.nextInt(1, 256);
    }
    return bytes;
  }

  /** Stretches of noise and of a few letters, so that some blocks shrink and some do not. */
  private static byte[] data(Random random) {
    byte[] data = new byte[1 + random.nextInt(1 << random.nextInt(19))];
    for (int at = 0, letters = 1; at < data.length; at++) {
      letters = at % 70_000 == 0 ? 1 << (4 * random.nextInt(3)) : letters;
      data[at] = (byte) random.nextInt(letters);
    }
    return data;
  }

  private static byte[] fixture() throws IOException {
    try (InputStream in = CodecsTest.class.getResourceAsStream("/io/hyperslab/h5/compressed.h5")) {
      return in.readAllBytes();
    }
  }
}
