package io.hyperslab.h5.view;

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
 * @param axisScales the header address of each axis's scale, if they are listed
 */
record ScaleMarks(
    boolean isScale, boolean isPlaceholder, long id, List<Long> axisIds, List<Long> axisScales) {
  static final long NO_ID = Long.MAX_VALUE;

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

  static ScaleMarks of(H5Object dataset) throws IOException {
    // A reference decodes to its address, since looking for its path would walk the file.
    var decoder = new AttributeDecoder(dataset.source(), Long::toString, Conventions.OWN);
    var values = new HashMap<String, Values>();
    for (AttributeMessage attribute : dataset.attributes().list(READ::contains)) {
      values.put(attribute.name(), decoder.values(attribute));
    }
    boolean isScale =
        text(values.get(CLASS)).equals(NetCdfNames.SCALE)
            && dataset.dataset().space().shape().rank() > 0;
    List<Long> ids = numbers(values.get(ID));
    return new ScaleMarks(
        isScale,
        isScale && text(values.get(NAME)).startsWith(PLACEHOLDER),
        ids.isEmpty() ? NO_ID : ids.getFirst(),
        numbers(values.get(AXIS_IDS)),
        addresses(values.get(SCALES)));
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
      case ID, AXIS_IDS -> true;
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

  /** Where an axis has several scales, netCDF-C takes the last. */
  private static List<Long> addresses(@Nullable Values values) {
    var addresses = new ArrayList<Long>();
    if (values instanceof Values.Sequences(List<Values> axes)) {
      for (Values axis : axes) {
        String last =
            axis instanceof Values.Texts(List<String> scales) && !scales.isEmpty()
                ? scales.getLast()
                : "";
        addresses.add(last.matches("[0-9]{1,18}") ? Long.parseLong(last) : Source.UNDEFINED);
      }
    }
    return addresses;
  }
}
