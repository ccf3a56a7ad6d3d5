package io.hyperslab.internal.arrays.span;

import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Shows a read-only file with parts of other files, which it keeps open until it is closed. */
public abstract class ContainerView implements Container, Closeable {
  /** The file as its format shows it. */
  protected final Container base;

  /** Starts from what the format shows. */
  protected ContainerView(Container base) {
    this.base = base;
  }

  /** Returns the same view of the file that has taken this one's name. */
  public abstract ContainerView over(Container successor) throws IOException;

  @Override
  public final Format format() {
    return base.format();
  }

  @Override
  public final boolean isClassicModel() throws IOException {
    return base.isClassicModel();
  }

  @Override
  public final long rootId() {
    return base.rootId();
  }

  @Override
  public final long headerBytes() {
    return base.headerBytes();
  }

  @Override
  public final Map<String, String> hints() {
    return base.hints();
  }

  @Override
  public Values decode(Variable variable, byte[] stored, int count) throws IOException {
    return base.decode(variable, stored, count);
  }

  @Override
  public final void confirmRead() throws IOException {
    base.confirmRead();
  }

  @Override
  public final ReadLimits readLimits() {
    return base.readLimits();
  }

  @Override
  public final Optional<Editor> editor() {
    return Optional.empty();
  }
}
