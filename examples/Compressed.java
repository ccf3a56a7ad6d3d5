import static io.hyperslab.pack.Primitive.FLOAT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;

/** Writes part of a compressed HDF5 dataset, and then explores the file as a stranger would. */
void main() throws IOException {
  Path path = Path.of("scan.h5");
  float[] image = new float[512 * 512];
  Arrays.fill(image, 0.5f);

  var schema = Schema.builder();
  Encoding packed = Encoding.defaults().withChunk(Shape.of(1, 256, 256)).withShuffle();
  Variable frames =
      schema.variable("scan/frames", FLOAT32, packed.withDeflate(4), Shape.of(100, 512, 512));
  try (var file = ArrayFile.create(path, Hdf5.FORMAT, schema.build())) {
    file.write(frames, Region.at(7, 0, 0).sized(1, 512, 512), image);
  }

  try (var file = ArrayFile.open(path)) {
    for (Link link : file.links()) {
      IO.println(link.kind() + " " + link.path());
    }
    Variable found = file.variable("scan/frames");
    IO.println(Arrays.toString(file.readFloats(found, Region.at(7, 9, 9).sized(1, 1, 2))));
  }
}
