package io.hyperslab.cf;

import io.hyperslab.internal.text.CdlNumbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Picks arcs of a coordinate that goes round, wherever its file and the caller put the seam. */
final class Longitudes {
  static final double TURN = 360;

  /** Nearer than this, in degrees, the float 0 and the float 360 are one meridian. */
  private static final double SAME = 1e-4;

  private final Coordinate coordinate;
  private final Picks among;

  /** The widest stretch of the circle with no point: for a regional grid, the rest of the world. */
  private final double gap;

  private final boolean global;

  private record Point(int index, double shift, double degrees) {}

  Longitudes(Coordinate coordinate, Picks among) {
    this.coordinate = coordinate;
    this.among = among;
    double[] round =
        IntStream.range(0, among.count())
            .mapToDouble(i -> coordinate.value(among.index(i)))
            .filter(Double::isFinite)
            .map(degrees -> degrees - TURN * Math.floor(degrees / TURN))
            .sorted()
            .toArray();
    double[] gaps =
        IntStream.range(0, round.length)
            .mapToDouble(i -> (i + 1 < round.length ? round[i + 1] : round[0] + TURN) - round[i])
            .sorted()
            .toArray();
    gap = gaps.length == 0 ? TURN : gaps[gaps.length - 1];
    global = gaps.length > 1 && gap <= 2.5 * gaps[gaps.length - 2];
  }

  /**
   * Ends in rising order run east. Falling ones either cross the seam or were given backwards: the
   * shorter arc tells, unless it leaves a regional grid.
   */
  Picks between(double from, double to) {
    if (from <= to || from - to >= TURN) {
      return picks(arc(Math.min(from, to), Math.max(from, to)));
    }
    List<Point> east = from > TURN / 2 ? arc(from - TURN, to) : arc(from, to + TURN);
    List<Point> backwards = arc(to, from);
    boolean eastIsShorter = from - to > TURN / 2;
    if (global && !eastIsShorter) {
      throw coordinate.refusal(
          "goes round, so %1$s..%2$s is ambiguous: give %2$s..%1$s for the %3$s degrees between them, or %1$s..%4$s for the other %5$s"
              .formatted(
                  spell(from),
                  spell(to),
                  spell(from - to),
                  spell(to + TURN),
                  spell(TURN + to - from)));
    }
    List<Point> shorter = eastIsShorter ? east : backwards;
    List<Point> longer = eastIsShorter ? backwards : east;
    return picks(leavesGrid(shorter) && !longer.isEmpty() ? longer : shorter);
  }

  private static String spell(double degrees) {
    return CdlNumbers.data(degrees, true);
  }

  private boolean leavesGrid(List<Point> arc) {
    return !global
        && IntStream.range(1, arc.size())
            .anyMatch(i -> arc.get(i).degrees - arc.get(i - 1).degrees >= gap - SAME);
  }

  /** Returns the points from west to east, each turned so that it lies between the ends. */
  private List<Point> arc(double west, double east) {
    var points = new ArrayList<Point>();
    for (int i = 0; i < among.count(); i++) {
      int index = among.index(i);
      double first = TURN * Math.floor((west - coordinate.value(index)) / TURN);
      for (double shift : new double[] {0, first, first + TURN}) {
        if (coordinate.within(index, west - shift, east - shift)) {
          points.add(new Point(index, shift + 0.0, coordinate.value(index) + shift));
          break;
        }
      }
    }
    points.sort(Comparator.comparingDouble(Point::degrees));
    // Some grids repeat their first meridian at the end.
    var distinct = new ArrayList<Point>();
    for (Point point : points) {
      Point last = distinct.isEmpty() ? null : distinct.getLast();
      if (last == null || last.shift == point.shift || point.degrees - last.degrees > SAME) {
        distinct.add(point);
      } else if (Math.abs(point.shift) < Math.abs(last.shift)) {
        distinct.set(distinct.size() - 1, point);
      }
    }
    return distinct;
  }

  /** An arc keeps the file's values and order, unless it crosses the file's seam. */
  private Picks picks(List<Point> arc) {
    if (arc.stream().mapToDouble(Point::shift).distinct().count() <= 1
        || (arc.size() == among.count() && leavesGrid(arc))) {
      return new Picks(arc.stream().mapToInt(Point::index).sorted().toArray(), null);
    }
    long falls =
        IntStream.range(1, coordinate.readings.count())
            .filter(i -> coordinate.value(i) < coordinate.value(i - 1))
            .count();
    List<Point> ordered = 2 * falls >= coordinate.readings.count() ? arc.reversed() : arc;
    return new Picks(
        ordered.stream().mapToInt(Point::index).toArray(),
        ordered.stream().mapToDouble(Point::shift).toArray());
  }
}
