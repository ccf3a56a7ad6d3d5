package io.hyperslab.tests.h5write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.part.Box;
import io.hyperslab.h5.part.Field;
import io.hyperslab.h5.part.FieldLayout;
import io.hyperslab.h5.part.H5PartFile;
import io.hyperslab.h5.part.Step;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Encoding;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The H5Part and H5Block layout, written by some ranks and read by others, h5py and VTK. */
class H5PartTest {
  private static final Shape CELLS = Shape.of(6, 8, 10);

  @TempDir Path folder;

  /** Returns a rank's block with one layer of ghosts, where it has neighbours. */
  private static Box ghosted(Box core) {
    long[] bounds = new long[6];
    for (int axis = 0; axis < 3; axis++) {
      bounds[2 * axis] = Math.max(0, core.first(axis) - 1);
      bounds[2 * axis + 1] = Math.min(CELLS.length(2 - axis) - 1, core.last(axis) + 1);
    }
    return Box.of(bounds[0], bounds[1], bounds[2], bounds[3], bounds[4], bounds[5]);
  }

  /** Returns a box's values, which are wrong outside {@code valid}. */
  private static float[] values(Box box, Box valid, int base) {
    float[] values = new float[(int) box.cellCount()];
    for (int n = 0; n < values.length; n++) {
      long[] at = {
        n % box.count(0), n / box.count(0) % box.count(1), n / box.count(0) / box.count(1)
      };
      boolean inside = true;
      for (int axis = 0; axis < 3; axis++) {
        at[axis] += box.first(axis);
        inside &= at[axis] >= valid.first(axis) && at[axis] <= valid.last(axis);
      }
      values[n] = inside ? base + 100 * at[2] + 10 * at[1] + at[0] : -1;
    }
    return values;
  }

  private Path write() throws IOException {
    Path path = folder.resolve("run.h5");
    Ranks.threads(4)
        .run(world -> {
          Box core = Box.of(CELLS.block(Shape.of(1, 2, 2), world.rank()));
          FieldLayout layout = FieldLayout.of(world, ghosted(core));
          assertThat(layout.written()).containsExactly(core);
          FileOptions aligned = FileOptions.defaults().withHint("h5_alignment", "1024");
          try (H5PartFile file = H5PartFile.create(world, path, aligned)) {
            file.setAttribute(Attribute.of("code", "demo"));
            for (long number : List.of(10L, 2L)) {
              Step step = file.addStep(number);
              step.setAttribute(Attribute.of("time", 0.5 * number));
              Slab[] parts =
                  IntStream.range(0, 3)
                      .mapToObj(c -> Slab.of(values(layout.own(), core, 1000 * c)))
                      .toArray(Slab[]::new);
              Field rho = step.writeField("rho", layout, parts[0]);
              rho.setOrigin(1, 2, 3);
              rho.setSpacing(0.1, 0.2, 0.3);
              step.writeField(
                  "E",
                  layout.withEncoding(Encoding.defaults().withDeflate(1)).withChunk(4, 3, 2),
                  parts);
              double[] pairs = new double[2 * world.rank()];
              Arrays.setAll(pairs, i -> i % 2 == 0 ? world.rank() : -1);
              Datatype firsts = Datatype.vector(world.rank(), 1, 2, Primitive.FLOAT64);
              step.writeParticles("x", firsts.over(MemorySegment.ofArray(pairs), 0, 1));
            }
          }
        });
    return path;
  }

