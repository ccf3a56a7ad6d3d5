package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.RangeException;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.ValueEncoder;
import io.hyperslab.h5.value.Pointers;
import io.hyperslab.internal.arrays.format.DefaultFill;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a dataset's unwritten elements hold.
 *
 * @param value what marks them, if anything does
 * @param element that value as stored; with no bytes, zeros
 * @param isStored false if the dataset's encoding turns filling off
 * @param points whether elements hold addresses, and so cannot be copies of one
 * @param stated what the fill value message holds
 */
@SuppressWarnings("ArrayRecordComponent") // never changed
record Fill(@Nullable Values value, byte[] element, boolean isStored, boolean points, int stated) {
  /** The message holds {@link #element}. */
  private static final int AS_ELEMENT = 0;

  /** The message holds zeros: netCDF-C takes a dataset with no value for one that is not filled. */
  private static final int AS_ZEROS = 1;

  /** The message holds {@link #value}, which points into the heap or to objects. */
  private static final int IN_HEAP = 2;

  /** The message holds nothing: netCDF-C would take a string of fixed size for a pointer. */
  private static final int WITHHELD = 3;

  private static final int LARGEST_BYTES = 65_000;

  static final Fill NONE = new Fill(null, new byte[0], true, false, AS_ELEMENT);

  /** Returns the fill of a variable that has this {@code _FillValue} attribute, or none. */
  static Fill of(DatasetNode dataset, @Nullable Attribute attribute) throws IOException {
    Variable variable = dataset.node();
    boolean netCdf = dataset.model.netCdf;
    ValueType type = variable.type();
    boolean points = dataset.type.points();
    boolean stored = variable.encoding().fills() || points;
    boolean marks = attribute != null && !(points && Pointers.toObjects(dataset.type.parsed()));
    Values value = marks ? single(type, requireNonNull(attribute)) : null;
    if (value == null && netCdf && type.primitive().isPresent()) {
      value = DefaultFill.of(type.primitive().get()).orElse(null);
    }
    if (value == null || points || (netCdf && !stored)) {
      boolean zeros =
          netCdf
              && variable.encoding().fills()
              && NetCdfRules.isUserDefined(type)
              && dataset.elementBytes <= LARGEST_BYTES;
      return new Fill(value, NONE.element, stored, points, zeros ? AS_ZEROS : AS_ELEMENT);
    }
    return new Fill(
        value, element(dataset, value), stored, false, isWithheld(dataset) ? WITHHELD : AS_ELEMENT);
  }

  /** Returns the fill that a new dataset's form states. */
  static Fill stated(DatasetNode dataset, StoredForm form) throws IOException {
    Values value = form.fillValue().orElse(null);
    boolean points = dataset.type.points();
    boolean stored = dataset.node().encoding().fills();
    if (value == null) {
      return new Fill(null, NONE.element, stored, points, AS_ELEMENT);
    }
    byte[] element = element(dataset, value);
    return new Fill(
        value,
        points ? NONE.element : element,
        stored,
        points,
        points ? IN_HEAP : isWithheld(dataset) ? WITHHELD : AS_ELEMENT);
  }

  /** Returns the fill of a stored dataset, whose unwritten elements read as {@code unwritten}. */
  static Fill kept(DatasetNode dataset, @Nullable Values value, byte[] unwritten, boolean isStored)
      throws IOException {
    if (Pointers.intoHeap(dataset.type.parsed())) {
      return new Fill(value, NONE.element, isStored, true, AS_ELEMENT);
    }
    if (unwritten.length == 0 && isWithheld(dataset)) {
      try {
        return of(dataset, dataset.visibleAttribute(Attribute.FILL_VALUE).orElse(null));
      } catch (RangeException _) {
        return NONE; // An attribute that is longer than the strings marks nothing.
      }
    }
    return new Fill(value, unwritten, isStored, false, AS_ELEMENT);
  }

  private static boolean isWithheld(DatasetNode dataset) {
    return dataset.model.netCdf && dataset.node().type() instanceof ValueType.FixedString;
  }

  private static byte[] element(DatasetNode dataset, Values value) throws IOException {
    if (dataset.elementBytes > LARGEST_BYTES) {
      throw dataset.model.refusal(
          dataset.path(), "a fill value takes at most " + LARGEST_BYTES + " bytes");
    }
    return dataset.type.points()
        ? ValueEncoder.detached().finding(_ -> 0).encode(dataset.type.parsed(), value, 1)
        : dataset.type.encode(value, 1);
  }

  /** Returns the fill value message. */
  byte[] message(Commit commit, DatasetNode dataset) throws IOException {
    byte[] held =
        stated == AS_ZEROS
            ? new byte[dataset.elementBytes]
            : stated == WITHHELD ? NONE.element : element;
    if (stated == IN_HEAP) {
      held =
          commit
              .values()
              .finding(path -> PointingAttribute.address(commit, dataset.fillTargets, path))
              .encode(dataset.type.parsed(), requireNonNull(value), 1);
      commit.takeHeapObjects(); // They are no attribute's, and stay for good.
    }
    return MessageBodies.fillValue(held, isStored, dataset.chunks != null);
  }

  /** Files in the wild have such attributes of other types and lengths; those mark nothing. */
  private static @Nullable Values single(ValueType type, Attribute attribute) {
    boolean isText = attribute.type().primitive().orElse(null) == Primitive.CHAR;
    if (isText
        && (type instanceof ValueType.FixedString || type instanceof ValueType.VariableString)) {
      return new Values.Texts(List.of(attribute.text()));
    }
    if (attribute.shape().elementCount() != 1) {
      return null;
    }
    if (attribute.type().equals(type)
        || (type instanceof ValueType.FixedString && attribute.values() instanceof Values.Texts)) {
      return attribute.values();
    }
    Primitive wanted = type.primitive().orElse(Primitive.CHAR);
    if (isText || wanted == Primitive.CHAR || !(attribute.values() instanceof Numbers number)) {
      return null;
    }
    try {
      return number.as(wanted);
    } catch (RangeException _) {
      return null;
    }
  }

  /** Tells whether each unwritten element must point to a value of its own: zeros will not do. */
  boolean needsHeap() {
    return points && value != null && !isBlank(value);
  }

  private static boolean isBlank(Values values) {
    return switch (values) {
      case Numbers numbers ->
          numbers.bits().mismatch(MemorySegment.ofArray(new byte[(int) numbers.bits().byteSize()]))
              < 0;
      case Values.Texts(List<String> strings) -> strings.stream().allMatch(String::isEmpty);
      case Values.Sequences(List<Values> items) -> items.stream().allMatch(Fill::isEmpty);
      case Values.Records records -> records.columns().values().stream().allMatch(Fill::isBlank);
    };
  }

  private static boolean isEmpty(Values values) {
    return switch (values) {
      case Numbers numbers -> numbers.count() == 0;
      case Values.Texts(List<String> strings) -> strings.isEmpty();
      case Values.Sequences(List<Values> items) -> items.isEmpty();
      case Values.Records records -> records.columns().values().stream().allMatch(Fill::isEmpty);
    };
  }

  /** Tells whether new space, which holds zeros, has to be written. */
  boolean needsWriting() {
    return isStored && !Arrays.equals(element, new byte[element.length]);
  }
}
