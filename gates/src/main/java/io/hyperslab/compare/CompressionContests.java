package io.hyperslab.compare;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Whole commands that deflate 317 MiB of floats and digest the result, in a 256 MiB heap. */
final class CompressionContests {
  private static final String GROUP = "compress";
  private static final String HEAP = "-Xmx256m";
  private static final String PLAIN = Contest.INPUT + "/reanalysis.nc";
  private static final String DEFLATED = Contest.INPUT + "/reanalysis-deflated.nc";

  /** Makes our deflated file, whose digest by h5py must be ours of the plain one. */
  private static final String DEFLATE_AND_CHECK =
      """
      [ -e "$3" ] || {
        "$0" copy --deflate 4 "$2" "$3" && sync "$3" && sum=$("$1" h5py 1 digest "$3" t2m) &&
          "$0" digest "$2" | grep -q "^$sum"
      }\
      """;

  private final Path root;

  private CompressionContests(Path root) {
    this.root = root;
  }

  /** Returns the contests of a checkout. */
  static List<Contest> of(Path root) {
    return new CompressionContests(root).all();
  }

  private List<Contest> all() {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String jars = root.resolve("cli/target/dist/lib") + "/*";
    String command = root.resolve("cli/target/dist/bin/hyperslab").toString();
    String peer = root.resolve("bench/peers/peer").toString();
    String classPath = jars + ":" + root.resolve("gates/target/classes");
    List<Contender> preparations =
        List.of(
            new Contender(
                "input",
                Map.of(),
                List.of(java, "-cp", classPath, Reanalysis.class.getName(), PLAIN, "80")),
            new Contender(
                "check",
                Map.of(),
                List.of("sh", "-c", DEFLATE_AND_CHECK, command, peer, PLAIN, DEFLATED)));
    var launches = new LinkedHashMap<String, List<String>>();
    String options = "HYPERSLAB_OPTS=" + HEAP;
    launches.put("", List.of("env", options, command));
    launches.put(", on one core", List.of("env", options, "taskset", "-c", "0", command));
    launches.put(", no JVM flags", List.of(java, HEAP, "-cp", jars, "io.hyperslab.cli.Main"));
    Contender nccopy = timed("nccopy -d 4", "copy", List.of("nccopy"), "-d", "4", PLAIN, "output");
    Contender h5py =
        timed("h5py and hashlib", "digest", List.of(peer), "h5py", "1", "digest", DEFLATED, "t2m");
    var contests = new ArrayList<Contest>();
    launches.forEach((how, launch) -> {
      double speed = how.isEmpty() ? 1 : Double.NaN;
      contests.add(
          new Contest(
              GROUP,
              "`copy --deflate 4`" + how,
              timed("Hyperslab", "copy", launch, "copy", "--deflate", "4", PLAIN, "output"),
              List.of(nccopy),
              name ->
                  name.equals("copy.time")
                      ? 4 * speed
                      : name.equals("copy.size") ? 1 / 1.03 : Double.NaN,
              preparations));
      contests.add(
          new Contest(
              GROUP,
              "`digest` of that copy" + how,
              timed("Hyperslab", "digest", launch, "digest", DEFLATED),
              List.of(h5py),
              name -> name.equals("digest.time") ? 2 * speed : Double.NaN,
              preparations));
    });
    return contests;
  }

  private Contender timed(String name, String label, List<String> launch, String... arguments) {
    var words = new ArrayList<>(List.of(root.resolve("bench/peers/whole").toString(), label));
    words.addAll(launch);
    words.addAll(List.of(arguments));
    return new Contender(name, Map.of(), words);
  }
}
