/* netCDF-C appends records of two deflated variables, and syncs each: the twin of `bench logger`.
   Like a commit, nc_sync reaches the page cache and not the disk.
   Usage: logger-netcdf FILE RECORDS REPETITIONS */
#include "peer.h"
#include <netcdf.h>
#include <sys/stat.h>

static float level_of(size_t record) { return (record * 7919 % 1000) / 8.0f; }

static void write_log(const char *path, size_t records) {
  int file, axis, time, level;
  CHECK(!nc_create(path, NC_NETCDF4, &file));
  CHECK(!nc_def_dim(file, "time", NC_UNLIMITED, &axis));
  CHECK(!nc_def_var(file, "time", NC_DOUBLE, 1, &axis, &time));
  CHECK(!nc_def_var(file, "level", NC_FLOAT, 1, &axis, &level));
  CHECK(!nc_def_var_deflate(file, time, 1, 1, 4));
  CHECK(!nc_def_var_deflate(file, level, 1, 1, 4));
  CHECK(!nc_enddef(file));
  for (size_t record = 0; record < records; record++) {
    double seconds = 60.0 * record;
    float value = level_of(record);
    CHECK(!nc_put_var1_double(file, time, &record, &seconds));
    CHECK(!nc_put_var1_float(file, level, &record, &value));
    CHECK(!nc_sync(file));
  }
  CHECK(!nc_close(file));
}

static void verify(const char *path, size_t records) {
  int file;
  float *levels = touched(records * sizeof *levels);
  CHECK(!nc_open(path, NC_NOWRITE, &file));
  CHECK(!nc_get_var_float(file, 1, levels));
  for (size_t record = 0; record < records; record++) CHECK(levels[record] == level_of(record));
  CHECK(!nc_close(file));
  free(levels);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  CHECK(argc == 4 && size == 1);
  size_t records = atol(argv[2]);
  int repetitions = atoi(argv[3]);
  double times[repetitions];
  for (int i = 0; i < repetitions; i++) {
    unlink(argv[1]);
    double begin = begin_together();
    write_log(argv[1], records);
    times[i] = 1e3 * slowest_since(begin);
    verify(argv[1], records);
  }
  struct stat status;
  CHECK(!stat(argv[1], &status));
  report_repeats("logger.time", times, repetitions, "ms");
  report("logger.size", status.st_size / 1024.0, "KiB");
  MPI_Finalize();
}
