package io.hyperslab.tools;

import io.hyperslab.internal.text.CdlNumbers;
import io.hyperslab.internal.text.CdlText;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.ValueType;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** Names and declares types. One that its file left unnamed is declared where it is first used. */
final class CdlTypes {
  private final CdlOutput out;
  private final Map<ValueType, Group> declared = new HashMap<>();
  private final Map<ValueType, String> names = new HashMap<>();
  private final Set<ValueType> invented = new HashSet<>();
  private final Map<String, Integer> constantUses = new HashMap<>();
  private boolean sectionOpen;

  CdlTypes(CdlOutput out) {
    this.out = out;
  }

  /** Tells whether values of a type can be printed. */
  static boolean isReadable(ValueType type) {
    return switch (type) {
      case ValueType.Unsupported _ -> false;
      case ValueType.Compound compound ->
          compound.members().stream().allMatch(member -> isReadable(member.type()));
      case ValueType.FixedArray array -> isReadable(array.element());
      case ValueType.Sequence sequence -> isReadable(sequence.element());
      default -> true;
    };
  }

  /** Within another type, a character is read as a string of one byte. */
  static boolean isCharacter(ValueType type) {
    return type instanceof ValueType.FixedString text
        ? text.sizeBytes() == 1
        : type.equals(ValueType.of(Primitive.CHAR));
  }

  /** Prints a group's section of types: its own, and those it uses that have no name yet. */
  void section(Group group, Map<String, ValueType> own, List<ValueType> used) throws IOException {
    sectionOpen = false;
    own.forEach((name, type) -> names.putIfAbsent(type, name));
    for (var entry : own.entrySet()) {
      ValueType type = entry.getValue();
      if (isReadable(type) && builtIn(type).isEmpty()) {
        if (entry.getKey().equals(names.get(type)) && !declared.containsKey(type)) {
          declare(type, group);
        } else if (!entry.getKey().equals(names.get(type))) {
          // Another name for a type of the same structure.
          declare(type, group);
          print(type, entry.getKey(), group);
        }
      }
    }
    for (ValueType type : used) {
      declare(type, group);
    }
  }

  /** Returns how a group refers to a type that is built in or declared. */
  String name(ValueType type, Group from) {
    Optional<String> builtIn = builtIn(type);
    if (builtIn.isPresent()) {
      return builtIn.get();
    }
    Group home = Objects.requireNonNull(declared.get(type));
    String name = Objects.requireNonNull(names.get(type));
    boolean inScope = home.equals(Group.ROOT) || (from.path() + "/").startsWith(home.path() + "/");
    return inScope ? CdlText.name(name) : CdlText.path(home.resolve(name));
  }

  /**
   * Escapes the name of something of a type, or within it. ncdump leaves out what has a type that
   * netCDF lacks, so there the name must not be what stops ncgen.
   */
  String nameFor(ValueType type, String name) {
    return isForeign(type) ? CdlText.readableName(name) : CdlText.name(name);
  }

  /** Tells whether netCDF lacks a type, or a name for it. */
  boolean isForeign(ValueType type) {
    return type instanceof ValueType.Atomic(Primitive stored)
        ? stored == Primitive.FLOAT16
        : type instanceof ValueType.Reference
            || type instanceof ValueType.BitField
            || invented.contains(type);
  }

  /** Returns how data refers to a constant, which may be that of another unnamed type too. */
  String constant(ValueType.Enumeration type, String name) {
    if (!invented.contains(type) || constantUses.getOrDefault(name, 0) < 2) {
      return nameFor(type, name);
    }
    Group home = Objects.requireNonNull(declared.get(type));
    return CdlText.path(home.resolve(Objects.requireNonNull(names.get(type))))
        + "."
        + nameFor(type, name);
  }

  private void declare(ValueType type, Group group) throws IOException {
    if (builtIn(type).isPresent() || declared.containsKey(type)) {
      return;
    }
    if (type instanceof ValueType.Sequence(ValueType element)) {
      declare(element, group);
    }
    for (ValueType.Member member : members(type)) {
      declare(innermost(member.type()), group);
    }
    declared.put(type, group);
    if (names.putIfAbsent(type, "phony_type_" + invented.size()) == null) {
      invented.add(type);
    }
    print(type, Objects.requireNonNull(names.get(type)), group);
  }

  private void print(ValueType type, String plainName, Group group) throws IOException {
    if (!sectionOpen) {
      out.line("types:");
      sectionOpen = true;
    }
    String name = CdlText.name(plainName);
    out.indentBy(2);
    switch (type) {
      case ValueType.Opaque opaque -> out.line("opaque(" + opaque.sizeBytes() + ") " + name + " ;");
      case ValueType.Sequence(ValueType item) ->
          out.line((isCharacter(item) ? "char" : name(item, group)) + "(*) " + name + " ;");
      case ValueType.Enumeration enumeration -> printEnumeration(enumeration, name);
      default -> {
        out.line("compound " + name + " {");
        for (ValueType.Member member : members(type)) {
          ValueType item = innermost(member.type());
          String memberType = item instanceof ValueType.FixedString ? "char" : name(item, group);
          out.line("  " + memberType + " " + nameFor(type, member.name()) + lengths(member) + " ;");
        }
        out.line("}; // " + name);
      }
    }
    out.indentBy(-2);
  }

  private void printEnumeration(ValueType.Enumeration type, String name) throws IOException {
    out.start("");
    out.item(CdlNumbers.typeName(type.base()) + " enum " + name + " {");
    int left = type.constants().size();
    for (var constant : type.constants().entrySet()) {
      String value = CdlNumbers.integer(type.base(), constant.getValue());
      constantUses.merge(constant.getKey(), 1, Integer::sum);
      out.item(nameFor(type, constant.getKey()) + " = " + value + (--left > 0 ? ", " : "} ;\n"));
    }
    out.raw(type.constants().isEmpty() ? "} ;\n" : "");
  }

  /** CDL has arrays only as members, so one that stands alone is wrapped in a compound. */
  private static List<ValueType.Member> members(ValueType type) {
    return switch (type) {
      case ValueType.Compound compound -> compound.members();
      case ValueType.FixedArray _ -> List.of(new ValueType.Member("values", 0, type));
      default -> List.of();
    };
  }

  private static ValueType innermost(ValueType member) {
    return member instanceof ValueType.FixedArray array ? array.element() : member;
  }

  private static String lengths(ValueType.Member member) {
    var lengths = new StringJoiner(", ", "(", ")").setEmptyValue("");
    if (member.type() instanceof ValueType.FixedArray array) {
      Arrays.stream(array.shape().lengths()).forEach(length -> lengths.add(Long.toString(length)));
    }
    if (innermost(member.type()) instanceof ValueType.FixedString text && text.sizeBytes() > 1) {
      lengths.add(Integer.toString(text.sizeBytes()));
    }
    return lengths.toString();
  }

  private static Optional<String> builtIn(ValueType type) {
    return switch (type) {
      case ValueType.Atomic(Primitive stored) -> Optional.of(CdlNumbers.typeName(stored));
      case ValueType.BitField(Primitive base) -> Optional.of(CdlNumbers.typeName(base));
      case ValueType.FixedString _, ValueType.VariableString _, ValueType.Reference _ ->
          Optional.of("string");
      default -> Optional.empty();
    };
  }
}
