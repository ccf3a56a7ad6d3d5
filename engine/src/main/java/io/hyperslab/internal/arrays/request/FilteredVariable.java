package io.hyperslab.internal.arrays.request;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.storage.FileBytes;
import io.hyperslab.schema.Variable;
import java.io.IOException;

/** A filtered variable during a write: where its chunks come from, and where they go. */
record FilteredVariable(TileMap tiles, ChunkSink sink) {
  static FilteredVariable of(Variable variable, Editor editor) throws IOException {
    return new FilteredVariable(editor.tilesToWrite(variable), editor.chunks(variable));
  }

  int chunkBytes() {
    return (int) (requireNonNull(tiles.chunk()).elementCount() * tiles.element().sizeBytes());
  }

  /** Reads a job's chunk, or gives fill values if it is new or about to be replaced. */
  void load(ChunkJob job, FileBytes source, ChunkBuffer target) throws IOException {
    Tile tile = job.isReplaced ? Tile.ABSENT : tiles.find(job.id.position().lengths());
    if (tile instanceof Tile.Encoded encoded) {
      encoded.load(target);
    } else if (tile instanceof Tile.Plain plain) {
      target.reset(chunkBytes());
      source.readBytes(plain.offsetBytes(), target.buffer());
    } else if (job.isCovered) {
      target.reset(chunkBytes());
    } else {
      ChunkBuffer.spread(tiles.fill(), target.reset(chunkBytes()), chunkBytes());
    }
  }
}
