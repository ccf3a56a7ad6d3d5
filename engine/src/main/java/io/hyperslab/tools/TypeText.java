package io.hyperslab.tools;

import io.hyperslab.internal.text.CdlNumbers;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.ValueType;
import java.util.StringJoiner;

/** Spells a type or a shape on one line, in CDL's words where it has them. */
final class TypeText {
  private TypeText() {}

  static String of(Shape shape) {
    var text = new StringJoiner("x").setEmptyValue("scalar");
    for (long length : shape.lengths()) {
      text.add(Long.toString(length));
    }
    return text.toString();
  }

  static String of(ValueType type) {
    if (type instanceof ValueType.Atomic(Primitive stored)) {
      return stored == Primitive.FLOAT16 ? "float16" : CdlNumbers.typeName(stored);
    }
    var parts = new StringJoiner(", ", "{", "}");
    return switch (type) {
      case ValueType.FixedString text -> "string(" + text.sizeBytes() + ")";
      case ValueType.VariableString _ -> "string";
      case ValueType.Enumeration enumeration -> {
        Primitive base = enumeration.base();
        enumeration
            .constants()
            .forEach((name, value) -> parts.add(name + " = " + CdlNumbers.integer(base, value)));
        yield CdlNumbers.typeName(base) + " enum " + parts;
      }
      case ValueType.Compound compound -> {
        compound.members().forEach(member -> parts.add(of(member.type()) + " " + member.name()));
        yield "compound " + parts;
      }
      case ValueType.FixedArray array -> of(array.element()) + "[" + of(array.shape()) + "]";
      case ValueType.Sequence sequence -> of(sequence.element()) + "(*)";
      case ValueType.BitField bits -> "bitfield(" + bits.base().sizeBytes() + ")";
      case ValueType.Opaque opaque -> "opaque(" + opaque.sizeBytes() + ")";
      case ValueType.Reference _ -> "reference";
      case ValueType.Unsupported unsupported -> unsupported.description();
      default -> type.toString();
    };
  }
}
