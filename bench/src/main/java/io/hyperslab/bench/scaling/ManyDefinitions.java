package io.hyperslab.bench.scaling;

import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;

/** netCDF-4 variables on two shared dimensions, each defined and committed by itself. */
final class ManyDefinitions implements Trial {
  private final int count;
  private int found;

  ManyDefinitions(int count) {
    this.count = count;
  }

  @Override
  public Format format() {
    return NetCdf4.FORMAT;
  }

  @Override
  public Schema schema() {
    var schema = Schema.builder();
    schema.unlimited("time");
    schema.dimension("x", 8);
    return schema.build();
  }

  @Override
  public void write(ArrayFile file) throws IOException {
    for (int i = 0; i < count; i++) {
      var schema = Schema.builder();
      schema.variable("variable_" + i, INT32, file.dimension("time"), file.dimension("x"));
      file.define(schema.build());
      file.commit();
    }
  }

  @Override
  public void poison() {
    found = 0;
  }

  @Override
  public void read(ArrayFile file) throws IOException {
    for (Variable variable : file.variables()) {
      found += variable.dimensions().getLast().name().equals("x") ? 1 : 0;
    }
  }

  @Override
  public boolean verify() {
    return found == count;
  }
}
