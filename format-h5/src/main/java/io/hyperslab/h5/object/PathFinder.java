package io.hyperslab.h5.object;

import io.hyperslab.CorruptFileException;
import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.value.ReferenceNames;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds paths to objects, since a header does not know its own name. It walks the groups breadth
 * first, only as far as needed and at most once, so an object gets one of its shortest paths.
 */
final class PathFinder implements ReferenceNames {
  private record Place(@Nullable Place parent, String name, long address) {}

  private final Hierarchy file;
  private final Map<Long, Place> places = new HashMap<>();
  private final Deque<Place> unvisited = new ArrayDeque<>();
  private @Nullable HyperslabException obstacle;

  PathFinder(Hierarchy file) {
    this.file = file;
  }

  @Override
  public synchronized String pathOf(long address) throws IOException {
    if (places.isEmpty()) {
      note(new Place(null, "", file.root().address()));
    }
    while (!places.containsKey(address) && !unvisited.isEmpty()) {
      visit(unvisited.getFirst());
      unvisited.removeFirst();
    }
    Place place = places.get(address);
    if (place == null && obstacle != null) {
      throw new HyperslabException(
          "a reference may point into a group that cannot be read: " + obstacle.getMessage(),
          obstacle);
    }
    var names = new ArrayList<String>();
    for (Place step = place; step != null && step.parent() != null; step = step.parent()) {
      names.add(step.name());
    }
    return place == null ? "" : "/" + String.join("/", names.reversed());
  }

  private void visit(Place place) throws IOException {
    try {
      H5Object object = file.object(place.address());
      if (object.kind() == H5Object.Kind.GROUP) {
        for (LinkMessage link : GroupListing.of(file, object)) {
          if (link.kind() == LinkMessage.Kind.HARD) {
            note(new Place(place, link.name(), link.address()));
          }
        }
      }
    } catch (CorruptFileException | UnsupportedFeatureException e) {
      obstacle = e;
    }
  }

  private void note(Place place) {
    if (places.putIfAbsent(place.address(), place) == null) {
      unvisited.add(place);
    }
  }
}
