package io.hyperslab.tests.h5write;

import static io.hyperslab.pack.Primitive.INT32;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.h5read.Scripts;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other writers' files gain attributes, a variable and records, and lose nothing. */
@Tag("reference")
class ForeignFilesTest {
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();
  private static final int MOST_NOTED = 40;

  @TempDir Path folder;

  /** What was refused, as "file: reason". */
  private final Set<String> refusals = new TreeSet<>();

  @ParameterizedTest
  @CsvSource({"corpus/h5, 88", "corpus/field, 58"})
  void theCorpus(String name, int count) throws IOException {
    var files = new ArrayList<Path>();
    for (Path path : Shared.files(name)) {
      if (new String(Files.readAllBytes(path), StandardCharsets.ISO_8859_1)
          .contains("\u0089HDF\r\n")) {
        files.add(path);
      }
    }
    changeAndJudge(files);
    assertThat(refusals).isEmpty();
    assertThat(files).hasSize(count);
  }

  @ParameterizedTest
  @CsvSource({"superblocks, 4", "filters, 0", "types, 0", "netcdf, 0"})
  void theStructuresThatTheCorpusLacks(String set, int narrowFiles) throws IOException {
    changeAndJudge(Scripts.generate(folder, set));
    assertThat(refusals).hasSize(narrowFiles).allMatch(reason -> reason.contains("have 4 bytes"));
  }

  private void changeAndJudge(List<Path> originals) throws IOException {
    Path old = Files.createDirectory(folder.resolve("old"));
    Path changed = Files.createDirectory(folder.resolve("new"));
    var paths = new ArrayList<Path>();
    for (Path original : originals) {
      byte[] bytes = Files.readAllBytes(original);
      Path path = Files.write(changed.resolve(original.getFileName()), bytes);
      try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
        Files.writeString(Path.of(path + ".records"), new Gson().toJson(change(file)));
        Files.write(old.resolve(original.getFileName()), bytes);
        paths.add(path);
      } catch (UnsupportedFeatureException e) {
        refusals.add(e.getMessage().substring(changed.toString().length() + 1));
        assertThat(path).hasBinaryContent(bytes);
      }
    }
    try (var script = getClass().getResourceAsStream("changed.py")) {
      assertThat(Tools.python(new String(script.readAllBytes(), UTF_8), folder)).isEmpty();
    }
    for (Path path : paths) {
      try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
        assertThat(file.readInts(file.variable("added_values"))).containsExactly(9, 2, 3);
        file.delete(file.variable("again"));
      }
    }
  }

  private Map<String, List<Object>> change(ArrayFile file) throws IOException {
    var noted = new ArrayList<Object>();
    var shapes = new LinkedHashMap<Variable, Shape>();
    var seen = new HashSet<Long>();
    for (Link link : file.links()) {
      boolean isObject = link.kind() == Link.Kind.GROUP || link.kind() == Link.Kind.VARIABLE;
      if (isObject && seen.add(link.objectId())) {
        Node node = file.find(link.path()).orElseThrow();
        if (noted.size() < MOST_NOTED) {
          file.define(node, Attribute.of("added_note", "noted"));
          noted.add(node.path());
        }
        if (node instanceof Variable variable) {
          shapes.put(variable, file.shape(variable));
        }
      }
    }
    Schema.Builder schema = Schema.builder().attribute(Group.ROOT, "added_note", "noted");
    Variable values = schema.variable("added_values", INT32, schema.dimension("added_axis", 3));
    file.define(schema.build());
    file.write(values, Slab.of(new int[] {1, 2, 3}));
    var repeated = new ArrayList<Object>();
    for (var each : shapes.entrySet()) {
      Variable variable = each.getKey();
      int axis = variable.dimensions().stream().map(Dimension::isUnlimited).toList().indexOf(true);
      if (axis >= 0 && addRecord(file, variable, each.getValue(), axis)) {
        repeated.add(List.of(variable.path(), axis, each.getValue().length(axis)));
      }
    }
    file.commit();
    return Map.of("noted", noted, "repeated", repeated);
  }

  /** Repeats the last record if it can, and else adds one of fill values. */
  private boolean addRecord(ArrayFile file, Variable variable, Shape shape, int axis)
      throws IOException {
    long[] start = new long[shape.rank()];
    long[] counts = shape.lengths();
    counts[axis] = 1;
    if (shape.elementCount() > 0) {
      try {
        start[axis] = shape.length(axis) - 1;
        Values last = file.readValues(variable, Region.of(start, counts));
        start[axis]++;
        file.writeValues(variable, Region.of(start, counts), last);
        assertThat(file.readValues(variable, Region.of(start, counts))).isEqualTo(last);
        return true;
      } catch (UnsupportedFeatureException e) {
        refusals.add(e.getMessage().substring(file.path().getParent().toString().length() + 1));
      }
    }
    counts[axis] += shape.length(axis);
    file.extend(variable, Shape.of(counts));
    return false;
  }
}