  @Test
  void otherRanksReadItWithTheirOwnGhosts() throws IOException {
    Path path = write();
    Ranks.threads(3)
        .run(world -> {
          try (H5PartFile file = H5PartFile.open(world, path, FileOptions.defaults())) {
            assertThat(file.steps()).containsExactly(2L, 10L);
            assertThat(file.attribute("code").orElseThrow().text()).isEqualTo("demo");
            Step step = file.step(10);
            assertThat(step.fields()).containsExactly("rho", "E");
            assertThat(step.particleProperties()).containsExactly("x");
            assertThat(step.field("rho").spacing().orElseThrow()).containsExactly(0.1, 0.2, 0.3);
            assertThat(step.field("E").origin()).isEmpty();
            assertThat(step.field("E").whole()).isEqualTo(Box.of(0, 9, 7, 0, 0, 5));
            Box box = ghosted(Box.of(CELLS.block(Shape.of(3, 1, 1), world.rank())));
            float[][] read = new float[3][(int) box.cellCount()];
            step.field("E").read(box, Slab.of(read[0]), Slab.of(read[1]), Slab.of(read[2]));
            for (int c = 0; c < 3; c++) {
              assertThat(read[c]).isEqualTo(values(box, box, 1000 * c));
            }
            int[] x = new int[2];
            step.readParticles("x", step.particleShare("x"), Slab.of(x));
            assertThat(x).isEqualTo(new int[][] {{1, 2}, {2, 3}, {3, 3}}[world.rank()]);
          }
        });
  }

  @Test
  @Tag("reference")
  void h5pyFindsTheLayoutOfH5Part() throws IOException {
    String judge =
        """
        import h5py, sys, numpy as np
        with h5py.File(sys.argv[1]) as f:
            assert set(f) == {'Step#2', 'Step#10'} and f.attrs['code'] == b'demo'
            assert f.attrs.get_id('code').dtype == 'S5' and f['Step#2'].attrs['time'].tolist() == [1]
            k, j, i = np.indices((6, 8, 10))
            rho, e = f['Step#2/Block/rho'], f['Step#2/Block/E']
            assert list(rho) == ['0'] and rho['0'].dtype == '<f4' and rho['0'].chunks is None
            assert (rho['0'][:] == 100 * k + 10 * j + i).all() and rho['0'].id.get_offset() % 1024 == 0
            assert rho.attrs['__Origin__'].tolist() == [1, 2, 3] and not e.attrs and not e['0'].attrs
            assert e['2'].chunks == (2, 3, 4) and (e['2'][:] == rho['0'][:] + 2000).all()
            print(f['Step#10/x'][:].tolist())
        """;
    assertThat(Tools.python(judge, write()))
        .isEqualToIgnoringWhitespace("[1.0, 2.0, 2.0, 3.0, 3.0, 3.0]");
  }

  @Test
  @Tag("reference")
  void vtkReadsTheParticlesOfEachStep() throws IOException {
    Path path = folder.resolve("beam.h5part");
    Ranks.threads(3)
        .run(world -> {
          try (H5PartFile file = H5PartFile.create(world, path, FileOptions.defaults())) {
            // The ranks hold no particle, particle 0, and particles 1 and 2.
            int[] ids = IntStream.range(world.rank() / 2, world.rank() * 3 / 2).toArray();
            for (int number = 0; number < 2; number++) {
              Step step = file.addStep(number);
              for (int axis = 0; axis < 3; axis++) {
                double first = 100 * number + 10 * axis;
                double[] places = Arrays.stream(ids).mapToDouble(id -> first + id).toArray();
                step.writeParticles("xyz".substring(axis, axis + 1), Slab.of(places));
              }
              step.writeParticles("id", Slab.of(ids));
              file.commit();
            }
          }
        });
    String judge =
        """
        import sys
        from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as pipeline
        from vtkmodules.vtkIOH5part import vtkH5PartReader
        reader = vtkH5PartReader(file_name=sys.argv[1])
        reader.UpdateInformation()
        for time in reader.GetOutputInformation(0).Get(pipeline.TIME_STEPS()):
            reader.UpdateTimeStep(time)
            cloud = reader.GetOutput()
            ids = cloud.GetPointData().GetArray('id')
            for n in range(cloud.GetNumberOfPoints()):
                print(time, ids.GetValue(n), *cloud.GetPoint(n))
        """;
    assertThat(Tools.vtk(judge, path).lines())
        .containsExactly(
            "0.0 0 0.0 10.0 20.0",
            "0.0 1 1.0 11.0 21.0",
            "0.0 2 2.0 12.0 22.0",
            "1.0 0 100.0 110.0 120.0",
            "1.0 1 101.0 111.0 121.0",
            "1.0 2 102.0 112.0 122.0");
  }
}
