package io.hyperslab.bench.scaling;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import java.io.IOException;

/** One of a netCDF-4 file's 31 attributes, changed and committed again and again. */
final class ManyChanges implements Trial {
  private static final String CHANGED = "attribute_7";

  private final int count;
  private long found;

  ManyChanges(int count) {
    this.count = count;
  }

  @Override
  public Format format() {
    return NetCdf4.FORMAT;
  }

  @Override
  public Schema schema() {
    var schema = Schema.builder();
    for (int i = 0; i < 31; i++) {
      schema.attribute(Group.ROOT, "attribute_" + i, 0);
    }
    return schema.build();
  }

  @Override
  public void write(ArrayFile file) throws IOException {
    for (int i = 1; i <= count; i++) {
      file.define(Group.ROOT, Attribute.of(CHANGED, i));
      file.commit();
    }
  }

  @Override
  public void poison() {
    found = -1;
  }

  @Override
  public void read(ArrayFile file) throws IOException {
    found = file.attribute(Group.ROOT, CHANGED).orElseThrow().numbers().toLongs()[0];
  }

  @Override
  public boolean verify() {
    return found == count;
  }
}
