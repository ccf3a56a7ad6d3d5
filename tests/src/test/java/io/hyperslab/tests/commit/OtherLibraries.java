package io.hyperslab.tests.commit;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.commit.CrashStates.State;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Has h5py and netCDF-C read crash states whole, all in one process. */
final class OtherLibraries {
  private static final String JUDGE =
      """
      import h5py, netCDF4, numpy, sys
      folder, count, readers = sys.argv[1], int(sys.argv[2]), sys.argv[3:]
      def words(values):
          return [v.decode() if isinstance(v, bytes) else str(v) for v in numpy.ravel(values)]
      def by_h5py(path, found):
          with h5py.File(path, 'r') as f:
              dict(f.attrs)
              def visit(name, item):
                  dict(item.attrs)
                  if isinstance(item, h5py.Dataset):
                      name = '/' + name
                      values = words(item[...])
                      found.setdefault(name, values)
                      found[name.replace('_nc4_non_coord_', '')] = values if 'non_coord' in name else found[name]
              f.visititems(visit)
      def by_netcdf(path, found):
          with netCDF4.Dataset(path) as f:
              f.set_auto_mask(False)
              groups = [f]
              for group in groups:
                  groups.extend(group.groups.values())
                  group.__dict__
                  for name, variable in group.variables.items():
                      variable.__dict__
                      found[group.path.rstrip('/') + '/' + name] = words(variable[...])
      for i in range(count):
          label, *lines = open('%s/%d.txt' % (folder, i)).read().splitlines()
          for reader in readers:
              try:
                  found = {}
                  globals()['by_' + reader]('%s/%d' % (folder, i), found)
                  for line in lines:
                      name, *values = line.split(' ')
                      assert found[name][:len(values)] == values, (name, found[name], values)
              except Exception as e:
                  print(reader, 'after', label, repr(e)[:300])
      print('read', count)
      """;

  private OtherLibraries() {}

  /**
   * Requires that each reader opens each state, reads all of it, and finds the committed values of
   * every variable that the commit under way leaves alone or only appends to.
   *
   * @param readers "h5py" and "netcdf"
   */
  static void requireCommitted(List<State> states, Path folder, List<String> readers)
      throws IOException {
    for (int i = 0; i < states.size(); i++) {
      State state = states.get(i);
      var expected = new StringBuilder(state.label()).append('\n');
      state
          .allowed()
          .getFirst()
          .values()
          .forEach((path, old) -> {
            List<String> next = state.allowed().getLast().values().getOrDefault(path, List.of());
            if (!old.isEmpty()
                && next.size() >= old.size()
                && next.subList(0, old.size()).equals(old)) {
              expected.append(path).append(' ').append(String.join(" ", old)).append('\n');
            }
          });
      Files.write(folder.resolve("" + i), state.bytes());
      Files.writeString(folder.resolve(i + ".txt"), expected);
    }
    assertThat(Tools.python(JUDGE, folder, states.size(), readers).lines())
        .containsExactly("read " + states.size());
  }
}
