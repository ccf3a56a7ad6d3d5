package io.hyperslab.array;

import io.hyperslab.internal.arrays.convert.Coding;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.request.FileInternals;
import io.hyperslab.internal.arrays.request.FirstWrites;
import io.hyperslab.internal.arrays.request.StoredChunks;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;

/** Gives the library's other packages their way into an {@link ArrayFile}. */
final class OpenInternals extends FileInternals {
  @Override
  protected void defineAndWrite(Object file, String call, FirstWrites.Planner planner)
      throws IOException {
    ((ArrayFile) file).session.define(call, planner);
  }

  @Override
  protected TileMap tiles(Object file, Variable variable) throws IOException {
    Session own = ((ArrayFile) file).session;
    return own.shared(() -> own.container().tiles(own.variable(variable.path())));
  }

  @Override
  protected Coding coding(Object file, Variable variable) throws IOException {
    return new Decoding((ArrayFile) file, variable).coding;
  }

  @Override
  protected List<Attribute> specialAttributes(Object file, Node owner) throws IOException {
    Session own = ((ArrayFile) file).session;
    if (own.container().editor().isPresent()) {
      throw new IllegalStateException(
          own.disk().path() + ": only a read-only file shows special attributes");
    }
    return own.shared(() -> own.container().specialAttributes(own.resolve(owner)));
  }

  @Override
  protected Container container(Object file) {
    return ((ArrayFile) file).session.container();
  }

  @Override
  protected void moveChunks(
      Object source, Variable from, Object target, Variable to, StoredChunks.Progress progress)
      throws IOException {
    new ChunkMove(((ArrayFile) source).session, ((ArrayFile) target).session)
        .run(from, to, progress);
  }
}
