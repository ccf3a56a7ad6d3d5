package io.hyperslab.h5.part;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A scalar or vector field of one step. */
public final class Field extends Attributed {
  private static final String ORIGIN = "__Origin__";
  private static final String SPACING = "__Spacing__";

  private final List<Variable> components;

  Field(ArrayFile file, Communicator ranks, Group group, List<Variable> components) {
    super(file, ranks, group);
    this.components = List.copyOf(components);
  }

  /** Returns the field's name. Local. */
  public String name() {
    return group.name();
  }

  /** Returns the datasets, with axes (k, j, i): one for a scalar, three for a vector. Local. */
  public List<Variable> components() {
    return components;
  }

  /** Returns all of the field's cells. Local. */
  public Box whole() throws IOException {
    return Box.of(file.shape(components.getFirst()).whole());
  }

  /**
   * Reads each rank's own box of every component, converting numbers. Boxes may overlap, be empty,
   * and differ from those that were written. Collective.
   */
  public void read(Box box, Slab... targets) throws IOException {
    if (targets.length != components.size()) {
      throw new IllegalArgumentException(
          "the field '%s' has %s components, not %s"
              .formatted(name(), components.size(), targets.length));
    }
    for (int i = 0; i < targets.length; i++) {
      file.readAll(components.get(i), box.region(), targets[i]);
    }
  }

  /** Sets the position of cell (0, 0, 0). Collective. */
  public void setOrigin(double x, double y, double z) throws IOException {
    setAttribute(Attribute.of(ORIGIN, x, y, z));
  }

  /** Sets the distance between cells. Collective. */
  public void setSpacing(double x, double y, double z) throws IOException {
    setAttribute(Attribute.of(SPACING, x, y, z));
  }

  /** Returns the origin as (x, y, z), if one was set. Local. */
  public Optional<double[]> origin() throws IOException {
    return attribute(ORIGIN).map(found -> found.numbers().toDoubles());
  }

  /** Returns the spacing as (x, y, z), if one was set. Local. */
  public Optional<double[]> spacing() throws IOException {
    return attribute(SPACING).map(found -> found.numbers().toDoubles());
  }
}
