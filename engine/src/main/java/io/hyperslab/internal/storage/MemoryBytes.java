package io.hyperslab.internal.storage;

import io.hyperslab.internal.ranks.memory.Confinement;
import io.hyperslab.source.ByteSource;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** A file in memory, from which a transfer is one copy. The memory may map a file. */
public final class MemoryBytes extends SourceBytes {
  private final MemorySegment image;
  private final boolean isConfined;

  /** Takes over a source whose bytes are {@code image}. */
  public MemoryBytes(ByteSource source, Path name, MemorySegment image) {
    super(source, name);
    this.image = image;
    isConfined = Confinement.isConfined(image);
  }

  @Override
  public boolean isConfined() {
    return isConfined;
  }

  @Override
  public void readBytes(long offsetBytes, ByteBuffer target) throws IOException {
    try {
      super.readBytes(offsetBytes, target);
      Faults.deliver();
    } catch (InternalError fault) {
      throw Faults.explain(name, fault);
    }
  }

  @Override
  public void read(List<Transfer> transfers) throws IOException {
    requirePresent(transfers);
    try {
      for (Transfer transfer : transfers) {
        transfer.copy(false, image, 0);
      }
      Faults.deliver();
    } catch (InternalError fault) {
      throw Faults.explain(name, fault);
    }
  }
}
