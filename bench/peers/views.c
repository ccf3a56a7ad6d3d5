/* Writes ints through arbitrary views, so that tests can compare our file with MPI-IO's.
 * Usage: mpiexec -n N views FILE DESCRIPTION [FILE DESCRIPTION]...
 * A description has a line for each rank:
 *   DISPLACEMENT TILE_INTS FIRST COUNT BLOCKS and then START LENGTH for each block of the tile
 * Rank r writes COUNT ints from element FIRST on; the i-th is 1000003 * (r + 1) + i. */
#include "peer.h"

static int next(FILE *description) {
  int value;
  CHECK(fscanf(description, "%d", &value) == 1);
  return value;
}

static void write_views(const char *path, FILE *description) {
  for (int line = 0; line < rank; line++) CHECK(fscanf(description, " %*[^\n]") == 0);
  int displacement = next(description), tile_ints = next(description);
  int first = next(description), count = next(description), blocks = next(description);
  int starts[blocks], lengths[blocks];
  for (int i = 0; i < blocks; i++) {
    starts[i] = next(description);
    lengths[i] = next(description);
  }
  int *values = malloc((count + 1) * sizeof(int));
  for (int i = 0; i < count; i++) values[i] = 1000003 * (rank + 1) + i;
  MPI_Datatype owned, tile;
  MPI_Type_indexed(blocks, lengths, starts, MPI_INT, &owned);
  MPI_Type_create_resized(owned, 0, (MPI_Aint)tile_ints * sizeof(int), &tile);
  MPI_Type_commit(&tile);
  MPI_File file;
  CHECK(!MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
  CHECK(!MPI_File_set_view(file, displacement, MPI_INT, tile, "native", MPI_INFO_NULL));
  CHECK(!MPI_File_write_at_all(file, first, values, count, MPI_INT, MPI_STATUS_IGNORE));
  CHECK(!MPI_File_close(&file));
  free(values);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  CHECK(argc >= 3 && argc % 2 == 1);
  for (int i = 1; i < argc; i += 2) {
    FILE *description = fopen(argv[i + 1], "r");
    CHECK(description);
    write_views(argv[i], description);
    fclose(description);
  }
  return MPI_Finalize();
}
