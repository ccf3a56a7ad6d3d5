package io.hyperslab.pack.kernel;

import static java.lang.constant.ConstantDescs.BSM_CLASS_DATA_AT;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.DynamicConstantDesc;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** The objects that a generated class uses. Each is a static final field, set from class data. */
final class Constants {
  private final ClassDesc owner;
  private final List<Object> values = new ArrayList<>();
  private final List<ClassDesc> types = new ArrayList<>();
  private final IdentityHashMap<Object, Integer> indices = new IdentityHashMap<>();

  Constants(ClassDesc owner) {
    this.owner = owner;
  }

  static ClassDesc describe(Class<?> type) {
    return ClassDesc.ofDescriptor(type.descriptorString());
  }

  void load(CodeBuilder code, Object value, Class<?> type) {
    Integer index = indices.get(value);
    if (index == null) {
      index = values.size();
      indices.put(value, index);
      values.add(value);
      types.add(describe(type));
    }
    code.getstatic(owner, name(index), types.get(index));
  }

  /** Adds the fields that the code so far has loaded, and their initialiser. */
  void declare(ClassBuilder type) {
    for (int i = 0; i < types.size(); i++) {
      type.withField(name(i), types.get(i), ClassFile.ACC_STATIC | ClassFile.ACC_FINAL);
    }
    type.withMethodBody(CLASS_INIT_NAME, MTD_void, ClassFile.ACC_STATIC, this::initialise);
  }

  private void initialise(CodeBuilder code) {
    for (int i = 0; i < types.size(); i++) {
      code.ldc(DynamicConstantDesc.ofNamed(BSM_CLASS_DATA_AT, DEFAULT_NAME, types.get(i), i));
      code.putstatic(owner, name(i), types.get(i));
    }
    code.return_();
  }

  List<Object> classData() {
    return List.copyOf(values);
  }

  private static String name(int index) {
    return "constant".concat(Integer.toString(index));
  }
}
