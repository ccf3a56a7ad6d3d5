package io.hyperslab.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.pack.Primitive;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaTextTest {
  @Test
  void anAttributeShowsItsText() {
    assertThat(Attribute.of("units", "K\u001b")).hasToString("units = \"K\\033\"");
    assertThat(Attribute.of("units", "K").values()).hasToString("\"K\"");
    assertThat(Attribute.of("range", 0f, 1.5f)).hasToString("range = 0.f, 1.5f");
  }

  @Test
  void aSchemaIsCdl() {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    schema.attribute(schema.variable("t", Primitive.FLOAT32, time), "units", "°C");
    schema.variable("sea/ice cover", Primitive.UINT8, time, schema.dimension("sea/x", 3));
    schema.attribute(Group.ROOT, Attribute.of("tags", List.of("a", "b")));
    assertThat(schema.build())
        .hasToString(
            """
            netcdf schema {
            dimensions:
            \ttime = UNLIMITED ;
            variables:
            \tfloat t(time) ;
            \t\tt:units = "°C" ;

            // global attributes:
            \t\tstring :tags = "a", "b" ;

            group: sea {
              dimensions:
              \tx = 3 ;
              variables:
              \tubyte ice\\ cover(/time, x) ;
              } // group sea
            }\
            """);
  }
}
