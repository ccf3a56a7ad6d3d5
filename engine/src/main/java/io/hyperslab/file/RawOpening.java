package io.hyperslab.file;

import io.hyperslab.comm.Communicator;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Creates a file if that is asked for, and opens its storage. A failure leaves no new file. */
final class RawOpening {
  private boolean created;

  private RawOpening() {}

  /** Collective. */
  static Storage storage(Communicator ranks, Path path, Access access, Hints hints)
      throws IOException {
    // Only the name: hosts may mount one folder at different places.
    Agreement.requireSame(
        ranks, "open", List.of("the file name " + path.getFileName(), "the access " + access));
    RawOpening opening = new RawOpening();
    if (access == Access.CREATE || access == Access.WRITE_OR_CREATE) {
      Agreement.onRoot(ranks, "create", () -> opening.create(path, access));
    }
    try {
      return Storage.open(ranks, path, access != Access.READ, hints);
    } catch (IOException | RuntimeException e) {
      opening.undo(path, e);
      throw e;
    }
  }

  private void create(Path path, Access access) throws IOException {
    try {
      Files.createFile(path);
      created = true;
    } catch (FileAlreadyExistsException taken) {
      if (access == Access.CREATE) {
        throw taken;
      }
    }
  }

  private void undo(Path path, Exception failure) {
    try {
      if (created && Files.size(path) == 0) {
        Files.delete(path);
      }
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
  }
}
