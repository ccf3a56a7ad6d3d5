package io.hyperslab.array;

import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.StoredChunk;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The driver's end of a {@link WritePlan}, which stores each of the tasks' chunks once. */
final class ChunkIntake {
  private record Place(String variable, Shape position) {}

  private final Session session;
  private final Set<Place> taken = new HashSet<>();

  ChunkIntake(Session session) {
    this.session = session;
  }

  synchronized boolean take(EncodedChunk chunk) throws IOException {
    var place = new Place(chunk.variable, chunk.position);
    if (taken.contains(place)) {
      return false;
    }
    session.edit("take", List.of(), (editor, stages) -> stages.then(() -> store(editor, chunk)));
    taken.add(place);
    return true;
  }

  private void store(Editor editor, EncodedChunk chunk) throws IOException {
    session.flushChunks();
    ChunkSink sink = editor.chunks(session.variable(chunk.variable));
    long offsetBytes = sink.allocate(chunk.sizeBytes());
    session.disk().store().writeBytes(offsetBytes, ByteBuffer.wrap(chunk.bytes));
    session.reads().forget();
    sink.put(new StoredChunk(chunk.position, offsetBytes, chunk.sizeBytes(), chunk.skippedFilters));
  }
}
