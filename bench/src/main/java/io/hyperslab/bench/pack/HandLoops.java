package io.hyperslab.bench.pack;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;

/** What a programmer would write for each layout without datatypes. */
final class HandLoops {
  /** Where the indexed layout's blocks begin, in floats. */
  static final long[] PLACES =
      LongStream.range(0, 20_000).map(i -> 9 * i + 3 * (i * i % 7 % 3)).toArray();

  private HandLoops() {}

  static void packStruct(MemorySegment header, MemorySegment memory, MemorySegment packed) {
    MemorySegment.copy(header, 0, packed, 0, 8);
    packVector(memory, packed, 8);
  }

  static void unpackStruct(MemorySegment header, MemorySegment memory, MemorySegment packed) {
    MemorySegment.copy(packed, 0, header, 0, 8);
    unpackVector(memory, packed, 8);
  }

  static void packVector(MemorySegment memory, MemorySegment packed, long at) {
    for (int i = 0; i < 128_000; i++) {
      packed.set(JAVA_DOUBLE_UNALIGNED, at + 8L * i, memory.get(JAVA_DOUBLE_UNALIGNED, 24L * i));
    }
  }

  static void unpackVector(MemorySegment memory, MemorySegment packed, long at) {
    for (int i = 0; i < 128_000; i++) {
      memory.set(JAVA_DOUBLE_UNALIGNED, 24L * i, packed.get(JAVA_DOUBLE_UNALIGNED, at + 8L * i));
    }
  }

  static void packFloatStride2(MemorySegment memory, MemorySegment packed) {
    for (int i = 0; i < 65_536; i++) {
      packed.set(JAVA_FLOAT_UNALIGNED, 4L * i, memory.get(JAVA_FLOAT_UNALIGNED, 8L * i));
    }
  }

  static void unpackFloatStride2(MemorySegment memory, MemorySegment packed) {
    for (int i = 0; i < 65_536; i++) {
      memory.set(JAVA_FLOAT_UNALIGNED, 8L * i, packed.get(JAVA_FLOAT_UNALIGNED, 4L * i));
    }
  }

  static void packRgbChannel(MemorySegment memory, MemorySegment packed) {
    for (int i = 0; i < 262_144; i++) {
      packed.set(JAVA_BYTE, i, memory.get(JAVA_BYTE, 3L * i));
    }
  }

  static void unpackRgbChannel(MemorySegment memory, MemorySegment packed) {
    for (int i = 0; i < 262_144; i++) {
      memory.set(JAVA_BYTE, 3L * i, packed.get(JAVA_BYTE, i));
    }
  }

  static void packXFace(MemorySegment memory, MemorySegment packed) {
    for (int z = 0; z < 128; z++) {
      for (int y = 0; y < 128; y++) {
        packed.set(
            JAVA_DOUBLE_UNALIGNED,
            1024L * z + 8L * y,
            memory.get(JAVA_DOUBLE_UNALIGNED, 8L * (((z + 1) * 130 + 1) * 130 + 1) + 1040L * y));
      }
    }
  }

  static void unpackXFace(MemorySegment memory, MemorySegment packed) {
    for (int z = 0; z < 128; z++) {
      for (int y = 0; y < 128; y++) {
        memory.set(
            JAVA_DOUBLE_UNALIGNED,
            8L * (((z + 1) * 130 + 1) * 130 + 1) + 1040L * y,
            packed.get(JAVA_DOUBLE_UNALIGNED, 1024L * z + 8L * y));
      }
    }
  }

  static void packYFace(MemorySegment memory, MemorySegment packed) {
    for (int z = 0; z < 128; z++) {
      MemorySegment.copy(memory, 8L * (((z + 1) * 130 + 1) * 130 + 1), packed, 1024L * z, 1024);
    }
  }

  static void unpackYFace(MemorySegment memory, MemorySegment packed) {
    for (int z = 0; z < 128; z++) {
      MemorySegment.copy(packed, 1024L * z, memory, 8L * (((z + 1) * 130 + 1) * 130 + 1), 1024);
    }
  }

