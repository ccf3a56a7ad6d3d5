package io.hyperslab.internal.copy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.internal.cf.CfNames;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Variable;
import io.hyperslab.source.Location;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The input of a copy, open on one rank. */
public final class CopyInput implements Closeable {
  /** In netCDF-4, starts the stored name of a variable that only shares a dimension's name. */
  private static final String NOT_COORDINATE = "_nc4_non_coord_";

  /** Gives the anonymous axes of a file's variables the names that dump shows. */
  public interface AxisNames {
    /** Returns a variable's dimensions, all named. */
    List<Dimension> of(Variable variable) throws IOException;
  }

  /** The file as users see it, with named dimensions. */
  final ArrayFile named;

  /** The file that values come from. For an exact copy it shows every object as it is stored. */
  final ArrayFile stored;

  final boolean isJoined;

  private CopyInput(ArrayFile named, ArrayFile stored, boolean isJoined) {
    this.named = named;
    this.stored = stored;
    this.isJoined = isJoined;
  }

  /** Opens one file, or several as one. Local. */
  static CopyInput open(List<Location> inputs, Choices choices) throws IOException {
    if (inputs.size() > 1) {
      ArrayFile joined =
          ArrayFile.openJoined(
              inputs,
              Objects.requireNonNull(choices.along),
              input -> ArrayFile.open(input, choices.sourceOptions));
      return new CopyInput(joined, joined, true);
    }
    ArrayFile named = ArrayFile.open(inputs.getFirst(), choices.sourceOptions);
    try {
      if (choices.along != null) {
        named.dimension(choices.along);
      }
      Format own = named.format();
      // Only the netCDF view can pick from or cut netCDF-4 and keep its bookkeeping true.
      boolean isExact =
          (choices.format == null || choices.format.equals(own))
              && (Formats.isPlain(own) || (!Formats.isClassic(own) && choices.keepAll()));
      FileOptions raw = choices.sourceOptions.withHint("h5_view", Formats.HDF5);
      return new CopyInput(named, isExact ? ArrayFile.open(inputs.getFirst(), raw) : named, false);
    } catch (IOException | RuntimeException e) {
      try (named) {
        throw e;
      }
    }
  }

  /** Tells whether dimension scales and the like appear as the objects that store them. */
  @SuppressWarnings("ReferenceEquality")
  boolean isRaw() {
    return stored != named;
  }

  /** Returns a stored variable as users see it, unless it only stands for a dimension. */
  Optional<Variable> shown(String path) throws IOException {
    var node = new Group(path);
    if (isRaw() && !Formats.isPlain(named.format())) {
      if (node.name().startsWith(NOT_COORDINATE)) {
        return find(node.parent().resolve(node.name().substring(NOT_COORDINATE.length())));
      }
      if (stored.find(node.parent().resolve(NOT_COORDINATE + node.name())).isPresent()) {
        return Optional.empty();
      }
    }
    return find(path);
  }

  private Optional<Variable> find(String path) throws IOException {
    return named.find(path).filter(Variable.class::isInstance).map(Variable.class::cast);
  }

  /**
   * Returns the variables that some attributes of a variable name. CF finds a bare name in the
   * nearest group above that has it.
   */
  List<Variable> namedBy(Variable shown, List<String> attributes) throws IOException {
    var found = new ArrayList<Variable>();
    for (String attribute : attributes) {
      String text = named.attribute(shown, attribute).flatMap(CfNames::text).orElse("");
      // The keys of a formula are its terms, but those of a grid mapping are variables.
      text = attribute.equals("formula_terms") ? text.replaceAll("\\S+:", " ") : text;
      for (String word : text.split("[\\s:,]+", -1)) {
        if (!word.isEmpty()) {
          CfNames.search(named::find, shown.parent(), word).ifPresent(found::add);
        }
      }
    }
    return found;
  }

  @Override
  public void close() throws IOException {
    try (named) {
      stored.close();
    }
  }
}
