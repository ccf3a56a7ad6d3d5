package io.hyperslab.bench.scaling;

import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;

/** A netCDF-4 file in which every variable has a dimension of its own. */
final class ManyDimensions implements Trial {
  private final int count;
  private long foundLength;

  ManyDimensions(int count) {
    this.count = count;
  }

  @Override
  public Format format() {
    return NetCdf4.FORMAT;
  }

  @Override
  public Schema schema() {
    var schema = Schema.builder();
    for (int i = 0; i < count; i++) {
      schema.variable("variable_" + i, INT32, schema.dimension("dimension_" + i, 2));
    }
    return schema.build();
  }

  @Override
  public void write(ArrayFile file) {
    // The definitions are the whole job.
  }

  @Override
  public void poison() {
    foundLength = 0;
  }

  @Override
  public void read(ArrayFile file) throws IOException {
    for (Variable variable : file.variables()) {
      foundLength += file.length(variable.dimensions().getFirst());
    }
  }

  @Override
  public boolean verify() {
    return foundLength == 2L * count;
  }
}
