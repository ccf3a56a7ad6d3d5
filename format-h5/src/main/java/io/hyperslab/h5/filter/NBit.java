package io.hyperslab.h5.filter;

import io.hyperslab.h5.codec.Codec;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * The n-bit filter, which keeps only each number's significant bits. Its parameters describe the
 * element:
 *
 * <pre>
 * parameters = count unchanged elements type
 * type       = 1 size bigEndian precision offset     a number
 *            | 2 size type                           an array
 *            | 3 size members (offset type)*         a compound
 *            | 4 size                                anything else, kept whole
 * </pre>
 */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class NBit implements Codec {
  private interface Unpacker {
    void unpack(BitReader in, byte[] target, int at) throws IOException;
  }

  private record Part(int sizeBytes, Unpacker unpacker) {}

  @Override
  public int id() {
    return Filter.NBIT;
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    if (parameters.get(1) != 0) {
      int sizeBytes = Codecs.fitting(source.limit(), target);
      target.put(source);
      return sizeBytes;
    }
    Part element = part(parameters.listIterator(3), 0);
    int sizeBytes = Codecs.fitting((long) parameters.get(2) * element.sizeBytes(), target);
    Arrays.fill(target.array(), 0, sizeBytes, (byte) 0);
    repeated(element, sizeBytes).unpack(new BitReader(source), target.array(), 0);
    return sizeBytes;
  }

  private static Part part(Iterator<Integer> parameters, int depth) throws IOException {
    int kind = parameters.next();
    int sizeBytes = parameters.next();
    require(sizeBytes > 0 && depth <= Limits.TYPE_DEPTH);
    return new Part(
        sizeBytes,
        switch (kind) {
          case 1 -> number(sizeBytes, parameters.next() == 1, parameters.next(), parameters.next());
          case 2 -> repeated(part(parameters, depth + 1), sizeBytes);
          case 3 -> compound(parameters, sizeBytes, depth);
          case 4 -> number(sizeBytes, true, 8L * sizeBytes, 0);
          default -> throw new IOException("its parameters name the unknown class " + kind);
        });
  }

  private static Unpacker number(int sizeBytes, boolean bigEndian, long precision, int offsetBits)
      throws IOException {
    long endBit = offsetBits + precision;
    require(precision > 0 && offsetBits >= 0 && endBit <= 8L * sizeBytes);
    return (in, target, at) -> {
      for (int index = (int) ((endBit - 1) / 8); index >= offsetBits / 8; index--) {
        int low = (int) Math.max(0, offsetBits - 8L * index);
        int high = (int) Math.min(8, endBit - 8L * index);
        target[at + (bigEndian ? sizeBytes - 1 - index : index)] =
            (byte) (in.read(high - low) << low);
      }
    };
  }

  private static Unpacker repeated(Part element, int sizeBytes) throws IOException {
    require(sizeBytes % element.sizeBytes() == 0);
    return (in, target, at) -> {
      for (int offset = 0; offset < sizeBytes; offset += element.sizeBytes()) {
        element.unpacker().unpack(in, target, at + offset);
      }
    };
  }

  private static Unpacker compound(Iterator<Integer> parameters, int sizeBytes, int depth)
      throws IOException {
    int count = parameters.next();
    require(count > 0);
    var members = new ArrayList<Unpacker>();
    for (int i = 0; i < count; i++) {
      int offset = parameters.next();
      Part member = part(parameters, depth + 1);
      require(offset >= 0 && offset <= sizeBytes - member.sizeBytes());
      members.add((in, target, at) -> member.unpacker().unpack(in, target, at + offset));
    }
    return (in, target, at) -> {
      for (Unpacker member : members) {
        member.unpack(in, target, at);
      }
    };
  }

  private static void require(boolean rule) throws IOException {
    if (!rule) {
      throw new IOException("its parameters describe no valid type");
    }
  }
}
