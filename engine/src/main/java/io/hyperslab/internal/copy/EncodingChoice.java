package io.hyperslab.internal.copy;

import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Settles the chunks and filters of each variable of a copy. */
final class EncodingChoice {
  /** The filters that can be applied to any chunk, with the parameters that they had. */
  private static final Set<Integer> WRITTEN =
      Set.of(
          Filter.DEFLATE,
          Filter.SHUFFLE,
          Filter.FLETCHER32,
          Filter.ZSTANDARD,
          Filter.LZ4,
          Filter.LZF,
          Filter.BZIP2);

  private static final int SUBSTITUTE_LEVEL = 4;
  private static final int FLOAT_BITS = 23;
  private static final int DOUBLE_BITS = 52;

  private final Schema schema;
  private final CopyInput source;
  private final Axes axes;
  private final Choices choices;
  private final Set<String> locating = new HashSet<>();
  private final Set<String> rounded = new HashSet<>();

  EncodingChoice(Schema schema, CopyInput source, Axes axes, Choices choices) throws IOException {
    this.schema = schema;
    this.source = source;
    this.axes = axes;
    this.choices = choices;
    for (Variable variable : choices.keptBits == 0 ? List.<Variable>of() : schema.variables()) {
      Variable shown = source.shown(variable.path()).orElse(null);
      if (shown != null) {
        shown.dimensions().forEach(axis -> locating.add(axis.path()));
        source.namedBy(shown, Picking.LOCATING).forEach(other -> locating.add(other.path()));
      }
    }
  }

  /** Tells whether {@link #of} has chosen to round a variable. */
  boolean rounds(String path) {
    return rounded.contains(path);
  }

  Encoding of(Variable variable, Cut cut, Format format) throws IOException {
    // Values that were rounded before are copied as they are, and their attribute with them.
    Encoding own = variable.encoding().withBitRound(0);
    Encoding encoding = own;
    Shape shape = cut.shape();
    boolean isWhole = cut.equals(Cut.whole(source.stored.shape(variable)));
    if (variable.rank() > 0 && !isNullSpace(variable)) {
      encoding = chunk(variable, shape, isWhole).map(encoding::withChunk).orElse(encoding);
      // Filters would see only the pointers to variable-length data.
      if (variable.type().datatype().isPresent() && isShown(variable)) {
        encoding = choices.compression == null ? encoding : choices.compression.apply(encoding);
        encoding = choices.shuffles ? encoding.withShuffle() : encoding;
      }
    }
    if (isRoundable(variable)) {
      rounded.add(variable.path());
      encoding = encoding.withBitRound(choices.keptBits);
    }
    // N-bit describes the stored type, which only a copy within one format keeps.
    boolean movesChunks =
        isWhole
            && encoding.equals(own)
            && !source.isJoined
            && variable.type().datatype().isPresent()
            && (format.equals(source.named.format())
                || own.filters().stream().noneMatch(filter -> filter.id() == Filter.NBIT));
    boolean isWritten = encoding.filters().stream().allMatch(each -> WRITTEN.contains(each.id()));
    // Chunks of pointers gain nothing from a substitute, and may skip the filter.
    return movesChunks || isWritten || variable.type().datatype().isEmpty()
        ? encoding
        : encoding.withDeflate(SUBSTITUTE_LEVEL).withShuffle();
  }

  private boolean isShown(Variable variable) throws IOException {
    return choices.changeNothing() || source.shown(variable.path()).isPresent();
  }

  private boolean isNullSpace(Variable variable) throws IOException {
    return source.stored.storedForm(variable).hasNullSpace();
  }

  /** An axis that the user does not name keeps its chunk length; in new chunks it is whole. */
  private Optional<Shape> chunk(Variable variable, Shape shape, boolean isWhole) {
    List<Dimension> named = axes.of(variable.path());
    Shape own = variable.encoding().chunk().orElse(null);
    boolean isAsked = named.stream().anyMatch(axis -> axes.chunkLength(axis).isPresent());
    if (!isAsked && (own == null || isWhole)) {
      return Optional.empty();
    }
    long[] lengths = new long[shape.rank()];
    for (int axis = 0; axis < lengths.length; axis++) {
      boolean grows = variable.dimensions().get(axis).isUnlimited();
      long whole = Math.max(1, shape.length(axis));
      long otherwise = own != null ? own.length(axis) : grows ? 1 : whole;
      long length = axes.chunkLength(named.get(axis)).orElse(otherwise);
      lengths[axis] = grows ? length : Math.min(length, whole);
    }
    return Optional.of(Shape.of(lengths));
  }

