package io.hyperslab.schema;

import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects the members of a compound, and computes their offsets. For one thread. */
public final class CompoundBuilder {
  private static final int HEAP_POINTER_BYTES = 16;

  private final Map<String, ValueType.Member> members = new LinkedHashMap<>();
  private long endBytes;

  CompoundBuilder() {}

  /** Adds a number or a character after the last member. */
  public CompoundBuilder add(String name, Primitive type) {
    return add(name, ValueType.of(type));
  }

  /** Adds a member of any type after the last. */
  public CompoundBuilder add(String name, ValueType type) {
    long nextBytes = Math.addExact(endBytes, sizeBytes(type));
    if (members.putIfAbsent(name, new ValueType.Member(name, endBytes, type)) != null) {
      throw new IllegalArgumentException("the member '" + name + "' comes twice");
    }
    endBytes = nextBytes;
    return this;
  }

  /** Returns the compound of the members so far. */
  public ValueType.Compound build() {
    return new ValueType.Compound(List.copyOf(members.values()), endBytes);
  }

  private static long sizeBytes(ValueType type) {
    return switch (type) {
      case ValueType.FixedString(int sizeBytes) -> sizeBytes;
      case ValueType.Opaque opaque -> opaque.sizeBytes();
      case ValueType.Compound compound -> compound.sizeBytes();
      case ValueType.FixedArray(Shape shape, ValueType element) ->
          Math.multiplyExact(shape.elementCount(), sizeBytes(element));
      case ValueType.VariableString _, ValueType.Sequence _ -> HEAP_POINTER_BYTES;
      case ValueType.Reference _ -> Long.BYTES;
      case ValueType.Unsupported(String description) ->
          throw new IllegalArgumentException(description + " has no known size");
      default -> type.primitive().orElseThrow().sizeBytes();
    };
  }
}
