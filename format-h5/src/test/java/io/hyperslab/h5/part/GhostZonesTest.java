package io.hyperslab.h5.part;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GhostZonesTest {
  @Test
  void cutsAnOverlapDownTheMiddle() {
    List<Box> boxes = List.of(Box.of(0, 5, 0, 3, 0, 3), Box.of(4, 9, 0, 3, 0, 3));
    assertThat(GhostZones.dissolve(boxes, 0)).containsExactly(Box.of(0, 4, 0, 3, 0, 3));
    assertThat(GhostZones.dissolve(boxes, 1)).containsExactly(Box.of(5, 9, 0, 3, 0, 3));
  }

  @ParameterizedTest
  @CsvSource({"3, 3, 3, 1", "2, 4, 3, 2", "1, 3, 4, 1", "1, 1, 5, 2"})
  void givesEachRankOfAGridItsInterior(int z, int y, int x, int ghosts) {
    Shape grid = Shape.of(z, y, x);
    Shape cells = Shape.of(z == 1 ? 1 : 6L * z, y == 1 ? 1 : 7L * y, 5L * x + 2);
    var cores = new ArrayList<Box>();
    var boxes = new ArrayList<Box>();
    for (int rank = 0; rank < grid.elementCount(); rank++) {
      Box box = Box.of(cells.block(grid, rank));
      cores.add(box);
      for (int axis = 0; axis < 3; axis++) {
        box =
            box.with(
                axis,
                Math.max(0, box.first(axis) - ghosts),
                Math.min(cells.length(2 - axis) - 1, box.last(axis) + ghosts));
      }
      boxes.add(box);
    }
    for (int rank = 0; rank < boxes.size(); rank++) {
      assertThat(GhostZones.dissolve(boxes, rank)).containsExactly(cores.get(rank));
    }
  }

  @Test
  void everyHeldCellHasExactlyOneWriter() {
    var random = new Random(3);
    for (int trial = 0; trial < 200; trial++) {
      var boxes = new ArrayList<Box>(List.of(Box.EMPTY));
      for (int rank = random.nextInt(7); rank >= 0; rank--) {
        int[] b = random.ints(6, 0, 6).toArray();
        boxes.add(Box.of(b[0], b[1], b[2], b[3], b[4], b[5]));
      }
      var written = new ArrayList<Box>();
      for (int rank = 0; rank < boxes.size(); rank++) {
        for (Box part : GhostZones.dissolve(boxes, rank)) {
          assertThat(part.less(boxes.get(rank))).isEmpty();
          written.add(part);
        }
      }
      for (int n = 0; n < 216; n++) {
        Box cell = Box.of(Region.at(n / 36, n / 6 % 6, n % 6).sized(1, 1, 1));
        assertThat(written.stream().mapToLong(cell::overlap).sum())
            .as("%s among %s", cell, boxes)
            .isEqualTo(boxes.stream().mapToLong(cell::overlap).max().orElseThrow());
      }
    }
  }
}
