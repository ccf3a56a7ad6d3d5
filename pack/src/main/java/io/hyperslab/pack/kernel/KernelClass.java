package io.hyperslab.pack.kernel;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;

/**
 * Generates the hidden class of a kernel. All its accesses go through {@code MemorySegment}, so
 * bounds and lifetimes stay checked.
 *
 * <pre>
 * int steps = max(0, count - slackItems) / items;
 * for (int i = 0; i &lt; steps; i++) wide(item i * items);
 * for (int i = steps * items; i &lt; count; i++) exact(item i);
 * </pre>
 */
final class KernelClass {
  private static final ClassDesc NAME = ClassDesc.of(Kernel.class.getPackageName(), "Generated");
  private static final MethodTypeDesc COPY =
      MethodTypeDesc.of(
          CD_void,
          Body.SEGMENT,
          CD_long,
          Body.SEGMENT,
          CD_long,
          CD_int,
          CD_int.arrayType(),
          CD_int);

  // The slots of the parameters of Kernel.copy.
  private static final int MEMORY = 1;
  private static final int BASE = 2;
  private static final int PACKED = 4;
  private static final int AT = 5;
  private static final int COUNT = 7;
  private static final int PLACES = 8;
  private static final int FIRST = 9;

  private final KernelKey job;
  private final Program program;
  private final Constants constants = new Constants(NAME);

  private KernelClass(KernelKey job, Program program) {
    this.job = job;
    this.program = program;
  }

  static Kernel define(KernelKey job, Program program) {
    KernelClass generator = new KernelClass(job, program);
    byte[] bytes = ClassFile.of().build(NAME, generator::members);
    try {
      Object data = generator.constants.classData();
      Class<?> type =
          MethodHandles.lookup().defineHiddenClassWithClassData(bytes, data, true).lookupClass();
      return type.asSubclass(Kernel.class).getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot define a kernel of " + program.name(), e);
    }
  }

  private void members(ClassBuilder type) {
    type.withFlags(ClassFile.ACC_FINAL).withInterfaceSymbols(Constants.describe(Kernel.class));
    type.withMethodBody(
        INIT_NAME,
        MTD_void,
        ClassFile.ACC_PUBLIC,
        code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_());
    type.withMethodBody("copy", COPY, ClassFile.ACC_PUBLIC, this::copy);
    constants.declare(type);
  }

  private void copy(CodeBuilder code) {
    Body body = new Body(code, job, constants);
    // The JIT is less sure to drop a slice of the heap.
    if (job.offHeap && job.pattern.ascendsFromBase()) {
      body.rebase(job.memoryClass, MEMORY, BASE);
    }
    if (job.offHeap && job.pattern.ascendsFromPackedStart()) {
      body.rebase(job.packedClass, PACKED, AT);
    }
    int index = code.allocateLocal(TypeKind.INT);
    code.iconst_0().istore(index);
    Program.Wide wide = program.wide();
    if (wide != null) {
      int steps = code.allocateLocal(TypeKind.INT);
      code.iload(COUNT).loadConstant(wide.slackItems()).isub();
      code.loadConstant(wide.items()).idiv().istore(steps);
      loop(body, index, steps, wide.items(), () -> wideStep(body, wide));
      code.iload(index).loadConstant(wide.items()).imul().istore(index);
    }
    loop(body, index, COUNT, 1, () -> exactStep(body));
    code.return_();
  }

  private void exactStep(Body body) {
    Pattern pattern = job.pattern;
    if (pattern.form != Pattern.Form.RAGGED
        && (pattern.pieceCount() > 1 || pattern.sizeBytes() > Long.BYTES)) {
      body.narrowTo(1);
    }
    program.exact().accept(body);
  }

  private void wideStep(Body body, Program.Wide wide) {
    if (wide.reachBytes() <= 0) {
      wide.body().accept(body);
      return;
    }
    Label nearEnd = body.code.newLabel();
    Label done = body.code.newLabel();
    body.compareRoom(wide.reachBytes());
    body.code.iflt(nearEnd);
    wide.body().accept(body);
    body.code.goto_(done).labelBinding(nearEnd);
    program.exact().accept(body);
    body.code.labelBinding(done);
  }

  private void loop(Body body, int index, int limit, int stepItems, Runnable step) {
    CodeBuilder code = body.code;
    Pattern pattern = job.pattern;
    Label end = code.newLabel();
    Label test = code.newBoundLabel();
    code.iload(index).iload(limit).if_icmpge(end);
    if (pattern.form == Pattern.Form.RAGGED) {
      entry(code.lload(BASE), index, 0).i2l().ladd();
      entry(code.lload(AT), index, 1).i2l().ladd();
      entry(entry(code, index, 3), index, 1).isub().istore(body.lengthLocal());
    } else {
      code.lload(BASE);
      if (pattern.form == Pattern.Form.LISTED) {
        code.aload(PLACES).iload(FIRST).iload(index).iadd().iaload().i2l().ladd();
      } else {
        code.iload(index).i2l().loadConstant(stepItems * pattern.memoryStrideBytes).lmul().ladd();
      }
      code.lload(AT);
      code.iload(index).i2l().loadConstant(stepItems * pattern.packedStrideBytes).lmul().ladd();
    }
    body.begin(MEMORY, PACKED);
    step.run();
    code.iinc(index, 1).goto_(test).labelBinding(end);
  }

  /** Pushes {@code places[2 * (first + index) + part]}. */
  private static CodeBuilder entry(CodeBuilder code, int index, int part) {
    code.aload(PLACES).iload(FIRST).iload(index).iadd().iconst_1().ishl();
    return code.loadConstant(part).iadd().iaload();
  }
}
