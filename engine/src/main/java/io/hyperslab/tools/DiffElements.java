package io.hyperslab.tools;

import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.internal.text.CdlNumbers;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides whether two types, or two elements, are equal. */
final class DiffElements {
  /** From here on, doubles skip some integers. */
  private static final double INEXACT = 0x1p53;

  private final double tolerance;
  private final CdlValues spelling = new CdlValues((_, name) -> name);

  /** Elements, and their type. */
  record Column(ValueType type, Values values) {
    private Column member(ValueType.Member member) {
      Values column = ((Values.Records) values).columns().get(member.name());
      return new Column(member.type(), Objects.requireNonNull(column));
    }
  }

  /**
   * The first difference within a pair of elements.
   *
   * @param part the way to it through members and items, or empty
   * @param distance how far apart two finite numbers are, or else 0
   * @param text spelled only on demand, since few of a great many are shown
   */
  record Mismatch(String part, double distance, Supplier<String> text) {
    private Mismatch within(String outer) {
      return new Mismatch(outer + part, distance, text);
    }
  }

  DiffElements(double tolerance) {
    this.tolerance = tolerance;
  }

  /** Tells whether two types differ at most in padding, and in the room for strings. */
  static boolean areAlike(ValueType one, ValueType other) {
    return match(one, other, (left, right) -> left == right);
  }

  /** Tells whether two types differ, beyond that, at most in their kinds of number. */
  static boolean areComparable(ValueType one, ValueType other) {
    return match(
        one, other, (left, right) -> (left == Primitive.CHAR) == (right == Primitive.CHAR));
  }

  static boolean isCharacter(ValueType type) {
    return type.primitive().orElse(null) == Primitive.CHAR;
  }

  private static boolean match(
      ValueType one, ValueType other, BiPredicate<Primitive, Primitive> numbers) {
    return switch (one) {
      case ValueType.Atomic left ->
          other instanceof ValueType.Atomic right && numbers.test(left.stored(), right.stored());
      case ValueType.Enumeration left ->
          other instanceof ValueType.Enumeration right
              && numbers.test(left.base(), right.base())
              && left.constants().equals(right.constants());
      case ValueType.FixedString _, ValueType.VariableString _ ->
          other instanceof ValueType.FixedString || other instanceof ValueType.VariableString;
      case ValueType.Opaque left ->
          other instanceof ValueType.Opaque right && left.sizeBytes() == right.sizeBytes();
      case ValueType.Sequence left ->
          other instanceof ValueType.Sequence right
              && match(left.element(), right.element(), numbers);
      case ValueType.FixedArray left ->
          other instanceof ValueType.FixedArray right
              && left.shape().equals(right.shape())
              && match(left.element(), right.element(), numbers);
      case ValueType.Compound left ->
          other instanceof ValueType.Compound right
              && match(left.members(), right.members(), numbers);
      default -> one.equals(other);
    };
  }

  private static boolean match(
      List<ValueType.Member> ones,
      List<ValueType.Member> others,
      BiPredicate<Primitive, Primitive> numbers) {
    boolean same = ones.size() == others.size();
    for (int i = 0; same && i < ones.size(); i++) {
      same =
          ones.get(i).name().equals(others.get(i).name())
              && match(ones.get(i).type(), others.get(i).type(), numbers);
    }
    return same;
  }

  /** Compares the elements at one index of columns whose types are comparable. */
  @Nullable Mismatch compare(Column one, Column other, int index) {
    return switch (one.type()) {
      case ValueType.Atomic(Primitive stored) when stored != Primitive.CHAR ->
          compareNumbers((Numbers) one.values(), (Numbers) other.values(), index);
      case ValueType.Compound compound -> compareMembers(compound, one, other, index);
      case ValueType.FixedArray array -> {
        int count = (int) array.shape().elementCount();
        yield compareItems(
            new Column(array.element(), one.values()),
            new Column(((ValueType.FixedArray) other.type()).element(), other.values()),
            index * count,
            count);
      }
      case ValueType.Sequence _ -> compareLists(items(one, index), items(other, index));
      default ->
          areIdentical(one, other, index)
              ? null
              : new Mismatch("", 0, () -> spell(one, index) + " vs " + spell(other, index));
    };
  }

