package io.hyperslab.h5.disk;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Bob Jenkins's lookup3 hash with seed 0, which HDF5 uses for checksums and to index names. */
public final class Lookup3 {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final int ROUND_BYTES = 12;

  private int a;
  private int b;
  private int c;

  private Lookup3(int lengthBytes) {
    a = 0xdeadbeef + lengthBytes;
    b = a;
    c = a;
  }

  /** Hashes a whole array. */
  public static int hash(byte[] bytes) {
    return hash(bytes, 0, bytes.length);
  }

  /** Hashes part of an array. */
  public static int hash(byte[] bytes, int offsetBytes, int lengthBytes) {
    var state = new Lookup3(lengthBytes);
    if (lengthBytes == 0) {
      return state.c;
    }
    int at = offsetBytes;
    int end = offsetBytes + lengthBytes;
    for (; end - at > ROUND_BYTES; at += ROUND_BYTES) {
      state.absorb(bytes, at);
      state.mix(4, 6, 8);
      state.mix(16, 19, 4);
    }
    byte[] tail = new byte[ROUND_BYTES];
    System.arraycopy(bytes, at, tail, 0, end - at);
    state.absorb(tail, 0);
    return state.finish();
  }

  private void absorb(byte[] bytes, int at) {
    a += (int) WORD.get(bytes, at);
    b += (int) WORD.get(bytes, at + 4);
    c += (int) WORD.get(bytes, at + 8);
  }

  private void mix(int first, int second, int third) {
    a = (a - c) ^ Integer.rotateLeft(c, first);
    c += b;
    b = (b - a) ^ Integer.rotateLeft(a, second);
    a += c;
    c = (c - b) ^ Integer.rotateLeft(b, third);
    b += a;
  }

  private int finish() {
    c = fold(c, b, 14);
    a = fold(a, c, 11);
    b = fold(b, a, 25);
    c = fold(c, b, 16);
    a = fold(a, c, 4);
    b = fold(b, a, 14);
    return fold(c, b, 24);
  }

  private static int fold(int target, int source, int distance) {
    return (target ^ source) - Integer.rotateLeft(source, distance);
  }
}
