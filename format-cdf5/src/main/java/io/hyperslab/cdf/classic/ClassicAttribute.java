package io.hyperslab.cdf.classic;

import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;

/** An attribute in the header. */
record ClassicAttribute(Name name, NcType type, Numbers values) {
  Attribute attribute() {
    return Attribute.of(name.text, values);
  }
}
