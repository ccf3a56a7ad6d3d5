/* The yardstick for the checkpoint: each rank copies as many bytes into its own part of a mapped,
 * reserved file, with no format, no striding and no byte swap. Usage: mpiexec -n N mapped FILE LEN */
#define _GNU_SOURCE
#include "peer.h"
#include <fcntl.h>
#include <sys/mman.h>

enum { REPEATS = 5, BUFFERS = 15, CUBES = 25, HUGE_PAGE = 2 << 20 };

int main(int argc, char **argv) {
  start(&argc, &argv);
  CHECK(argc == 3);
  size_t edge = atoi(argv[2]), cube = 4 * edge * edge * edge;
  size_t part = (CUBES * cube + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
  char *data = touched(BUFFERS * cube);
  double writes[REPEATS];
  for (int i = 0; i < REPEATS; i++) {
    if (rank == 0) unlink(argv[1]);
    double begin = begin_together();
    int file = open(argv[1], O_RDWR | O_CREAT, 0644);
    CHECK(file >= 0 && !fallocate(file, 0, rank * part, part));
    char *map = mmap(NULL, part, PROT_READ | PROT_WRITE, MAP_SHARED, file, rank * part);
    CHECK(map != MAP_FAILED);
    madvise(map, part, MADV_HUGEPAGE);
    for (int c = 0; c < CUBES; c++) memcpy(map + c * cube, data + c % BUFFERS * cube, cube);
    CHECK(!munmap(map, part) && !close(file));
    writes[i] = CUBES * cube * size / MIB / slowest_since(begin);
  }
  report("cdf5.write", median(writes, REPEATS), "MiB/s");
  return MPI_Finalize();
}
