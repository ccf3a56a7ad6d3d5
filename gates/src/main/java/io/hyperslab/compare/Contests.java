package io.hyperslab.compare;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Every comparison, with its peers and its targets. */
final class Contests {
  private static final double NONE = Double.NaN;
  private static final String MPICH = "mpich";
  private static final String OPEN_MPI = "openmpi";

  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private final Path root;
  private final List<Contest> contests = new ArrayList<>();

  Contests(Path root) {
    this.root = root;
    cdf5();
    h5block();
    h5read();
    add(
        "logger",
        "logger -np 1 a.nc",
        List.of(peer("netCDF-C", MPICH, 1, "logger-netcdf a.nc 10000 5")),
        name -> name.endsWith(".time") ? 1 : NONE);
    view();
    scaling();
    add("pack", "pack", both("", 1, "pack"), Contests::packTarget);
    add("comm", "comm", both("", 2, "comm"), Contests::commTarget);
    udp();
  }

  List<Contest> all() {
    return contests;
  }

  private void cdf5() {
    add("cdf5", "cdf5 -np 2 -l 100 -r", pnetcdf(2, 100), writeAndRead(2, 1.5));
    add("cdf5", "cdf5 -np 2 -l 200 -r -J-Xmx64m", pnetcdf(2, 200), writeAndRead(2, 1.5));
    // MPICH spins when ranks outnumber cores.
    List<Contender> yielding =
        pnetcdf(8, 100).stream().filter(peer -> peer.command().contains(OPEN_MPI)).toList();
    add("cdf5", "cdf5 -np 8 -l 100 -r", yielding, writeAndRead(3, 1.5));
    add("cdf5", "cdf5 -np 2 -l 100 --sync", List.of(), _ -> NONE);
    add(
        "cdf5",
        "cdf5 -np 2 -l 200",
        List.of(peer("bare mapped copy", MPICH, 2, "mapped a.nc 200")),
        _ -> NONE);

    String threads = "cdf5 -np 2 -l 100 --ranks threads";
    String jars = root.resolve("cli/target/dist/lib") + "/*";
    Contender bare = ours(List.of(JAVA, "-cp", jars, "io.hyperslab.cli.Main"), threads);
    contests.add(
        new Contest(
            "cdf5",
            "`" + threads + "`, no JVM flags",
            bare,
            pnetcdf(2, 100),
            writeAndRead(1, NONE)));
  }

  private List<Contender> pnetcdf(int ranks, int edge) {
    String program = "cdf5 a.nc " + edge + " 5";
    var peers = new ArrayList<>(both("PnetCDF, ", ranks, program));
    peers.addAll(both("PnetCDF independent, ", ranks, program + " independent"));
    for (String mode : List.of("", " independent")) {
      peers.add(
          peer("PnetCDF mpiio" + mode + ", Open MPI", OPEN_MPI, ranks, program + mode)
              .with("PNETCDF_HINTS", "nc_driver=mpiio"));
    }
    return peers;
  }

  private void h5block() {
    String common = "h5block -w -r -n -J-Xmx64m ";
    add("h5block", common + "-b 64 64 64 -s 100", hdf5("64 100 0"), writeAndRead(3, 2));
    add("h5block", common + "-b 256 256 256 -s 4", hdf5("256 4 0"), writeAndRead(3, 2));
    add(
        "h5block",
        common + "-b 256 256 256 -s 4 -c 64 64 64",
        hdf5("256 4 64"),
        writeAndRead(2.5, 2));
    add(
        "h5block",
        "h5block -n -J-Xmx64m -b 128 128 128 -s 4 -c 64 64 64 --deflate 4",
        List.of(peer("h5py, one process", "h5py", 1, "deflate a.h5 128 4 64 4")),
        writeAndRead(1.5, NONE));
    // Ten times the steps in twelve times the time is 10/12 of the bandwidth.
    String steps = "h5block -b 8 8 8 -a 0 --commit -s ";
    List<String> tenth = ours(launcher(), steps + 1000).command();
    add(
        "h5block",
        steps + 10_000,
        List.of(new Contender("Hyperslab, 1,000 steps", Map.of(), tenth)),
        writeAndRead(10 / 12.0, NONE));
  }

