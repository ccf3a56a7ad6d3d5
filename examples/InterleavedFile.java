import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.file.Access;
import io.hyperslab.file.FileRequest;
import io.hyperslab.file.ParallelFile;
import io.hyperslab.file.Position;
import io.hyperslab.file.View;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;

/** Ranks interleave blocks of ints in one raw file, and then read the file as a whole. */
void main() throws IOException {
  Path path = Path.of("blocks.bin");
  try (Job job = Job.join();
      ParallelFile file = ParallelFile.open(job.world(), path, Access.CREATE)) {
    Communicator world = job.world();
    int[] mine = new int[1000];
    Arrays.fill(mine, world.rank());

    // Each rank sees 100 ints, and then skips those of the other ranks.
    Datatype tile = Datatype.resized(0, 400L * world.size(), Datatype.contiguous(100, INT32));
    file.setView(View.of(400L * world.rank(), INT32, tile));
    file.writeAll(Slab.of(mine));

    file.setView(View.of(0, INT32));
    int[] all = new int[(int) file.endPosition()];
    FileRequest request = file.startRead(Position.at(0), Slab.of(all));
    long count = request.await();

    if (count != 1000L * world.size()
        || IntStream.range(0, all.length).anyMatch(i -> all[i] != i / 100 % world.size())) {
      throw new IllegalStateException("the blocks are out of place");
    }
    if (world.rank() == 0) {
      IO.println(count + " ints are in place");
    }
  }
}
