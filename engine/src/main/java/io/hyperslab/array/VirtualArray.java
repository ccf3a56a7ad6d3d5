package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.span.ElementSet;
import io.hyperslab.internal.arrays.span.FillSource;
import io.hyperslab.internal.arrays.span.Mosaic;
import io.hyperslab.internal.arrays.span.Pairing;
import io.hyperslab.internal.arrays.span.Referrer;
import io.hyperslab.internal.arrays.span.RegularSet;
import io.hyperslab.internal.arrays.span.VirtualLayout;
import io.hyperslab.internal.text.Terminal;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** An HDF5 virtual dataset: its fill value, and over that each of its mappings in turn. */
final class VirtualArray extends Mosaic {
  private final LinkedFiles file;
  private final Variable variable;
  private final VirtualLayout layout;
  private final Source fill;
  private final String subject;

  private VirtualArray(LinkedFiles file, Variable variable, VirtualLayout layout, Source fill) {
    super(variable, layout.shape());
    this.file = file;
    this.variable = variable;
    this.layout = layout;
    this.fill = fill;
    subject = subject(file, variable);
  }

  private static String subject(LinkedFiles file, Variable variable) {
    return file.label() + ": virtual dataset '" + variable.path() + "'";
  }

  /** Finds the dataset's shape, for which it opens the sources of unlimited mappings. */
  static VirtualArray of(LinkedFiles file, Variable variable, Referrer.Elsewhere stored)
      throws IOException {
    String subject = subject(file, variable);
    VirtualLayout.Sources sources =
        (name, path) -> {
          Nesting.step(subject);
          return file.withSource(name, path, ArrayFile::shape).orElse(null);
        };
    try {
      VirtualLayout layout =
          Nesting.enter(
              subject,
              0,
              () ->
                  new VirtualLayout(variable, stored.blank().shape(), stored.mappings(), sources));
      long sizeBytes = stored.blank().element().sizeBytes();
      for (long length : layout.shape().lengths()) {
        sizeBytes = Math.multiplyExact(sizeBytes, Math.max(1, length));
      }
      return new VirtualArray(file, variable, layout, new FillSource(stored));
    } catch (IllegalArgumentException e) {
      throw new HyperslabException(subject + " " + e.getMessage(), e);
    } catch (ArithmeticException e) {
      throw new HyperslabException(subject + " would have 2^63 bytes or more", e);
    }
  }

  @Override
  protected void cut(Region region, Pieces pieces) throws IOException {
    pieces.accept(region.shape().whole(), fill, region);
    Nesting.enter(
        subject,
        region.elementCount(),
        () -> {
          for (VirtualLayout.Part part : layout.meeting(region)) {
            Nesting.step(subject);
            if (file.withSource(
                    part.file(),
                    part.dataset(),
                    (from, own) -> hand(part, from, own, region, pieces))
                .isEmpty()) {
              file.neighbours()
                  .reportMissing(
                      Terminal.safe(
                          "%s has fill values for %s, which is missing"
                              .formatted(subject, name(part))));
            }
          }
          return region;
        });
  }

  private Source hand(
      VirtualLayout.Part part, ArrayFile from, Variable own, Region region, Pieces pieces)
      throws IOException {
    if (!isNumber(own.type()) || !isNumber(variable.type())) {
      if (!isAlike(own.type(), variable.type())) {
        throw new UnsupportedFeatureException(
            "%s holds %s, to which the %s of %s cannot be converted"
                .formatted(subject, variable.type(), own.type(), name(part)));
      }
    }
    Shape shape = from.shape(own);
    ElementSet taken = part.source() == null ? RegularSet.of(shape) : part.source();
    if (taken.rank() != shape.rank() || taken.count() != part.target().count()) {
      throw misfit(part, shape);
    }
    var source = new OtherVariable(from, own, variable.type());
    Pairing.cut(
        part.target(),
        taken,
        region,
        (box, inSource) -> {
          Nesting.step(subject);
          if (IntStream.range(0, shape.rank()).anyMatch(i -> inSource.end(i) > shape.length(i))) {
            throw misfit(part, shape);
          }
          pieces.accept(box, source, inSource);
        });
    return source;
  }

  private static String name(VirtualLayout.Part part) {
    return "'%s' in '%s'".formatted(part.dataset(), part.file());
  }

  private HyperslabException misfit(VirtualLayout.Part part, Shape shape) {
    return new HyperslabException(
        "%s maps %s elements of %s, which do not suit its shape %s"
            .formatted(subject, part.target().count(), name(part), shape));
  }

  private static boolean isNumber(ValueType type) {
    return type instanceof ValueType.Atomic(Primitive stored) && stored != Primitive.CHAR;
  }

  /** Compounds that differ only in their padding have the same packed elements. */
  private static boolean isAlike(ValueType one, ValueType other) {
    if (one instanceof ValueType.Compound(List<ValueType.Member> these, _)
        && other instanceof ValueType.Compound(List<ValueType.Member> those, _)) {
      return these.size() == those.size()
          && IntStream.range(0, these.size())
              .allMatch(i ->
                  these.get(i).name().equals(those.get(i).name())
                      && isAlike(these.get(i).type(), those.get(i).type()));
    }
    return one.equals(other);
  }
}