  private @Nullable Mismatch compareMembers(
      ValueType.Compound type, Column one, Column other, int index) {
    List<ValueType.Member> others = ((ValueType.Compound) other.type()).members();
    for (int i = 0; i < others.size(); i++) {
      Mismatch found =
          compare(one.member(type.members().get(i)), other.member(others.get(i)), index);
      if (found != null) {
        return found.within("." + others.get(i).name());
      }
    }
    return null;
  }

  private static Column items(Column lists, int index) {
    return new Column(
        ((ValueType.Sequence) lists.type()).element(),
        ((Values.Sequences) lists.values()).items().get(index));
  }

  private @Nullable Mismatch compareLists(Column one, Column other) {
    int count = CdlValues.count(one.type(), one.values());
    int otherCount = CdlValues.count(other.type(), other.values());
    return count == otherCount
        ? compareItems(one, other, 0, count)
        : new Mismatch("", 0, () -> "length " + count + " vs " + otherCount);
  }

  private @Nullable Mismatch compareItems(Column one, Column other, int start, int count) {
    for (int i = 0; i < count; i++) {
      Mismatch found = compare(one, other, start + i);
      if (found != null) {
        return found.within("[" + i + "]");
      }
    }
    return null;
  }

  private static boolean areIdentical(Column one, Column other, int index) {
    if (one.values() instanceof Values.Texts(List<String> strings)) {
      return strings.get(index).equals(((Values.Texts) other.values()).strings().get(index));
    }
    int count = one.type() instanceof ValueType.Opaque opaque ? opaque.sizeBytes() : 1;
    for (int i = index * count; i < (index + 1) * count; i++) {
      if (((Numbers) one.values()).getLong(i) != ((Numbers) other.values()).getLong(i)) {
        return false;
      }
    }
    return true;
  }

  private String spell(Column column, int index) {
    return spelling.element(column.type(), column.values(), index);
  }

  private @Nullable Mismatch compareNumbers(Numbers one, Numbers other, int index) {
    double left = one.getDouble(index);
    double right = other.getDouble(index);
    double distance = 0;
    if (!Double.isFinite(left) || !Double.isFinite(right)) {
      if (Double.compare(left, right) == 0) {
        return null;
      }
    } else if (isRounded(one, left) || isRounded(other, right)) {
      BigDecimal apart = exact(one, index).subtract(exact(other, index)).abs();
      if (apart.compareTo(new BigDecimal(tolerance)) <= 0) {
        return null;
      }
      distance = apart.doubleValue();
    } else {
      distance = Math.abs(left - right);
      if (distance <= tolerance) {
        return null;
      }
    }
    return new Mismatch(
        "", distance, () -> spell(one, other, index) + " vs " + spell(other, one, index));
  }

  private static boolean isRounded(Numbers numbers, double value) {
    return Math.abs(value) >= INEXACT && !Elements.isFloating(numbers.primitive());
  }

  private static BigDecimal exact(Numbers numbers, int index) {
    return Elements.exact(numbers.primitive(), numbers.bits(), index);
  }

  /** Gives enough digits to tell a number from its counterpart. */
  private static String spell(Numbers numbers, Numbers counterparts, int index) {
    Primitive type = numbers.primitive();
    if (!Elements.isFloating(type)) {
      return CdlNumbers.integer(type, numbers.getLong(index));
    }
    double value = numbers.getDouble(index);
    boolean bothNarrow = type != Primitive.FLOAT64 && type == counterparts.primitive();
    return bothNarrow ? Float.toString((float) value) : Double.toString(value);
  }
}
