/* Tiny regions in no order through PnetCDF's varn calls, timed from create or open to close.
 * Each region is 1 to 4 ints in a row of its own; the rows are shuffled and dealt to the ranks.
 * Usage: mpiexec -n N varn FILE REGIONS_PER_RANK [REPEATS [independent]] */
#include "peer.h"
#include <pnetcdf.h>

enum { ROW = 4 };

static MPI_Offset **starts, **counts;
static int regions, independent;

static double transfer(const char *path, int *cells, int writing) {
  if (writing && rank == 0) unlink(path);
  double begin = begin_together();
  int file, dims[2], id = 0;
  if (writing) {
    CHECK(!ncmpi_create(MPI_COMM_WORLD, path, NC_CLOBBER | NC_64BIT_DATA, MPI_INFO_NULL, &file));
    CHECK(!ncmpi_def_dim(file, "y", (MPI_Offset)regions * size, dims));
    CHECK(!ncmpi_def_dim(file, "x", ROW, dims + 1));
    CHECK(!ncmpi_def_var(file, "cells", NC_INT, 2, dims, &id));
    CHECK(!ncmpi_enddef(file));
  } else {
    CHECK(!ncmpi_open(MPI_COMM_WORLD, path, NC_NOWRITE, MPI_INFO_NULL, &file));
  }
  if (independent) CHECK(!ncmpi_begin_indep_data(file));
  if (writing)
    CHECK(!(independent ? ncmpi_put_varn_int : ncmpi_put_varn_int_all)(file, id, regions, starts, counts, cells));
  else
    CHECK(!(independent ? ncmpi_get_varn_int : ncmpi_get_varn_int_all)(file, id, regions, starts, counts, cells));
  CHECK(!ncmpi_close(file));
  return 1e3 * slowest_since(begin);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  CHECK(argc >= 3);
  regions = atoi(argv[2]), independent = argc > 4;
  int repeats = argc > 3 ? atoi(argv[3]) : 5, rows = regions * size, used = 0;
  int *order = touched(sizeof(int) * rows);
  uint64_t state = 1;
  for (int i = 0; i < rows; i++) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    int other = (state >> 33) % (i + 1);
    order[i] = order[other], order[other] = i;
  }
  int *values = touched(sizeof(int) * ROW * regions), *found = touched(sizeof(int) * ROW * regions);
  MPI_Offset *numbers = touched(sizeof(MPI_Offset) * 4 * regions);
  starts = touched(sizeof *starts * regions), counts = touched(sizeof *counts * regions);
  for (int i = 0; i < regions; i++) {
    int row = order[regions * rank + i], length = 1 + row % ROW;
    starts[i] = numbers + 4 * i, counts[i] = starts[i] + 2;
    starts[i][0] = row, starts[i][1] = 0, counts[i][0] = 1, counts[i][1] = length;
    for (int x = 0; x < length; x++) values[used++] = 1 + row * ROW + x;
  }
  double writes[repeats], reads[repeats];
  for (int i = 0; i < repeats; i++) {
    writes[i] = transfer(argv[1], values, 1);
    memset(found, -1, sizeof(int) * used);
    reads[i] = transfer(argv[1], found, 0);
    CHECK(!memcmp(found, values, sizeof(int) * used));
  }
  report_repeats("regions.write", writes, repeats, "ms");
  report_repeats("regions.read", reads, repeats, "ms");
  return MPI_Finalize();
}
