package io.hyperslab.internal.copy;

import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Gives a schema the lengths, chunks and filters that the user chose. */
final class Reshaping extends Restatement {
  /** These would call a shifted longitude invalid, or misstate its range. */
  private static final Set<String> RANGES =
      Set.of("valid_range", "valid_min", "valid_max", "actual_range");

  private final CopyInput source;
  private final Format format;
  private final Axes axes;
  private final EncodingChoice recoding;
  private final Set<String> shifted;
  private final Set<Dimension> fixed = new HashSet<>();

  Reshaping(
      Schema given, CopyInput source, Format format, Axes axes, Choices choices, Losses losses)
      throws IOException {
    super(given);
    this.source = source;
    this.format = format;
    this.axes = axes;
    recoding = new EncodingChoice(given, source, axes, choices);
    shifted = axes.shifted();
    if (Formats.isClassic(format)) {
      keepOneUnlimited(losses);
    }
  }

  /** A classic file has one unlimited dimension, which comes first wherever it is used. */
  private void keepOneUnlimited(Losses losses) {
    for (Variable variable : given.variables()) {
      variable.dimensions().stream().skip(1).filter(Dimension::isUnlimited).forEach(fixed::add);
    }
    boolean isTaken = false;
    for (Dimension dimension : given.dimensions()) {
      if (dimension.isUnlimited() && dimension.parent().equals(Group.ROOT)) {
        if (isTaken || fixed.contains(dimension)) {
          fixed.add(dimension);
          losses.addWorded(
              dimension.path(),
              "%s cannot let dimension '%s' grow: only one dimension can be unlimited, and it must come first"
                  .formatted(format.id(), dimension.name()));
        } else {
          isTaken = true;
        }
      }
    }
  }

  @Override
  Optional<Dimension> dimension(Dimension dimension) {
    boolean changes =
        fixed.contains(dimension) || (axes.isCut(dimension) && !dimension.isUnlimited());
    return Optional.of(
        changes
            ? new Dimension(dimension.path(), OptionalLong.of(axes.length(dimension)))
            : dimension);
  }

  @Override
  Variable variable(Variable variable) throws IOException {
    Cut cut = axes.cut(variable);
    Shape shape = cut.shape();
    var dimensions = new ArrayList<Dimension>();
    for (Dimension own : variable.dimensions()) {
      dimensions.add(
          own.isAnonymous() && !own.isUnlimited()
              ? Dimension.anonymous(shape.length(dimensions.size()))
              : dimension(own).orElseThrow());
    }
    Encoding encoding =
        Formats.isClassic(format) ? variable.encoding() : recoding.of(variable, cut, format);
    return new Variable(variable.path(), variable.type(), dimensions, encoding);
  }

  @Override
  StoredForm form(Variable restated, StoredForm form) throws IOException {
    Variable own = source.stored.variable(restated.path());
    return form.shape().isPresent() && axes.of(own.path()).stream().anyMatch(axes::isCut)
        ? form.withShape(axes.cut(own).shape())
        : form;
  }

  @Override
  Optional<Attribute> attribute(String owner, Attribute attribute) {
    boolean isStale =
        (shifted.contains(owner) && RANGES.contains(attribute.name()))
            || (recoding.rounds(owner) && attribute.name().equals(Encoding.BIT_ROUND_ATTRIBUTE));
    return isStale ? Optional.empty() : Optional.of(attribute);
  }
}
