package io.hyperslab.internal.copy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a copy is to do. A copier changes only a duplicate that no other has seen. */
public final class Choices {
  /** Which indices of a dimension to keep. */
  public interface Range {
    /** Returns them, and never none. */
    List<Cut.Run> runs(ArrayFile file, Dimension dimension, long length) throws IOException;
  }

  /** A range of the dimension that the user's name stands for. */
  public record NamedRange(String dimension, Range range) {}

  public @Nullable Format format;
  public @Nullable String along;
  public List<String> variables = List.of();
  public List<NamedRange> ranges = List.of();
  public Map<String, Long> chunkLengths = Map.of();
  public @Nullable UnaryOperator<Encoding> compression;
  public boolean shuffles;
  public int keptBits;

  /** The first choice that the classic formats lack, such as "compression". */
  public @Nullable String needOfChunks;

  /** Hears what is left out; with none, nothing may be. */
  public @Nullable Consumer<String> skipped;

  public FileOptions sourceOptions = FileOptions.defaults();
  public FileOptions targetOptions = FileOptions.defaults();
  public CopyMeter.Listener progress = (_, _) -> {};
  public long bufferBytes = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4);

  /** Starts with the choices of a copy that changes nothing. */
  public Choices() {}

  /** Duplicates other choices. */
  public Choices(Choices other) {
    format = other.format;
    along = other.along;
    variables = other.variables;
    ranges = other.ranges;
    chunkLengths = other.chunkLengths;
    compression = other.compression;
    shuffles = other.shuffles;
    keptBits = other.keptBits;
    needOfChunks = other.needOfChunks;
    skipped = other.skipped;
    sourceOptions = other.sourceOptions;
    targetOptions = other.targetOptions;
    progress = other.progress;
    bufferBytes = other.bufferBytes;
  }

  /** Refuses choices that a format has no means for. */
  public void requireSuited(Format target) {
    if (needOfChunks != null && Formats.isClassic(target)) {
      throw new IllegalArgumentException(target.id() + " has no " + needOfChunks + "; use netcdf4");
    }
  }

  /** Tells whether every variable is copied whole, and stored as it was. */
  boolean changeNothing() {
    return keepAll() && compression == null && needOfChunks == null;
  }

  /** Tells whether every variable is copied whole. */
  boolean keepAll() {
    return variables.isEmpty() && ranges.isEmpty();
  }
}