  static void packInterior(MemorySegment memory, MemorySegment packed) {
    for (int z = 0; z < 32; z++) {
      for (int y = 0; y < 32; y++) {
        MemorySegment.copy(
            memory, 4L * (((z + 2) * 36 + y + 2) * 36 + 2), packed, 128L * (32 * z + y), 128);
      }
    }
  }

  static void unpackInterior(MemorySegment memory, MemorySegment packed) {
    for (int z = 0; z < 32; z++) {
      for (int y = 0; y < 32; y++) {
        MemorySegment.copy(
            packed, 128L * (32 * z + y), memory, 4L * (((z + 2) * 36 + y + 2) * 36 + 2), 128);
      }
    }
  }

  static void packParticles(MemorySegment memory, MemorySegment packed) {
    for (int i = 0; i < 10_000; i++) {
      packed.set(JAVA_DOUBLE_UNALIGNED, 28L * i, memory.get(JAVA_DOUBLE_UNALIGNED, 56L * i));
      packed.set(
          JAVA_DOUBLE_UNALIGNED, 28L * i + 8, memory.get(JAVA_DOUBLE_UNALIGNED, 56L * i + 8));
      packed.set(
          JAVA_DOUBLE_UNALIGNED, 28L * i + 16, memory.get(JAVA_DOUBLE_UNALIGNED, 56L * i + 16));
      packed.set(JAVA_INT_UNALIGNED, 28L * i + 24, memory.get(JAVA_INT_UNALIGNED, 56L * i + 48));
    }
  }

  static void unpackParticles(MemorySegment memory, MemorySegment packed) {
    for (int i = 0; i < 10_000; i++) {
      memory.set(JAVA_DOUBLE_UNALIGNED, 56L * i, packed.get(JAVA_DOUBLE_UNALIGNED, 28L * i));
      memory.set(
          JAVA_DOUBLE_UNALIGNED, 56L * i + 8, packed.get(JAVA_DOUBLE_UNALIGNED, 28L * i + 8));
      memory.set(
          JAVA_DOUBLE_UNALIGNED, 56L * i + 16, packed.get(JAVA_DOUBLE_UNALIGNED, 28L * i + 16));
      memory.set(JAVA_INT_UNALIGNED, 56L * i + 48, packed.get(JAVA_INT_UNALIGNED, 28L * i + 24));
    }
  }

  static void packIndexed(MemorySegment memory, MemorySegment packed) {
    for (int i = 0; i < PLACES.length; i++) {
      packed.set(JAVA_LONG_UNALIGNED, 12L * i, memory.get(JAVA_LONG_UNALIGNED, 4L * PLACES[i]));
      packed.set(
          JAVA_FLOAT_UNALIGNED, 12L * i + 8, memory.get(JAVA_FLOAT_UNALIGNED, 4L * PLACES[i] + 8));
    }
  }

  static void unpackIndexed(MemorySegment memory, MemorySegment packed) {
    for (int i = 0; i < PLACES.length; i++) {
      memory.set(JAVA_LONG_UNALIGNED, 4L * PLACES[i], packed.get(JAVA_LONG_UNALIGNED, 12L * i));
      memory.set(
          JAVA_FLOAT_UNALIGNED, 4L * PLACES[i] + 8, packed.get(JAVA_FLOAT_UNALIGNED, 12L * i + 8));
    }
  }

  static void packTranspose(MemorySegment memory, MemorySegment packed) {
    for (int x = 0; x < 512; x++) {
      for (int y = 0; y < 512; y++) {
        packed.set(
            JAVA_DOUBLE_UNALIGNED,
            4096L * x + 8L * y,
            memory.get(JAVA_DOUBLE_UNALIGNED, 8L * x + 4096L * y));
      }
    }
  }

  static void unpackTranspose(MemorySegment memory, MemorySegment packed) {
    for (int x = 0; x < 512; x++) {
      for (int y = 0; y < 512; y++) {
        memory.set(
            JAVA_DOUBLE_UNALIGNED,
            8L * x + 4096L * y,
            packed.get(JAVA_DOUBLE_UNALIGNED, 4096L * x + 8L * y));
      }
    }
  }
}
