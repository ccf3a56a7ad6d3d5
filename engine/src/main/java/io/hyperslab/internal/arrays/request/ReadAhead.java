package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.storage.Extent;
import io.hyperslab.internal.storage.Searches;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Looks up the tiles of a read from a remote source before the read does. Many threads search at
 * once, so an index costs about one round trip for each of its levels, and not for each node.
 */
final class ReadAhead {
  private static final int BATCH_TILES = 1 << 14;

  @SuppressWarnings("ArrayRecordComponent") // never changed or compared
  private record Place(TileMap tiles, long[] position) {}

  private ReadAhead() {}

  /** Returns where the filtered chunks lie that the walks will load, in that order. */
  static List<Extent> chunksOf(List<TileWalk> walks, Predicate<Tile.Encoded> isDecoded)
      throws IOException {
    var ranges = new ArrayList<Extent>();
    var batch = new ArrayList<Place>();
    for (TileWalk walk : walks) {
      for (TileWalk scout = walk.scout(); scout.tiles.chunk() != null && scout.next(); ) {
        batch.add(new Place(scout.tiles, scout.position()));
        if (batch.size() == BATCH_TILES) {
          ranges.addAll(search(batch, isDecoded));
          batch.clear();
        }
      }
    }
    if (batch.size() > 1 || !ranges.isEmpty()) {
      ranges.addAll(search(batch, isDecoded));
    }
    return ranges;
  }

  private static List<Extent> search(List<Place> places, Predicate<Tile.Encoded> isDecoded)
      throws IOException {
    return Searches.run(
        places,
        place ->
            place.tiles.find(place.position) instanceof Tile.Encoded encoded
                    && !isDecoded.test(encoded)
                ? encoded.extent().stream().toList()
                : List.of());
  }
}
