package io.hyperslab.h5.view;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.message.AttributeMessage;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a dataset's attributes say about dimensions.
 *
 * @param isScale whether the dataset defines the dimension of its own name
 * @param isPlaceholder whether it does nothing else, and so is no variable
 * @param id the number that netCDF gave that dimension, or {@link #NO_ID}
 * @param axisIds the number of each axis's dimension, if they are listed
 * @param axisScales the header addresses of each axis's scales, if they are listed
 */
public record ScaleMarks(
    boolean isScale,
    boolean isPlaceholder,
    long id,
    List<Long> axisIds,
    List<List<Long>> axisScales) {
  /** The id of a scale that has none. */
  public static final long NO_ID = Long.MAX_VALUE;

  /** Starts the stored name of a variable that is named like a dimension, but is not its scale. */
  static final String NON_COORDINATE = NetCdfNames.NON_COORDINATE;

  private static final String CLASS = NetCdfNames.CLASS;
  private static final String NAME = NetCdfNames.NAME;
  private static final String USERS = NetCdfNames.REFERENCE_LIST;
  private static final String SCALES = NetCdfNames.DIMENSION_LIST;
  private static final String ID = NetCdfNames.DIMENSION_ID;
  private static final String AXIS_IDS = NetCdfNames.COORDINATES;
  private static final String PLACEHOLDER = NetCdfNames.NO_VARIABLE;
  private static final Set<String> READ = Set.of(CLASS, NAME, SCALES, ID, AXIS_IDS);
  private static final ScaleMarks NONE = new ScaleMarks(false, false, NO_ID, List.of(), List.of());

  /** Returns the marks of a dataset that count under some conventions. */
  public static ScaleMarks of(H5Object dataset, Conventions view) throws IOException {
    if (!view.hasDimensions()
        || (view == Conventions.ADDED && dataset.attributes().find(NetCdfNames.OWN_AXES) == null)) {
      return NONE;
    }
    if (view != Conventions.FOREIGN) {
      return read(dataset, view);
    }
    try {
      return has(dataset, CLASS, view) || has(dataset, SCALES, view) ? read(dataset, view) : NONE;
    } catch (CorruptFileException | UnsupportedFeatureException _) {
      return NONE; // The elements do not depend on it; listing the attributes reports it.
    }
  }

  /** Tells whether a dataset has an attribute, which in another writer's file must be readable. */
  static boolean has(H5Object dataset, String name, Conventions view) throws IOException {
    try {
      return dataset.attributes().find(name) != null;
    } catch (CorruptFileException | UnsupportedFeatureException e) {
      if (view != Conventions.FOREIGN) {
        throw e;
      }
      return false;
    }
  }

  private static ScaleMarks read(H5Object dataset, Conventions view) throws IOException {
    // A reference decodes to its address, since looking for its path would walk the file.
    var decoder = new AttributeDecoder(dataset.source(), Long::toString, Conventions.OWN);
    var values = new HashMap<String, Values>();
    for (AttributeMessage attribute : dataset.attributes().list(READ::contains)) {
      values.put(attribute.name(), decoder.values(attribute));
    }
    int rank = dataset.dataset().space().shape().rank();
    boolean isScale =
        text(values.get(CLASS)).equals(NetCdfNames.SCALE)
            && (rank == 1
                || (rank > 1 && (view != Conventions.FOREIGN || values.containsKey(AXIS_IDS))));
    List<Long> ids = numbers(values.get(ID));
    return new ScaleMarks(
        isScale,
        isScale && text(values.get(NAME)).startsWith(PLACEHOLDER),
        ids.isEmpty() ? NO_ID : ids.getFirst(),
        numbers(values.get(AXIS_IDS)),
        addresses(values.get(SCALES)));
  }

  /** Returns the header address and the axis of each dataset that a scale lists, in turn. */
  public static long[] referrers(H5Object scale) throws IOException {
    AttributeMessage stored = scale.attributes().find(USERS);
    if (stored == null) {
      return new long[0];
    }
    var decoder = new AttributeDecoder(scale.source(), Long::toString, Conventions.OWN);
    if (!(decoder.values(stored) instanceof Values.Records records)
        || records.columns().size() != 2
        || !(records.columns().firstEntry().getValue() instanceof Values.Texts(List<String> users))
        || !(records.columns().lastEntry().getValue() instanceof Numbers axes)
        || axes.count() != users.size()) {
      throw stored.data().corrupt("is no list of datasets and their axes");
    }
    long[] indices = axes.toLongs();
    long[] pairs = new long[2 * indices.length];
    for (int i = 0; i < indices.length; i++) {
      pairs[2 * i] = address(users.get(i));
      pairs[2 * i + 1] = indices[i];
    }
    return pairs;
  }

  /** Returns the address of an axis's scale. Where it has several, netCDF-C takes the last. */
  long scaleOf(int axis) {
    List<Long> scales = axisScales.get(axis);
    return scales.isEmpty() ? Source.UNDEFINED : scales.getLast();
  }

  /** Tells whether the dataset neither is a scale nor has any. */
  boolean isEmpty() {
    return !isScale && axisIds.isEmpty() && axisScales.isEmpty();
  }

  /** Tells whether an attribute is bookkeeping. */
  boolean hides(String attribute) {
    return switch (attribute) {
      case CLASS, NAME, USERS -> isScale;
      case SCALES -> !axisScales.isEmpty();
      case ID, AXIS_IDS, NetCdfNames.OWN_AXES -> !equals(NONE);
      default -> false;
    };
  }

  private static String text(@Nullable Values values) {
    return values instanceof Values.Texts(List<String> strings) && strings.size() == 1
        ? strings.getFirst()
        : "";
  }

  private static List<Long> numbers(@Nullable Values values) {
    return values instanceof Numbers numbers && numbers.count() <= Limits.RANK
        ? Arrays.stream(numbers.toLongs()).boxed().toList()
        : List.of();
  }

  private static List<List<Long>> addresses(@Nullable Values values) {
    var addresses = new ArrayList<List<Long>>();
    if (values instanceof Values.Sequences(List<Values> axes)) {
      for (Values axis : axes) {
        var scales = new ArrayList<Long>(1);
        if (axis instanceof Values.Texts(List<String> references)) {
          for (String reference : references) {
            scales.add(address(reference));
          }
        }
        addresses.add(scales);
      }
    }
    return addresses;
  }

  private static long address(String reference) {
    try {
      return Long.parseLong(reference);
    } catch (NumberFormatException _) {
      return Source.UNDEFINED; // A null reference, or text that is no reference at all.
    }
  }
}
