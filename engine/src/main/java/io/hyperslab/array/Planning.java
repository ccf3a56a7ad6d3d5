package io.hyperslab.array;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gives variables all their space, and makes the {@link WritePlan} by which tasks fill it. */
final class Planning {
  private Planning() {}

  /** Collective. */
  static WritePlan plan(Session session, Variable... variables) throws IOException {
    var tiles = new HashMap<String, PlannedTiles>();
    var chunks = new HashMap<String, PlannedChunks>();
    var plan = new ArrayList<WritePlan>();
    DiskFile disk = session.disk();
    session.edit(
        "plan",
        Arrays.stream(variables).map(Variable::path).toList(),
        (editor, stages) -> {
          var shapes = new LinkedHashMap<Variable, Shape>();
          for (Variable variable : variables) {
            Variable own = session.variable(variable.path());
            if (editor.isFiltered(own) && session.ranks().size() > 1) {
              throw new UnsupportedFeatureException(
                  "%s: only a lone rank can plan %s, which has filters"
                      .formatted(disk.path(), own));
            }
            if (own.type().primitive().isEmpty()
                || own.encoding().bitRound().isPresent()
                || session.container().tiles(own).element().recoder() != null) {
              throw new UnsupportedFeatureException(
                  "%s: a plan needs plain numbers with no rounding, which %s (%s) does not have"
                      .formatted(disk.path(), own, own.encoding()));
            }
            shapes.put(own, session.container().shape(own));
          }
          editor.prepareGrowth(shapes);
          stages.then(() -> {
            for (var each : shapes.entrySet()) {
              each.setValue(session.container().shape(each.getKey()));
            }
            editor.grow(shapes, Map.of(), stages);
          });
          stages.onRoot(() -> disk.storage().grow(editor.endBytes()));
          stages.onEachRank(() -> {
            for (Variable own : shapes.keySet()) {
              var map = editor.tilesToWrite(own);
              if (editor.isFiltered(own)) {
                chunks.put(own.path(), new PlannedChunks(own, map, editor.chunks(own)));
              } else {
                tiles.put(own.path(), new PlannedTiles(own.type().primitive().orElseThrow(), map));
              }
            }
            // Fill values still in this host's cache would land on top of the tasks' data.
            disk.storage().force();
          });
          stages.then(() -> plan.add(new WritePlan(session, disk.names().lend(), tiles, chunks)));
        });
    return plan.getFirst();
  }
}
