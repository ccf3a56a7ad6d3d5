package io.hyperslab.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountTableTest {
  private static final String TABLE =
      """
      21 27 0:20 / /dev/shm rw - tmpfs tmpfs rw
      27 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw
      30 27 0:30 / /home rw shared:2 master:1 - autofs systemd-1 rw
      31 30 0:31 / /home rw - nfs4 server:/home rw
      40 27 0:40 / /data/fast rw - xfs /dev/sdb rw
      41 27 0:41 / /data rw - lustre server:/data rw
      50 27 0:50 / /my\\040files rw - cifs //server/files rw
      """;

  @ParameterizedTest
  @CsvSource({
    "/home/ann/a.nc, nfs4",
    "/homework/a.nc, ext4",
    "/data/fast/a.nc, lustre",
    "/dev/shm/a.nc, tmpfs",
    "/my files/a.nc, cifs"
  })
  void theMountOnTopHoldsTheFile(String path, String type) {
    assertThat(MountTable.typeAt(TABLE, path)).contains(type);
  }
}
