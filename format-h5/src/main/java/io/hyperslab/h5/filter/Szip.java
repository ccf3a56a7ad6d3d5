package io.hyperslab.h5.filter;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The szip filter: a size, then scanlines of samples in the code that {@link RiceDecoder} reads.
 * Pixels of 32 and 64 bits are first split into planes of bytes.
 *
 * <pre>
 * parameters = options pixelsPerBlock bitsPerPixel pixelsPerScanline
 * </pre>
 */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class Szip implements Codec {
  private static final int BIG_ENDIAN_OPTION = 16;
  private static final int PREDICTION_OPTION = 32;
  private static final int LARGEST_BLOCK = 64;
  private static final int MOST_BLOCKS_IN_LINE = 4096;

  @Override
  public int id() {
    return Filter.SZIP;
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    int options = parameters.get(0);
    int blockSamples = parameters.get(1);
    int pixelBits = parameters.get(2);
    int lineSamples = parameters.get(3);
    boolean planar = pixelBits == 32 || pixelBits == 64;
    int sampleBits = planar ? 8 : pixelBits;
    if (blockSamples < 2
        || blockSamples > LARGEST_BLOCK
        || blockSamples % 2 != 0
        || sampleBits < 1
        || sampleBits > 32
        || lineSamples < 1
        || lineSamples > MOST_BLOCKS_IN_LINE * blockSamples) {
      throw new IOException("its parameters " + parameters + " are not valid");
    }
    int sizeBytes = Codecs.fitting(source.order(LITTLE_ENDIAN).getInt(), target);
    int sampleBytes = sampleBits > 16 ? 4 : Math.ceilDiv(sampleBits, 8);
    if (sizeBytes % sampleBytes != 0) {
      throw new IOException("it holds no whole number of samples");
    }
    boolean bigEndian = (options & BIG_ENDIAN_OPTION) != 0;
    byte[] samples = planar ? new byte[sizeBytes] : target.array();
    var decoder =
        new RiceDecoder(
            new BitReader(source),
            sampleBits,
            blockSamples,
            Math.ceilDiv(lineSamples, blockSamples),
            (options & PREDICTION_OPTION) != 0);
    for (int at = 0; at < sizeBytes; ) {
      int count = Math.min(lineSamples, (sizeBytes - at) / sampleBytes);
      long[] line = decoder.nextInterval(count);
      for (int i = 0; i < count; i++) {
        for (int b = 0; b < sampleBytes; b++) {
          samples[at++] = (byte) (line[i] >>> (8 * (bigEndian ? sampleBytes - 1 - b : b)));
        }
      }
    }
    if (planar) {
      Shuffle.join(samples, target.array(), 0, sizeBytes, pixelBits / 8);
    }
    return sizeBytes;
  }
}