  private void h5read() {
    String arguments = "h5read -np 1 " + Contest.INPUT;
    Contender ours = ours(launcher(), arguments);
    List<Contender> maker = List.of(peer("h5py", "h5py", 1, "h5read make " + Contest.INPUT));
    Contender h5py = peer("h5py", "h5py", 1, "h5read read " + Contest.INPUT);
    List<String> java = List.of(JAVA, "-Xmx6g", "-cp", System.getProperty("java.class.path"));
    var jhdf =
        new Contender(
            "jHDF", Map.of(), words(java, JhdfRead.class.getName() + " " + Contest.INPUT));
    for (var rival : List.of(Map.entry(h5py, 1), Map.entry(jhdf, 2))) {
      String title = "`h5read` beside " + rival.getKey().name();
      ToDoubleFunction<String> target =
          name -> name.matches(".*\\.(whole|regions)") ? rival.getValue() : NONE;
      contests.add(new Contest("h5read", title, ours, List.of(rival.getKey()), target, maker));
    }
  }

  private void scaling() {
    var peers = new ArrayList<>(both("PnetCDF varn, ", 2, "varn a.nc 200000 5"));
    peers.addAll(both("PnetCDF varn independent, ", 2, "varn a.nc 200000 5 independent"));
    add("scaling", "scaling", peers, name -> name.matches("regions.(write|read)") ? 2 : NONE);
    add("scaling", "scaling --case netcdf4,dimensions,definitions,changes", List.of(), _ -> NONE);
    add("scaling", "scaling --case large -J-Xmx64m", List.of(), _ -> NONE);
  }

  private List<Contender> hdf5(String sizes) {
    var peers = new ArrayList<Contender>();
    for (String mode : List.of("collective", "independent")) {
      // Independent calls write a chunked or interleaved field row by row, far slower.
      if (mode.equals("collective") || sizes.endsWith(" 64")) {
        peers.addAll(both("HDF5 " + mode + ", ", 2, "h5block a.h5 " + sizes + " " + mode));
      }
    }
    return peers;
  }

  private void view() {
    long[] blocks = {64, 4096, 1 << 20};
    double[] targets = {5, 3, 1.5};
    for (int i = 0; i < blocks.length; i++) {
      String ours = "view --block " + blocks[i];
      String theirs = "view a.bin " + blocks[i];
      add("view", ours + " a.bin", both("", 2, theirs), writeAndRead(targets[i], 1));
      List<Contender> mpich = List.of(peer("MPICH", MPICH, 2, theirs));
      add("view", ours + " --storage aggregated a.bin", mpich, writeAndRead(1, NONE));
    }
  }

  private void udp() {
    add(
        "udp",
        "comm --transport udp",
        List.of(tcp("comm")),
        name -> name.equals("one-way.4MiB") ? 0.5 : NONE);
    add(
        "udp",
        "cdf5 -l 100 -r --transport udp",
        List.of(tcp("cdf5 a.nc 100")),
        writeAndRead(0.5, NONE));
  }

  private Contender tcp(String program) {
    return peer("Open MPI over TCP", OPEN_MPI, 2, program).with("PEER_TCP", "1");
  }

  private static double packTarget(String name) {
    return name.equals(Contest.MEAN) ? 2 : name.contains("hand") ? NONE : 0.8;
  }

  private static double commTarget(String name) {
    if (name.endsWith(".private") || name.equals(Contest.MEAN)) {
      return NONE;
    }
    if (name.startsWith("put.") || name.endsWith(".shared")) {
      return 1.5;
    }
    return name.endsWith("MiB") ? 0.9 : 0.67;
  }

  private static ToDoubleFunction<String> writeAndRead(double write, double read) {
    return name -> name.endsWith(".write") ? write : name.endsWith(".read") ? read : NONE;
  }

  private void add(
      String group, String arguments, List<Contender> peers, ToDoubleFunction<String> target) {
    Contender ours = ours(launcher(), arguments);
    contests.add(new Contest(group, "`" + arguments + "`", ours, peers, target));
  }

  private List<String> launcher() {
    return List.of(root.resolve("hyperslab").toString());
  }

  private static Contender ours(List<String> launch, String arguments) {
    // These two take the median of nine batches in each repetition, as their peers do.
    boolean batches = arguments.startsWith("pack") || arguments.startsWith("comm");
    String rest = "bench " + arguments + " --report json" + (batches ? "" : " -i 5");
    return new Contender("Hyperslab", Map.of(), words(launch, rest));
  }

  private List<Contender> both(String prefix, int ranks, String program) {
    return List.of(
        peer(prefix + "MPICH", MPICH, ranks, program),
        peer(prefix + "Open MPI", OPEN_MPI, ranks, program));
  }

  private Contender peer(String name, String mpi, int ranks, String program) {
    List<String> script = List.of(root.resolve("bench/peers/peer").toString());
    return new Contender(name, Map.of(), words(script, mpi + " " + ranks + " " + program));
  }

  private static List<String> words(List<String> first, String rest) {
    var words = new ArrayList<>(first);
    words.addAll(List.of(rest.split(" ", -1)));
    return words;
  }
}
