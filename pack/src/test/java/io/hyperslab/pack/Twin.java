package io.hyperslab.pack;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** Does each copy twice, by the library and byte by byte, and compares whole buffers. */
final class Twin {
  static final ByteOrder NATIVE = ByteOrder.nativeOrder();
  static final ByteOrder SWAPPED =
      NATIVE.equals(ByteOrder.BIG_ENDIAN) ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;

  /** The names of the kernels met, each after its direction. */
  final Set<String> kernels = new TreeSet<>();

  private final Memories memories;

  Twin(Memories memories) {
    this.memories = memories;
  }

  static byte[] bytes(MemorySegment memory) {
    return memory.toArray(JAVA_BYTE);
  }

  /** Packs and unpacks some items, whole and in pieces; {@code walk} lists their elements. */
  void packAndUnpack(Datatype type, long count, Walk walk, ByteOrder order, Random random) {
    int[] places = walk.places(order.equals(SWAPPED));
    MemorySegment memory = memories.next(random, walk.spanBytes());
    int margin = random.nextBoolean() ? 0 : 70;
    MemorySegment packed = memories.next(random, places.length + 2 * margin);
    Slab slab = type.over(memory, -walk.lowBytes(), count);
    assertEquals(places.length, slab.sizeBytes());
    for (boolean pack : new boolean[] {true, false}) {
      for (int pieces : new int[] {1, 4}) {
        scramble(pack ? packed : memory, random);
        byte[] inMemory = bytes(memory);
        byte[] inPacked = bytes(packed);
        for (int i = 0; i < places.length; i++) {
          if (pack) {
            inPacked[margin + i] = inMemory[places[i]];
          } else {
            inMemory[places[i]] = inPacked[margin + i];
          }
        }
        int[] cuts = cuts(random, pieces, places.length);
        for (int i = 0; i < pieces; i++) {
          // Packing backwards shows a store past a piece's end. Elements that overlap need order.
          int piece = pack ? pieces - 1 - i : i;
          int from = cuts[piece];
          if (pack) {
            slab.pack(from, packed, margin + from, cuts[piece + 1] - from, order);
          } else {
            slab.unpack(from, packed, margin + from, cuts[piece + 1] - from, order);
          }
        }
        String what = (pack ? "packing in " : "unpacking in ") + pieces;
        assertArrayEquals(inPacked, bytes(packed), "the buffer after " + what);
        assertArrayEquals(inMemory, bytes(memory), "the memory after " + what);
      }
      for (String name : (pack ? slab.packKernel(packed) : slab.unpackKernel(packed)).split("; ")) {
        kernels.add((pack ? "pack: " : "unpack: ") + name);
      }
    }
  }

  /** Copies between layouts of one size, in pieces. A side that is swapped gives the elements. */
  void copy(Walk source, ByteOrder sourceOrder, Walk target, ByteOrder targetOrder, Random random) {
    MemorySegment from = memories.next(random, source.spanBytes());
    MemorySegment to = memories.next(random, target.spanBytes());
    int[] reads = source.places(sourceOrder.equals(SWAPPED));
    int[] writes = target.places(targetOrder.equals(SWAPPED));
    byte[] original = bytes(from);
    byte[] expected = bytes(to);
    for (int i = 0; i < reads.length; i++) {
      expected[writes[i]] = original[reads[i]];
    }
    Slab read = source.type().over(from, -source.lowBytes(), 1);
    Slab written = target.type().over(to, -target.lowBytes(), 1);
    int[] cuts = cuts(random, random.nextInt(1, 4), reads.length);
    for (int i = 1; i < cuts.length; i++) {
      int length = cuts[i] - cuts[i - 1];
      Slab piece = read.slice(cuts[i - 1], length);
      Slab.copy(piece, sourceOrder, written.slice(cuts[i - 1], length), targetOrder);
    }
    assertArrayEquals(expected, bytes(to), "the target");
    assertArrayEquals(original, bytes(from), "the source");
  }

  private static void scramble(MemorySegment memory, Random random) {
    byte[] bytes = new byte[(int) memory.byteSize()];
    random.nextBytes(bytes);
    memory.copyFrom(MemorySegment.ofArray(bytes));
  }

  private static int[] cuts(Random random, int pieces, int sizeBytes) {
    int[] cuts = random.ints(pieces + 1, 0, sizeBytes + 1).sorted().toArray();
    cuts[0] = 0;
    cuts[pieces] = sizeBytes;
    return cuts;
  }
}
