package io.hyperslab.h5.view;

import io.hyperslab.StaleReaderException;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.internal.arrays.format.StoredChunk;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.storage.Extent;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A variable's chunks, which are looked up anew if the {@link Follower} moves on during a read. */
final class FollowedTiles implements TileMap {
  private final Follower follower;
  private final Variable variable;
  private final Snapshot snapshot;
  private final TileMap first;

  FollowedTiles(Follower follower, Snapshot snapshot, Variable variable) throws IOException {
    this.follower = follower;
    this.variable = variable;
    this.snapshot = snapshot;
    first = snapshot.variable(variable).array();
  }

  /** A filtered chunk that appending has moved still holds the same elements. */
  private final class Movable implements Tile.Encoded {
    private final Snapshot origin;
    private final Encoded found;
    private final long[] position;

    Movable(Snapshot origin, Encoded found, long[] position) {
      this.origin = origin;
      this.found = found;
      this.position = position;
    }

    /** Another chunk may come to lie at the same address. */
    @Override
    public Object key() {
      return List.of(origin, found.key());
    }

    @Override
    public Optional<Extent> extent() {
      return found.extent();
    }

    @Override
    public void load(ChunkBuffer target) throws IOException {
      Movable tile = this;
      for (int moves = 0; ; moves++) {
        try {
          tile.found.load(target);
          return;
        } catch (StaleReaderException e) {
          follower.leave(tile.origin, e, moves);
          if (!(find(position) instanceof Movable moved)) {
            throw e;
          }
          tile = moved;
        }
      }
    }
  }

  @Override
  public Tile find(long[] position) throws IOException {
    for (int moves = 0; ; moves++) {
      Snapshot now = follower.snapshot();
      try {
        Tile tile = (now.equals(snapshot) ? first : now.variable(variable).array()).find(position);
        return tile instanceof Tile.Encoded encoded
            ? new Movable(now, encoded, position.clone())
            : tile;
      } catch (StaleReaderException e) {
        follower.leave(now, e, moves);
      }
    }
  }

  @Override
  public Shape shape() {
    return first.shape();
  }

  @Override
  public @Nullable Shape chunk() {
    return first.chunk();
  }

  @Override
  public long[] stridesBytes() {
    return first.stridesBytes();
  }

  @Override
  public ElementForm element() {
    return first.element();
  }

  @Override
  public boolean isFiltered() {
    return first.isFiltered();
  }

  @Override
  public byte[] fill() {
    return first.fill();
  }

  @Override
  public void forEachChunk(StoredChunk.Visitor visitor) throws IOException {
    first.forEachChunk(visitor);
  }

  @Override
  public long storedBytes() throws IOException {
    return follower.ask(now -> now.variable(variable).array().storedBytes());
  }

  @Override
  public @Nullable Object chunkForm() {
    return first.chunkForm();
  }
}
