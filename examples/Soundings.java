import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.UINT8;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Compounds, enumerations and truth values in netCDF-4; links and references in HDF5. */
void main() throws IOException {
  Path folder = Files.createTempDirectory(Path.of(""), "soundings");
  records(folder.resolve("soundings.nc"));
  links(folder.resolve("soundings.h5"));
}

void records(Path path) throws IOException {
  var schema = Schema.builder();
  Dimension launch = schema.unlimited("launch");
  ValueType sounding =
      ValueType.Compound.builder()
          .add("station", new ValueType.FixedString(8))
          .add("height", FLOAT32)
          .build();
  Variable top = schema.variable("top", schema.type("sounding", sounding), launch);
  Variable sky = schema.variable("sky", ValueType.Enumeration.of(UINT8, "clear", "fog"), launch);
  Variable burst = schema.variable("burst", ValueType.bool(), launch);
  try (var file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
    Region two = Region.at(0).sized(2);
    Values records =
        Values.Records.of("station", new Values.Texts(List.of("Lerwick", "Payerne")))
            .with("height", Numbers.of(Slab.of(new float[] {31_200, 33_450})));
    file.writeValues(top, two, records);
    file.writeLabels(sky, two, List.of("fog", "clear"));
    file.writeBooleans(burst, two, true, false);
    IO.println(file.readMember(top, two, "height") + " " + file.readLabels(sky, two));
  }
}

void links(Path path) throws IOException {
  var schema = Schema.builder();
  Variable height = schema.variable("2026/height", FLOAT32, Dimension.anonymous(2));
  schema.storedForm(height.path(), StoredForm.defaults().withByteOrder(ByteOrder.BIG_ENDIAN));
  schema.hardLink("all/height", height);
  schema.softLink("latest", "/2026");
  schema.externalLink("2025", "archive.h5", "/2025");
  schema.attribute(Group.ROOT, Attribute.reference("default", height));
  schema.userBlock("Soundings, in HDF5".getBytes());
  try (var file = ArrayFile.create(path, Hdf5.FORMAT, schema.build())) {
    IO.println(file.attribute(Group.ROOT, "default").orElseThrow().text());
  }
}
