package io.hyperslab.internal.arrays.format;

import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * One rank's handle on an open file of some format. Calls may come from several threads at once,
 * but one that takes {@link Stages} comes, and its stages run, while no other call does.
 */
public interface Container extends Catalog {
  /** Returns where a variable's elements lie, for reading. */
  TileMap tiles(Variable variable) throws IOException;

  /** Turns a variable's elements, as they are stored, into values. It may overwrite the array. */
  Values decode(Variable variable, byte[] stored, int count) throws IOException;

  /** As {@link #decode(Variable, byte[], int)}, for a member, or a member's member, that exists. */
  default Values decode(Variable variable, List<String> member, byte[] stored, int count)
      throws IOException {
    return Columns.of(decode(variable, stored, count), member);
  }

  /** Checks, after a read, that no writer has put something else where its tiles lay. */
  default void confirmRead() throws IOException {}

  /** Returns how much this file's reads may use. */
  default ReadLimits readLimits() {
    return new ReadLimits(1, 0);
  }

  /** Plans to move a read-only file on to the writer's latest commit. */
  void refresh(Stages stages) throws IOException;

  /** Returns the means to change the file; present exactly when the file is writable. */
  Optional<Editor> editor();
}
