package io.hyperslab.pack.kernel;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Copies items of 1, 2 or 4 bytes with one access to each packed word of several, which is put
 * together or taken apart by shifts. It needs no vectors, and stores only to the items.
 */
final class WordShifts {
  private static final int STEP_ITEMS = 8;

  /** Shifts of an int take fewer instructions than those of a long. */
  private static final int MOST_WORD_ITEMS = 4;

  private WordShifts() {}

  /** Returns the step for a job, or null if its items do not fill words or lie in a mapping. */
  static Program.@Nullable Wide of(KernelKey job) {
    Pattern pattern = job.pattern;
    long size = pattern.sizeBytes();
    if (job.mapped
        || !pattern.isRows()
        || pattern.packedStrideBytes != size
        || size >= Long.BYTES
        || Long.BYTES % size != 0) {
      return null;
    }
    int wordItems = (int) Math.min(MOST_WORD_ITEMS, Long.BYTES / size);
    return new Program.Wide(
        body -> {
          body.narrowTo(STEP_ITEMS);
          for (int first = 0; first < STEP_ITEMS; first += wordItems) {
            long inMemory = pattern.memoryOffset(0) + first * pattern.memoryStrideBytes;
            if (job.pack) {
              gather(
                  body, inMemory, pattern.memoryStrideBytes, first * size, (int) size, wordItems);
            } else {
              scatter(
                  body, inMemory, pattern.memoryStrideBytes, first * size, (int) size, wordItems);
            }
          }
        },
        STEP_ITEMS,
        0,
        0);
  }

  private static void gather(
      Body body, long inMemory, long stride, long inPacked, int bytes, int items) {
    CodeBuilder code = body.code;
    Runnable word =
        () -> {
          code.lconst_0();
          for (int item = 0; item < items; item++) {
            body.load(inMemory + item * stride, 0, bytes);
            code.i2l().loadConstant((1L << (Byte.SIZE * bytes)) - 1).land();
            code.loadConstant(shiftBits(item, bytes, items)).lshl().lor();
          }
          code.conversion(TypeKind.LONG, kind(items * bytes));
        };
    body.store(0, inPacked, items * bytes, word);
  }

  private static void scatter(
      Body body, long inMemory, long stride, long inPacked, int bytes, int items) {
    CodeBuilder code = body.code;
    TypeKind wordKind = kind(items * bytes);
    int word = code.allocateLocal(wordKind);
    body.load(0, inPacked, items * bytes);
    code.storeLocal(wordKind, word);
    for (int item = 0; item < items; item++) {
      int bits = shiftBits(item, bytes, items);
      Runnable part =
          () -> {
            code.loadLocal(wordKind, word).loadConstant(bits);
            (wordKind == TypeKind.LONG ? code.lushr().l2i() : code.iushr())
                .conversion(TypeKind.INT, kind(bytes));
          };
      body.store(inMemory + item * stride, 0, bytes, part);
    }
  }

  private static TypeKind kind(int bytes) {
    return switch (bytes) {
      case Byte.BYTES -> TypeKind.BYTE;
      case Short.BYTES -> TypeKind.SHORT;
      case Integer.BYTES -> TypeKind.INT;
      default -> TypeKind.LONG;
    };
  }

  /** Returns where an item lies in a word of the native order. */
  private static int shiftBits(int item, int bytes, int items) {
    boolean little = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
    return Byte.SIZE * (little ? item * bytes : (items - 1 - item) * bytes);
  }
}
