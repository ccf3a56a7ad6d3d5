package io.hyperslab.compare;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Every comparison, with its peers and its targets. */
final class Contests {
  private static final double NONE = Double.NaN;
  private static final String MPICH = "mpich";
  private static final String OPEN_MPI = "openmpi";

  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** The whole command may take 1.67 times the peer's. */
  private static final double WHOLE_COMMAND_TARGET = 1 / 1.67;

  private static final String MAP = "MAP";
  private static final String TEMPLATE = "TEMPLATE";
  private static final String HISTORY = MAP + " " + TEMPLATE + " a.nc";

  private final Path root;

  /** The paths that stand in for these words of a command, since they may hold spaces. */
  private final Map<String, Path> inputs;

  private final List<Contest> contests = new ArrayList<>();

  /** Takes the checkout, and the folder with E3SM's map and template. */
  Contests(Path root, Path e3sm) {
    this.root = root;
    inputs = Map.of(MAP, e3sm.resolve("map_f_case_16p.nc"), TEMPLATE, e3sm.resolve("f_case_h0.nc"));
    cold();
    header();
    cdf5();
    history();
    h5block();
    h5read();
    contests.addAll(CompressionContests.of(root));
    contests.addAll(RechunkContest.of(root));
    remote();
    add(
        "logger",
        "logger -np 1 a.nc",
        List.of(peer("netCDF-C", MPICH, 1, "logger-netcdf a.nc 10000 5")),
        name -> name.endsWith(".time") ? 1 : NONE);
    add("overlap", "overlap -np 1 --sync a.nc", List.of(), _ -> NONE);
    view();
    scaling();
    add("pack", "pack", both("", 1, "pack"), Contests::packTarget);
    add("comm", "comm", both("", 2, "comm"), Contests::commTarget);
    udp();
  }

  List<Contest> all() {
    return contests;
  }

  private void cold() {
    add(
        Contest.COLD,
        "cdf5 -np 2 -l 100 -r",
        pnetcdf(2, 100, 1),
        name ->
            name.equals(Contender.WHOLE)
                ? WHOLE_COMMAND_TARGET
                : writeAndRead(1, 1).applyAsDouble(name));
    add(Contest.COLD, "history -np 2 " + HISTORY, parallelIo(2, 1), writeAndRead(0.7, NONE));
    add(Contest.COLD, "h5block -w -r -n -b 64 64 64 -s 100", hdf5("64 100 0", 1), _ -> NONE);
    add(Contest.COLD, "view --block 4096 a.bin", both("", 2, "view a.bin 4096 1"), _ -> NONE);

    String classPath =
        root.resolve("cli/target/dist/lib") + "/*:" + root.resolve("gates/target/classes");
    List<String> plain = List.of(JAVA, "-cp", classPath, PlainProgram.class.getName(), "100");
    contests.add(
        new Contest(
            Contest.COLD,
            "The checkpoint at `-l 100` in a plain `java` program, 2 threads, no JVM flags",
            new Contender("Hyperslab", Map.of(), plain),
            pnetcdf(2, 100, 1),
            _ -> NONE));
  }

  private void header() {
    String command = root.resolve("cli/target/dist/bin/hyperslab").toString();
    String file = root.resolve("tests/released/0.1.0/netcdf4.bin").toString();
    contests.add(
        new Contest(
            Contest.COLD,
            "`dump -h` of a small netCDF-4 file",
            new Contender("Hyperslab", Map.of(), List.of(command, "dump", "-h", file)),
            List.of(new Contender("ncdump", Map.of(), List.of("ncdump", "-h", file))),
            _ -> NONE));
  }

  private void history() {
    String common = "history -r -J-Xmx128m ";
    List<Contender> pio = parallelIo(2, 5);
    add("history", common + "--format cdf5 " + HISTORY, pio, writeAndRead(3, NONE));
    add("history", common + "--format netcdf4 " + HISTORY, pio, writeAndRead(2, NONE));
    String program = "history " + HISTORY + " 2 5";
    var varn = new ArrayList<>(both("PnetCDF varn, ", 2, program));
    varn.add(mpiio(peer("PnetCDF varn mpiio, Open MPI", OPEN_MPI, 2, program)));
    add("history", common + "--regions " + HISTORY, varn, writeAndRead(3, NONE));
    add("history", common + "-np 8 " + HISTORY, parallelIo(8, 5), writeAndRead(1, NONE));
    add("history", common + "--storage aggregated " + HISTORY, pio, writeAndRead(1, NONE));
  }

  private List<Contender> parallelIo(int ranks, int repetitions) {
    String program = "history-pio " + HISTORY + " 2 " + repetitions;
    return List.of(peer("ParallelIO, Open MPI", OPEN_MPI, ranks, program));
  }

  private static Contender mpiio(Contender pnetcdf) {
    return pnetcdf.with("PNETCDF_HINTS", "nc_driver=mpiio");
  }

  private void cdf5() {
    add("cdf5", "cdf5 -np 2 -l 100 -r", pnetcdf(2, 100, 5), writeAndRead(2, 1.5));
    add("cdf5", "cdf5 -np 2 -l 200 -r -J-Xmx64m", pnetcdf(2, 200, 5), writeAndRead(2, 1.5));
    // MPICH spins when ranks outnumber cores.
    List<Contender> yielding =
        pnetcdf(8, 100, 5).stream().filter(peer -> peer.command().contains(OPEN_MPI)).toList();
    add("cdf5", "cdf5 -np 8 -l 100 -r", yielding, writeAndRead(3, 1.5));
    add("cdf5", "cdf5 -np 2 -l 100 --sync", List.of(), _ -> NONE);
    add(
        "cdf5",
        "cdf5 -np 2 -l 200",
        List.of(peer("bare mapped copy", MPICH, 2, "mapped a.nc 200")),
        _ -> NONE);

    String threads = "cdf5 -np 2 -l 100 --ranks threads";
    String jars = root.resolve("cli/target/dist/lib") + "/*";
    Contender bare = ours(List.of(JAVA, "-cp", jars, "io.hyperslab.cli.Main"), threads, 5);
    contests.add(
        new Contest(
            "cdf5",
            "`" + threads + "`, no JVM flags",
            bare,
            pnetcdf(2, 100, 5),
            writeAndRead(1, NONE)));
  }

