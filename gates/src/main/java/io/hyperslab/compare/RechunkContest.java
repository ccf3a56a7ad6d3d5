package io.hyperslab.compare;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Whole commands that turn 2 GiB of deflated maps into time series; ours has a 256 MiB heap. Under
 * nccopy, HDF5 keeps each partly written chunk that has a slot in its cache, whatever the cache's
 * size. So few slots hold it to our memory, and with many it takes more than the variable's size.
 */
final class RechunkContest {
  private static final String MAPS = Contest.INPUT + "/maps.nc";
  private static final String TIMES = "518";

  /** If the peer is stopped, its time and so our ratio are lower bounds. */
  private static final int LIMIT_SECONDS = 120;

  /** Takes the command, the maps, and the words that write a plain file. */
  private static final String PREPARE =
      """
      maps=$1; shift
      mkdir -p "${maps%%/*}"
      [ -e "$maps" ] || {
        "$@" plain.nc %s && "$0" copy --shuffle --deflate 4 plain.nc "$maps" && rm plain.nc &&
          sync "$maps"
      }\
      """
          .formatted(TIMES);

  /** Takes the command, the timer, the maps and the cases. Comparing lies outside the timings. */
  private static final String OURS =
      """
      set -e
      timer=$1 maps=$2; shift 2
      sum=$("$0" digest "$maps" | cut -f1)
      for way; do
        HYPERSLAB_OPTS=-Xmx256m "$timer" $way "$0" copy --chunk time=%s,lat=16,lon=16 "$maps" series.nc
        "$0" digest series.nc | grep -q "^${sum:?}"
        rm series.nc
      done
      """
          .formatted(TIMES);

  private static final String THEIRS =
      """
      timeout %s nccopy $1 -c time/%s,lat/16,lon/16 "$0" series.nc ||
        [ $? = 124 ]\
      """
          .formatted(LIMIT_SECONDS, TIMES);

  private RechunkContest() {}

  /** Returns the contests of a checkout. */
  static List<Contest> of(Path root) {
    return List.of(
        beside(root, "in the same memory", "-m 200M -h 8M -e 7", 3, "rechunk"),
        beside(
            root,
            "holding the whole variable",
            "-e 4201",
            Double.NaN,
            "rechunk",
            "rechunk.one-core taskset -c 0"));
  }

  private static Contest beside(
      Path root, String how, String options, double target, String... cases) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath =
        root.resolve("cli/target/dist/lib") + "/*:" + root.resolve("gates/target/classes");
    String command = root.resolve("cli/target/dist/bin/hyperslab").toString();
    String timer = root.resolve("bench/peers/whole").toString();
    String maker = Reanalysis.class.getName();
    var ours = new ArrayList<>(List.of("sh", "-c", OURS, command, timer, MAPS));
    ours.addAll(List.of(cases));
    return new Contest(
        "rechunk",
        "`copy --chunk`, 2 GiB from maps to time series, beside nccopy " + how,
        new Contender("Hyperslab", Map.of(), ours),
        List.of(
            program(
                "nccopy, stopped at " + LIMIT_SECONDS + " s",
                timer,
                "rechunk",
                "sh",
                "-c",
                THEIRS,
                MAPS,
                options)),
        name -> name.equals("rechunk.time") ? target : Double.NaN,
        List.of(
            program("input", "sh", "-c", PREPARE, command, MAPS, java, "-cp", classPath, maker)));
  }

  private static Contender program(String name, String... words) {
    return new Contender(name, Map.of(), List.of(words));
  }
}
