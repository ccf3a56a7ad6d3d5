package io.hyperslab.h5.filter;

import java.io.IOException;

/**
 * Decodes two of Blosc's codecs, whose streams are runs of literal bytes and matches of earlier
 * output. BloscLZ has no library in Java, and Snappy's print warnings.
 */
final class MatchStream {
  private static final int FAR = 8191;

  private final byte[] source;
  private final int sourceEnd;
  private final byte[] target;
  private final int start;
  private final int targetEnd;
  private int from;
  private int at;

  private MatchStream(
      byte[] source, int from, int sizeBytes, byte[] target, int at, int roomBytes) {
    this.source = source;
    this.from = from;
    this.target = target;
    this.at = at;
    sourceEnd = from + sizeBytes;
    start = at;
    targetEnd = at + roomBytes;
  }

  /** A {@link BlockDecoder}. Each item starts with {@code length:3 distance:5}. */
  static int bloscLz(byte[] source, int from, int sizeBytes, byte[] target, int at, int roomBytes)
      throws IOException {
    var stream = new MatchStream(source, from, sizeBytes, target, at, roomBytes);
    stream.literals((stream.next() & 31) + 1);
    while (stream.from < stream.sourceEnd) {
      int control = stream.next();
      long length = control >> 5;
      if (length == 0) {
        stream.literals(control + 1);
        continue;
      }
      for (int more = length == 7 ? 255 : 0; more == 255; length += more) {
        more = stream.next();
      }
      int distance = (control & 31) << 8 | stream.next();
      if (distance == FAR) {
        distance += stream.next() << 8 | stream.next();
      }
      stream.match(distance + 1, length + 2);
    }
    return stream.at - at;
  }

  /** A {@link BlockDecoder}. After the size, each item starts with {@code length:6 kind:2}. */
  static int snappy(byte[] source, int from, int sizeBytes, byte[] target, int at, int roomBytes)
      throws IOException {
    var stream = new MatchStream(source, from, sizeBytes, target, at, roomBytes);
    long statedBytes = 0;
    for (int shift = 0, digit = 128; digit >= 128; shift += 7) {
      digit = stream.next();
      statedBytes |= (digit & 127L) << shift;
    }
    while (stream.from < stream.sourceEnd) {
      int tag = stream.next();
      int length = tag >> 2;
      switch (tag & 3) {
        case 0 -> stream.literals((length < 60 ? length : stream.number(length - 59)) + 1);
        case 1 -> stream.match((tag >> 5) << 8 | stream.next(), (length & 7) + 4);
        case 2 -> stream.match(stream.number(2), length + 1);
        default -> stream.match(stream.number(4), length + 1);
      }
    }
    Codecs.require(statedBytes == stream.at - at, "a block is not of its stated size");
    return stream.at - at;
  }

  private int next() throws IOException {
    Codecs.require(from < sourceEnd, "a block ends early");
    return source[from++] & 0xff;
  }

  private long number(int sizeBytes) throws IOException {
    long value = 0;
    for (int i = 0; i < sizeBytes; i++) {
      value |= (long) next() << (8 * i);
    }
    return value;
  }

  private void literals(long length) throws IOException {
    Codecs.require(length <= sourceEnd - from, "a block ends early");
    Codecs.require(length <= targetEnd - at, "a block expands past its size");
    System.arraycopy(source, from, target, at, (int) length);
    from += (int) length;
    at += (int) length;
  }

  /** A match may run into its own output, which then repeats. */
  private void match(long distance, long length) throws IOException {
    Codecs.require(distance > 0 && distance <= at - start, "a match lies before the data");
    Codecs.require(length <= targetEnd - at, "a block expands past its size");
    int origin = at - (int) distance;
    for (int end = at + (int) length; at < end; ) {
      int step = Math.min(at - origin, end - at);
      System.arraycopy(target, origin, target, at, step);
      at += step;
    }
  }
}
