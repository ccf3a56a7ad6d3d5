package io.hyperslab.bench;

import com.google.gson.Gson;
import java.io.IOException;

/** One rank process of a benchmark. */
public final class RankMain {
  private RankMain() {}

  /** Joins the job and runs the workload that {@link Bench#arguments} encoded. */
  public static void main(String[] args) throws IOException, ClassNotFoundException {
    var gson = new Gson();
    Workload workload = gson.fromJson(args[1], Class.forName(args[0]).asSubclass(Workload.class));
    Bench.join(workload, gson.fromJson(args[2], Settings.class));
  }
}