  private List<Contender> pnetcdf(int ranks, int edge, int repetitions) {
    String program = "cdf5 a.nc " + edge + " " + repetitions;
    var peers = new ArrayList<>(both("PnetCDF, ", ranks, program));
    peers.addAll(both("PnetCDF independent, ", ranks, program + " independent"));
    for (String mode : List.of("", " independent")) {
      peers.add(
          mpiio(peer("PnetCDF mpiio" + mode + ", Open MPI", OPEN_MPI, ranks, program + mode)));
    }
    return peers;
  }

  private void h5block() {
    String common = "h5block -w -r -n -J-Xmx64m ";
    add("h5block", common + "-b 64 64 64 -s 100", hdf5("64 100 0", 5), writeAndRead(2, 2));
    add("h5block", common + "-b 256 256 256 -s 4", hdf5("256 4 0", 5), writeAndRead(3, 2));
    add(
        "h5block",
        common + "-b 256 256 256 -s 4 -c 64 64 64",
        hdf5("256 4 64", 5),
        writeAndRead(2, 1.5));
    List<Contender> h5py = List.of(peer("h5py, one thread", "h5py", 1, "deflate a.h5 128 4 64 4"));
    add(
        "h5block",
        "h5block -n -J-Xmx64m -b 128 128 128 -s 4 -c 64 64 64 --deflate 4",
        h5py,
        writeAndRead(1.5, NONE));
    add(
        "h5block",
        "h5block -np 1 --hint h5_threads=1 -n -b 256 128 128 -s 4 -c 64 64 64 --deflate 4",
        h5py,
        _ -> NONE);
  }

  private void h5read() {
    String arguments = "h5read -np 1 " + Contest.INPUT;
    Contender ours = ours(launcher(), arguments, 5);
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
    String hint = " --hint h5_threads=1";
    Contender alone = ours(launcher(), arguments + hint, 5);
    contests.add(
        new Contest("h5read", "`h5read" + hint + "`", alone, List.of(h5py), _ -> NONE, maker));
  }

  private void remote() {
    // The server holds all of its folder in memory.
    String folder = Contest.INPUT + "/remote";
    String classPath = System.getProperty("java.class.path");
    List<String> server =
        List.of(JAVA, "-Xmx1g", "-cp", classPath, DistantServer.class.getName(), folder);
    List<String> ours =
        List.of(
            JAVA,
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            classPath,
            RemoteRead.class.getName());
    List<String> theirs = peer("", "h5py", 1, "remote read").command();
    contests.add(
        new Contest(
            "remote",
            "HTTP, 30 ms a request",
            new Contender(
                "Hyperslab", Map.of(), Stream.of(server, ours).flatMap(List::stream).toList()),
            List.of(
                new Contender(
                    "h5py over fsspec",
                    Map.of(),
                    Stream.of(server, theirs).flatMap(List::stream).toList())),
            name -> name.equals("list.time") ? 1 : name.endsWith(".time") ? 3 : NONE,
            List.of(peer("h5py", "h5py", 1, "remote make " + folder))));
  }

  private void scaling() {
    var peers = new ArrayList<>(both("PnetCDF varn, ", 2, "varn a.nc 200000 5"));
    peers.addAll(both("PnetCDF varn independent, ", 2, "varn a.nc 200000 5 independent"));
    add("scaling", "scaling", peers, name -> name.matches("regions.(write|read)") ? 2 : NONE);
    add("scaling", "scaling --case netcdf4,dimensions,definitions,changes", List.of(), _ -> NONE);
    add("scaling", "scaling --case large -J-Xmx64m", List.of(), _ -> NONE);
  }

  private List<Contender> hdf5(String sizes, int repetitions) {
    var peers = new ArrayList<Contender>();
    for (String mode : List.of("collective", "independent")) {
      // Independent calls write a chunked or interleaved field row by row, far slower.
      if (mode.equals("collective") || sizes.endsWith(" 64")) {
        peers.addAll(
            both(
                "HDF5 " + mode + ", ",
                2,
                "h5block a.h5 " + sizes + " " + mode + " " + repetitions));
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
        name -> name.equals("one-way.4MiB") || name.startsWith("put.") ? 0.5 : NONE);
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
    if (name.equals(Contest.MEAN)) {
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
    Contender ours = ours(launcher(), arguments, group.equals(Contest.COLD) ? 1 : 5);
    contests.add(new Contest(group, "`" + arguments + "`", ours, peers, target));
  }

  private List<String> launcher() {
    return List.of(root.resolve("hyperslab").toString());
  }

  private Contender ours(List<String> launch, String arguments, int repetitions) {
    // These two take the median of nine batches in each repetition, as their peers do.
    boolean batches = arguments.startsWith("pack") || arguments.startsWith("comm");
    String rest = "bench " + arguments + " --report json" + (batches ? "" : " -i " + repetitions);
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

  private List<String> words(List<String> first, String rest) {
    var words = new ArrayList<>(first);
    for (String word : rest.split(" ", -1)) {
      words.add(inputs.containsKey(word) ? inputs.get(word).toString() : word);
    }
    return words;
  }
}
