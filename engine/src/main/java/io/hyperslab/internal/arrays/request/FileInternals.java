package io.hyperslab.internal.arrays.request;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.arrays.convert.Coding;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.span.Referrer;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reaches inside an array file, which users cannot. That class installs the one instance. */
public abstract class FileInternals {
  private static volatile @Nullable FileInternals instance;

  /** For the one subclass. */
  protected FileInternals() {}

  /** Makes this the instance. */
  public final void install() {
    instance = this;
  }

  static FileInternals get() {
    return requireNonNull(instance);
  }

  /** See {@link FirstWrites#defineAndWrite}. */
  protected abstract void defineAndWrite(Object file, String call, FirstWrites.Planner planner)
      throws IOException;

  /** Returns where a variable's elements lie. They stay there until the file is changed. */
  protected abstract TileMap tiles(Object file, Variable variable) throws IOException;

  /** Tells whether a variable's elements are in files that its own names, but does not follow. */
  public static boolean isUnfollowed(Object file, Variable variable) throws IOException {
    return get().container(file) instanceof Referrer names && names.elsewhere(variable).isPresent();
  }

  /** Returns the rules by which {@code readDecoded} reads a variable. */
  public static Coding codingOf(Object file, Variable variable) throws IOException {
    return get().coding(file, variable);
  }

  /** See {@link #codingOf}. */
  protected abstract Coding coding(Object file, Variable variable) throws IOException;

  /**
   * Returns how a variable, or for the root the file, is stored, in the made-up attributes that
   * {@code ncdump -s} shows. The classic formats have none.
   *
   * @throws IllegalStateException if the file is open for writing
   */
  public static List<Attribute> specialAttributesOf(Object file, Node owner) throws IOException {
    return get().specialAttributes(file, owner);
  }

  /** See {@link #specialAttributesOf}. */
  protected abstract List<Attribute> specialAttributes(Object file, Node owner) throws IOException;

  /** Returns what the file shows. */
  protected abstract Container container(Object file);

  /** See {@link StoredChunks#move}. */
  protected abstract void moveChunks(
      Object source, Variable from, Object target, Variable to, StoredChunks.Progress progress)
      throws IOException;
}
