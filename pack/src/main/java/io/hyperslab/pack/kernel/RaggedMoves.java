package io.hyperslab.pack.kernel;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;

/**
 * Copies a run whose length is known only when the kernel runs. Each range of lengths takes one
 * move from the run's start and one, which may overlap it, up to its end.
 *
 * <pre>
 * if (length &gt; 8 * widest) the JDK's copy;
 * else if (length &gt;= widest) moves of widest bytes;
 * else if (length &gt;= widest / 2) two moves of that width;
 * ...
 * </pre>
 */
final class RaggedMoves {
  private static final int MOST_MOVES = 8;

  private RaggedMoves() {}

  static void emit(Body body, int widestBytes) {
    CodeBuilder code = body.code;
    int length = body.lengthLocal();
    int shift = code.allocateLocal(TypeKind.INT);
    Label done = code.newLabel();
    Label shorter = code.newLabel();
    code.iload(length).loadConstant(MOST_MOVES * widestBytes).if_icmple(shorter);
    body.bulkMoveOfLength();
    code.goto_(done).labelBinding(shorter);
    for (int width = widestBytes; width > 1; width /= 2) {
      int bytes = width;
      shorter = code.newLabel();
      code.iload(length).loadConstant(bytes).if_icmplt(shorter);
      code.iload(length).loadConstant(bytes).isub().istore(shift);
      // From the end down, so that only the move at the start overlaps another.
      Label next = code.newBoundLabel();
      body.shifted(shift, 1, 1, () -> body.move(0, 0, bytes));
      if (bytes == widestBytes) {
        code.iinc(shift, -bytes).iload(shift).ifgt(next);
      }
      body.move(0, 0, bytes);
      code.goto_(done).labelBinding(shorter);
    }
    body.move(0, 0, 1);
    code.labelBinding(done);
  }
}
