/* The yardstick for the checkpoint: each rank copies as many bytes into its own part of a mapped,
 * reserved file, with no format, no striding and no byte swap. Usage: mpiexec -n N mapped FILE LEN */
#define _GNU_SOURCE
#include "peer.h"
#include <fcntl.h>
#include <sys/mman.h>

enum { REPEATS = 5, BUFFERS = 15, CUBES = 25, HUGE_PAGE = 2 << 20, WINDOW = 64 * HUGE_PAGE };

/* Linux gives a descriptor about 100 huge pages and then only small ones, so each window has its
 * own. A page is let go while its kernel records are still in the processor's cache. */
static void copy_window(const char *path, size_t offset, size_t bytes, const char *from) {
  int file = open(path, O_RDWR);
  char *map = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
  CHECK(map != MAP_FAILED && !madvise(map, bytes, MADV_HUGEPAGE) && !madvise(map, bytes, MADV_RANDOM));
  for (size_t at = 0; at < bytes; at += HUGE_PAGE) {
    memcpy(map + at, from + at, HUGE_PAGE);
    CHECK(!madvise(map + at, HUGE_PAGE, MADV_DONTNEED));
  }
  CHECK(!munmap(map, bytes) && !close(file));
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  CHECK(argc == 3);
  size_t edge = atoi(argv[2]), cube = 4 * edge * edge * edge;
  size_t part = (CUBES * cube + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
  char *data = touched(BUFFERS * cube + WINDOW);
  double writes[REPEATS];
  for (int i = 0; i < REPEATS; i++) {
    if (rank == 0) unlink(argv[1]);
    double begin = begin_together();
    int file = open(argv[1], O_RDWR | O_CREAT, 0644);
    CHECK(file >= 0 && !fallocate(file, 0, rank * part, part));
    for (size_t at = 0; at < part; at += WINDOW) {
      size_t bytes = part - at < WINDOW ? part - at : WINDOW;
      copy_window(argv[1], rank * part + at, bytes, data + at % (BUFFERS * cube));
    }
    CHECK(!close(file));
    writes[i] = CUBES * cube * size / MIB / slowest_since(begin);
  }
  report_repeats("cdf5.write", writes, REPEATS, "MiB/s");
  return MPI_Finalize();
}
