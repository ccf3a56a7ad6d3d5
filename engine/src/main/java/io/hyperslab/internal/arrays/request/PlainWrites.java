package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.internal.storage.ByteStore;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.internal.storage.Transfer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Writes requests to unfiltered tiles, a bounded batch of transfers at a time. */
public final class PlainWrites {
  private static final int MOST_TRANSFERS = 4096;
  private static final int MORE = 1;

  private final Rounds rounds;
  private List<TileWalk> walks = List.of();
  private int index;

  private PlainWrites(Rounds rounds) {
    this.rounds = rounds;
  }

  /** Writes placed requests, independently. */
  public static void alone(ByteStore store, List<ArrayRequest> requests, Staging.Meter meter)
      throws IOException {
    try (var rounds = new Rounds(true, requests, meter)) {
      for (var writes = new PlainWrites(rounds); writes.hasMore(); ) {
        store.write(writes.nextBatch());
      }
    }
  }

  /** Writes every rank's placed requests through storage that cooperates. Collective. */
  public static void together(
      Storage storage, Vote vote, List<ArrayRequest> requests, Staging.Meter meter)
      throws IOException {
    try (var rounds = new Rounds(true, requests, meter)) {
      var writes = new PlainWrites(rounds);
      for (boolean more = true; more; ) {
        List<Transfer> batch = List.of();
        vote.begin("write");
        try {
          batch = writes.nextBatch();
        } catch (IOException | RuntimeException e) {
          vote.fail(e);
        }
        more = vote.raise(writes.hasMore() ? MORE : 0).cast().has(MORE);
        storage.writeAll(batch);
      }
    }
  }

  private boolean hasMore() {
    return index < walks.size() || rounds.hasMore();
  }

  private List<Transfer> nextBatch() throws IOException {
    if (index == walks.size()) {
      walks = rounds.take();
      index = 0;
    }
    var batch = new ArrayList<Transfer>();
    while (index < walks.size() && batch.size() < MOST_TRANSFERS) {
      TileWalk walk = walks.get(index);
      if (walk.next()) {
        batch.add(walk.transfer(((Tile.Plain) walk.tiles.find(walk.position())).offsetBytes()));
      } else {
        index++;
      }
    }
    return batch;
  }
}
