package io.hyperslab.spark.write;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.spark.files.Input;
import io.hyperslab.spark.files.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * A file that is appended to. New rows may fall anywhere among the old, so the file is written
 * anew; that is refused unless all of it will be kept.
 */
record Former(Input input, Format format, Schema schema) {
  static Former of(Input input, Configuration hadoop) throws IOException {
    try (ArrayFile file = input.open(hadoop)) {
      var former = new Former(input, file.format(), file.schema());
      for (Link link : file.links()) {
        if (link.kind() != Link.Kind.VARIABLE) {
          throw former.refusal("its group or link " + link.path() + " would be lost");
        }
      }
      return former;
    }
  }

  List<Filter> filters() {
    return schema.variables().isEmpty()
        ? List.of()
        : schema.variables().getLast().encoding().filters();
  }

  /** Returns the file's rows, which must have the same columns as the new ones. */
  Dataset<Row> rows(Dataset<Row> added, Options options) {
    List<String> names = List.of(added.columns());
    Dataset<Row> rows =
        added
            .sparkSession()
            .read()
            .format(Options.SOURCE)
            .options(options.fileSystem())
            .option("variables", String.join(",", names))
            .load(input.toString().replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0"));
    if (!List.of(rows.columns()).equals(names) || !rows.schema().sameType(added.schema())) {
      throw refusal("it has %s, not %s".formatted(rows.schema().toDDL(), added.schema().toDDL()));
    }
    return rows;
  }

  /** Returns the rows that hold a value. The others stand for cells that were never given. */
  static Dataset<Row> given(Dataset<Row> rows, int rank) {
    var any = functions.lit(false);
    for (int i = rank; i < rows.schema().size(); i++) {
      Field field = Field.of(rows.schema(), i);
      var column = Export.column(field.name());
      any = any.or(field.kind() == Field.Kind.STRING ? column.notEqual("") : column.isNotNull());
    }
    return rows.where(any);
  }

  /** Returns the options, with the file's fill values where they give none. */
  Options withFills(Options options) {
    var fills = new HashMap<String, String>();
    for (Variable variable : schema.variables()) {
      for (Attribute attribute : schema.attributes(variable)) {
        if (attribute.name().equals(Attribute.FILL_VALUE)
            && attribute.values() instanceof Numbers fill) {
          fills.put(
              "fillValue." + variable.name(), Elements.format(fill.primitive(), fill.bits(), 0));
        }
      }
    }
    return options.orElse(fills);
  }

  /** Gives the new file the attributes that it does not have. */
  void carryInto(Schema.Builder builder) {
    Schema fresh = builder.build();
    List<String> dimensions = fresh.dimensions().stream().map(Dimension::path).toList();
    for (Dimension old : schema.dimensions()) {
      if (old.isUnlimited() || !dimensions.contains(old.path())) {
        throw refusal("its dimension " + old + " would be lost or fixed");
      }
    }
    var owners = new ArrayList<Node>(List.of(Group.ROOT));
    for (Variable old : schema.variables()) {
      if (fresh.variables().stream()
          .noneMatch(each -> each.path().equals(old.path()) && each.type().equals(old.type()))) {
        throw refusal("its variable " + old + " would be lost or stored another way");
      }
      owners.add(old);
    }
    for (Node owner : owners) {
      List<String> own = fresh.attributes(owner).stream().map(Attribute::name).toList();
      for (Attribute attribute : schema.attributes(owner)) {
        if (Set.of("scale_factor", "add_offset").contains(attribute.name())) {
          throw refusal("its variable " + owner + " is packed");
        }
        if (!own.contains(attribute.name())) {
          builder.attribute(owner, attribute);
        }
      }
    }
  }

  private IllegalArgumentException refusal(String why) {
    return new IllegalArgumentException("cannot append to " + input + ": " + why);
  }
}
