package io.hyperslab.internal.copy;

import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.util.LinkedHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Finds and changes the object references among values, however deep they lie. */
final class ReferenceValues {
  /** The path of a null reference. */
  static final String NONE = "";

  private ReferenceValues() {}

  static boolean areIn(ValueType type) {
    return switch (type) {
      case ValueType.Reference _ -> true;
      case ValueType.FixedArray array -> areIn(array.element());
      case ValueType.Sequence sequence -> areIn(sequence.element());
      case ValueType.Compound compound ->
          compound.members().stream().anyMatch(member -> areIn(member.type()));
      default -> false;
    };
  }

  static void forEach(ValueType type, Values values, Consumer<String> visitor) {
    map(
        type,
        values,
        path -> {
          if (!path.equals(NONE)) {
            visitor.accept(path);
          }
          return path;
        });
  }

  static Attribute map(Attribute attribute, UnaryOperator<String> change) {
    Values values = map(attribute.type(), attribute.values(), change);
    return new Attribute(attribute.name(), attribute.type(), attribute.shape(), values);
  }

  static Values map(ValueType type, Values values, UnaryOperator<String> change) {
    if (!areIn(type)) {
      return values;
    }
    return switch (type) {
      case ValueType.FixedArray array -> map(array.element(), values, change);
      case ValueType.Sequence sequence ->
          new Values.Sequences(
              ((Values.Sequences) values)
                  .items().stream().map(item -> map(sequence.element(), item, change)).toList());
      case ValueType.Compound compound -> {
        var columns = new LinkedHashMap<>(((Values.Records) values).columns());
        for (ValueType.Member member : compound.members()) {
          columns.computeIfPresent(member.name(), (_, old) -> map(member.type(), old, change));
        }
        yield new Values.Records(columns);
      }
      default -> new Values.Texts(((Values.Texts) values).strings().stream().map(change).toList());
    };
  }
}
