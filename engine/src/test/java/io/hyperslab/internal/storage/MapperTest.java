package io.hyperslab.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class MapperTest {
  @Test
  @Timeout(120)
  void anInterruptHasNoLastingEffectOnAFileThatHasBeenRenamed(@TempDir Path folder)
      throws Exception {
    Path draft = Files.write(folder.resolve("draft"), new byte[4096]);
    try (FileHandle file = FileHandle.open(draft, draft, true);
        var mapper = new Mapper(file, true)) {
      file.movedTo(Files.move(draft, folder.resolve("named")));
      var untilStruck =
          new FutureTask<>(() -> {
            while (maps(mapper)) {
              Thread.interrupted();
            }
            return true;
          });
      Thread victim = Thread.ofPlatform().start(untilStruck);
      while (victim.isAlive()) {
        victim.interrupt();
        Thread.sleep(1);
      }
      assertThat(untilStruck.get()).isTrue();
      assertThat(maps(mapper)).isTrue();
    }
  }

  private static boolean maps(Mapper mapper) {
    try (Mapper.Mapping mapping = mapper.map(0, 4096, false)) {
      return mapping != null;
    }
  }
}