  /** Rounding spares coordinates, and must not change which values are missing. */
  private boolean isRoundable(Variable variable) throws IOException {
    if (choices.keptBits == 0 || locating.contains(variable.path())) {
      return false;
    }
    int bits =
        variable.type().equals(ValueType.of(Primitive.FLOAT32))
            ? FLOAT_BITS
            : variable.type().equals(ValueType.of(Primitive.FLOAT64)) ? DOUBLE_BITS : 0;
    Variable shown = source.shown(variable.path()).orElse(null);
    if (shown == null || choices.keptBits > shown.encoding().bitRound().orElse(bits + 1) - 1) {
      return false;
    }
    Optional<Values> fill = source.named.fillValue(shown);
    return keepsOwnFill(variable, shown, bits)
        && keepsValidRange(shown, fill.orElse(null), bits)
        && source.named.attribute(shown, "missing_value").stream()
            .allMatch(marker -> survives(marker.values(), fill.orElse(null), bits));
  }

  /** The writer spares a dataset's own fill value only if the copy states it too. */
  private boolean keepsOwnFill(Variable variable, Variable shown, int bits) throws IOException {
    Values own = source.named.storedForm(shown).fillValue().orElse(null);
    Attribute declared = source.named.attribute(shown, Attribute.FILL_VALUE).orElse(null);
    return own == null
        || schema.storedForm(variable.path()).flatMap(StoredForm::fillValue).isPresent()
        || (declared != null && declared.values().equals(own))
        || survives(own, null, bits);
  }

  /** Rounding keeps the order of numbers, so only a limit that moves outward lets one pass it. */
  private boolean keepsValidRange(Variable shown, @Nullable Values fill, int bits)
      throws IOException {
    long dropped = (1L << (DOUBLE_BITS - choices.keptBits)) - 1;
    // Some producers say that there is no limit by repeating the fill value.
    double none = fill instanceof Numbers marker ? Math.abs(marker.getDouble(0)) : 0;
    for (String name : List.of("valid_range", "valid_min", "valid_max")) {
      Attribute range = source.named.attribute(shown, name).orElse(null);
      if (range != null) {
        // Decoding also obeys a limit that is spelt as text, or is wider than a double.
        if (!(range.values() instanceof Numbers numbers)
            || range.type().primitive().orElse(Primitive.CHAR) == Primitive.CHAR) {
          return false;
        }
        double[] limits = numbers.toDoubles();
        for (int i = 0; i < limits.length; i++) {
          double limit = bits == FLOAT_BITS ? (float) limits[i] : limits[i];
          long raised = Double.doubleToLongBits(limit) + (dropped + 1) / 2;
          double moved = Double.longBitsToDouble(raised & ~dropped);
          boolean isUpper = i > 0 || name.equals("valid_max");
          // The writer leaves alone what would become infinite.
          boolean isFinite = bits != FLOAT_BITS || Float.isFinite((float) moved);
          if (isFinite
              && Double.isFinite(moved)
              && Math.abs(limit) != none
              && (isUpper ? moved > limit : moved < limit)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private boolean survives(Values markers, @Nullable Values fill, int bits) {
    if (!(markers instanceof Numbers numbers) || numbers.primitive() == Primitive.CHAR) {
      return false;
    }
    long dropped = (1L << (DOUBLE_BITS - choices.keptBits)) - 1;
    return Arrays.stream(numbers.toDoubles())
        .map(value -> bits == FLOAT_BITS ? (float) value : value)
        .allMatch(value ->
            Double.isNaN(value)
                || (Double.doubleToLongBits(value) & dropped) == 0
                || (fill instanceof Numbers spared && spared.getDouble(0) == value));
  }
}
