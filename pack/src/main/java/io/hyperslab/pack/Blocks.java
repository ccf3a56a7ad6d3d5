package io.hyperslab.pack;

import io.hyperslab.pack.plan.Exact;
import io.hyperslab.pack.plan.SequenceBuilder;
import io.hyperslab.pack.plan.Signature;
import java.util.ArrayList;
import java.util.List;

/** Builds the types whose blocks differ in length or in type. */
final class Blocks {
  private final SequenceBuilder sequence;
  private Bounds bounds = Bounds.NONE;

  Blocks(int capacity) {
    sequence = new SequenceBuilder(capacity);
  }

  static Typemap indexed(long[] lengths, long[] displacements, long unitBytes, Typemap type) {
    requireOneEach(lengths.length, displacements.length, "displacements");
    long differences = 0;
    for (long length : lengths) {
      differences |= length ^ lengths[0];
    }
    if (differences == 0) {
      return type.times(lengths.length == 0 ? 0 : lengths[0]).at(displacements, unitBytes);
    }
    Blocks blocks = new Blocks(lengths.length);
    for (int i = 0; i < lengths.length; i++) {
      if (lengths[i] != 0) {
        blocks.add(type.times(lengths[i]), Exact.times(displacements[i], unitBytes));
      }
    }
    return blocks.madeOf(type);
  }

  static Typemap struct(long[] lengths, long[] displacementsBytes, Datatype[] types) {
    requireOneEach(lengths.length, displacementsBytes.length, "displacements");
    requireOneEach(lengths.length, types.length, "types");
    Blocks blocks = new Blocks(lengths.length);
    List<Signature.Field> fields = new ArrayList<>();
    Primitive element = types.length == 0 ? null : Typemap.of(types[0]).element();
    for (int i = 0; i < lengths.length; i++) {
      Typemap field = Typemap.of(types[i]).times(lengths[i]);
      blocks.add(field, displacementsBytes[i]);
      if (field.sizeBytes() > 0) {
        element = fields.isEmpty() || element == field.element() ? field.element() : null;
        fields.add(new Signature.Field(field.signature(), field.sizeBytes()));
      }
    }
    SequenceBuilder all = blocks.sequence;
    Signature signature = element == null ? Signature.of(fields) : Typemap.of(element).signature();
    return new Typemap(
        all.build(), all.originBytes(), blocks.bounds, signature, element, Recipe.NONE);
  }

  void add(Typemap block, long displacementBytes) {
    bounds = bounds.union(block.bounds().spread(displacementBytes, displacementBytes));
    sequence.add(Exact.plus(block.originBytes(), displacementBytes), block.plan());
  }

  /** Returns the blocks added so far, which must all consist of items of one type. */
  Typemap madeOf(Typemap type) {
    return type.with(sequence.build(), sequence.originBytes(), bounds);
  }

  private static void requireOneEach(int blocks, int found, String what) {
    if (found != blocks) {
      throw new IllegalArgumentException(
          "there are %d block lengths, but %d %s".formatted(blocks, found, what));
    }
  }
}
