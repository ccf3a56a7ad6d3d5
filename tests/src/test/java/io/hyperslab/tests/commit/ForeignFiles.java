package io.hyperslab.tests.commit;

import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;

/** Files of other writers that {@link RandomChanges} can work on. */
final class ForeignFiles {
  private static final String MAKER =
      """
      import h5py, netCDF4, numpy, sys
      path, kind = sys.argv[1:]
      rows = numpy.arange(42, dtype='i4').reshape(7, 6)
      if kind.startswith('NETCDF'):
          with netCDF4.Dataset(path, 'w', format=kind) as f:
              f.createDimension('time', None)
              f.createDimension('x', 6)
              f.createVariable('plain', 'i4', ('time', 'x'))[:] = rows
              f.createVariable('time', 'i4', ('time',))[:] = rows[:, 0]
              f.createVariable('packed', 'i4', ('time', 'x'), zlib=True)[:] = rows
              f.createVariable('grid', 'i4', ('x',), zlib=True)[:] = rows[0]
              f.setncattr('a0', rows[1])
      else:
          options = {
              'earliest': {},
              'latest': dict(libver='latest'),
              'user block': dict(userblock_size=1024, libver=('v108', 'v110'), track_order=True),
              'paged': dict(fs_strategy='page', fs_persist=True, fs_page_size=4096),
          }[kind]
          with h5py.File(path, 'w', **options) as f:
              f.create_dataset('a', data=rows, maxshape=(None, 6), chunks=(5, 4))
              f.create_dataset('packed', data=rows, maxshape=(None, 6), chunks=(5, 4), compression=1)
              f.create_dataset('grid', data=rows[0], compression=1)
              f.create_dataset('g0/old', data=rows[1])
              f.attrs['a0'] = rows[1]
      """;

  private ForeignFiles() {}

  /** Makes a file: a format of netCDF4-python, or one of the kinds of h5py's above. */
  static void make(Path path, String kind) throws IOException {
    Tools.python(MAKER, path, kind);
  }
}
