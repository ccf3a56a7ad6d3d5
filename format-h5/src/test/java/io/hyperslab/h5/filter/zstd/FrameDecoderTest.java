package io.hyperslab.h5.filter.zstd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.zstd.ZstdJavaCompressor;
import io.airlift.compress.v3.zstd.ZstdNativeCompressor;
import io.airlift.compress.v3.zstd.ZstdNativeDecompressor;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Decodes what libzstd encodes at every level, and what the Java encoder does with a checksum. */
class FrameDecoderTest {
  @Test
  void randomDataComesBack() throws IOException {
    for (int seed = 0; seed < Integer.getInteger("hyperslab.seeds", 400); seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      byte[] data = data(random, random.nextInt(1 << random.nextInt(20)));
      int level = random.nextInt(-3, data.length < 50_000 ? 23 : 12);
      byte[] frame =
          encode(level == 0 ? new ZstdJavaCompressor() : new ZstdNativeCompressor(level), data);
      ByteBuffer twice = ByteBuffer.allocate(2 * frame.length).put(frame).put(frame).flip();
      byte[] decoded = new byte[2 * data.length];
      assertThat(FrameDecoder.decode(twice, decoded, 0, decoded.length)).isEqualTo(decoded.length);
      assertThat(Arrays.mismatch(data, 0, data.length, decoded, data.length, decoded.length))
          .as("seed %s", seed)
          .isEqualTo(-1);
    }
  }

  @Test
  void libzstdReadsWhatOurEncoderWritesAndItIsAboutAsSmall() throws IOException {
    long oursBytes = 0;
    long theirsBytes = 0;
    for (int seed = 0; seed < Integer.getInteger("hyperslab.seeds", 600); seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      byte[] data = data(random, 1 + random.nextInt(1 << random.nextInt(20)));
      byte[] frame = new byte[data.length + 64];
      int size = FrameEncoder.encode(data, data.length, frame);
      byte[] decoded = new byte[2 * data.length];
      new ZstdNativeDecompressor().decompress(frame, 0, size, decoded, 0, data.length);
      FrameDecoder.decode(ByteBuffer.wrap(frame, 0, size), decoded, data.length, data.length);
      assertThat(
              Arrays.mismatch(
                  decoded, ByteBuffer.allocate(decoded.length).put(data).put(data).array()))
          .as("seed %s", seed)
          .isEqualTo(-1);
      oursBytes += size;
      theirsBytes += encode(new ZstdNativeCompressor(1), data).length;
    }
    assertThat(oursBytes).isLessThan(theirsBytes * 11 / 10);
  }

  @Test
  void damageIsNeverTakenForData() {
    Random random = new Random(1);
    int noticed = 0;
    for (int trial = 0; trial < 3000; trial++) {
      byte[] data = data(random, 2000);
      byte[] frame = encode(new ZstdJavaCompressor(), data);
      frame[random.nextInt(frame.length)] ^= (byte) (1 << random.nextInt(8));
      byte[] decoded = new byte[data.length];
      try {
        FrameDecoder.decode(ByteBuffer.wrap(frame), decoded, 0, decoded.length);
        assertThat(decoded).isEqualTo(data);
      } catch (IOException | IndexOutOfBoundsException | BufferUnderflowException _) {
        noticed++;
      }
    }
    assertThat(noticed).isGreaterThan(2700);
  }

  @Test
  void outputStopsAtItsLimit() {
    byte[] frame = encode(new ZstdJavaCompressor(), data(new Random(2), 1000));
    assertThatThrownBy(() -> FrameDecoder.decode(ByteBuffer.wrap(frame), new byte[2000], 0, 999))
        .hasMessageContaining("expands past");
  }

  /** Stretches of skewed letters, runs and repeats, so that every kind of section occurs. */
  private static byte[] data(Random random, int sizeBytes) {
    byte[] data = new byte[sizeBytes];
    int longest = 2 << random.nextInt(18);
    int letters = 1 << random.nextInt(9);
    for (int at = 0; at < sizeBytes; ) {
      int end = Math.min(sizeBytes, at + 1 + random.nextInt(longest));
      int back =
          at == 0 || random.nextBoolean()
              ? 0
              : 1 + random.nextInt(Math.min(at, 1 << random.nextInt(20)));
      for (; at < end; at++) {
        data[at] = back > 0 ? data[at - back] : (byte) random.nextInt(1 + random.nextInt(letters));
      }
    }
    return data;
  }

  private static byte[] encode(Compressor compressor, byte[] data) {
    byte[] frame = new byte[compressor.maxCompressedLength(data.length)];
    return Arrays.copyOf(frame, compressor.compress(data, 0, data.length, frame, 0, frame.length));
  }
}
