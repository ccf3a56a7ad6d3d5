package io.hyperslab.h5.driver;

import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.h5.data.ReadHints;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.edit.WritableFile;
import io.hyperslab.h5.journal.Recovery;
import io.hyperslab.h5.view.Conventions;
import io.hyperslab.h5.view.ReadOnlyFile;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Driver;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** HDF5 and netCDF-4, as the engine finds them through {@link java.util.ServiceLoader}. */
public final class H5Driver implements Driver {
  /**
   * Every version of the superblock has its flags, and the end of the file, this near its start.
   */
  private static final int GUARDED_BYTES = 48;

  /** Loads nothing until a file is opened. */
  public H5Driver() {}

  @Override
  public List<Format> formats() {
    return List.of(Hdf5.FORMAT, NetCdf4.FORMAT);
  }

  @Override
  public Set<String> hintKeys() {
    var keys = new HashSet<>(ReadHints.HINT_KEYS);
    keys.add(Conventions.HINT);
    keys.addAll(WritableFile.HINT_KEYS);
    return keys;
  }

  @Override
  public boolean recognises(OpenFile file) throws IOException {
    return Superblock.locate(file).isPresent();
  }

  @Override
  public Container create(OpenFile file, Format format, Schema schema, Stages stages)
      throws IOException {
    stages.onRoot(() -> file.guard(WritableFile.userBlockBytes(schema), GUARDED_BYTES));
    return WritableFile.create(file, format.equals(NetCdf4.FORMAT), schema, stages);
  }

  @Override
  public Supplier<Container> open(OpenFile file, Stages stages) {
    var opened = new ArrayList<Container>(1);
    if (file.isWritable()) {
      stages.onRoot(() -> {
        file.guard(Superblock.locate(file).orElse(0), GUARDED_BYTES);
        Recovery.run(file);
      });
      stages.onEachRank(() -> opened.add(WritableFile.open(file, stages)));
    } else {
      ReadOnlyFile.choose(file, stages, commit -> opened.add(new ReadOnlyFile(file, commit)));
    }
    return opened::getFirst;
  }
}
