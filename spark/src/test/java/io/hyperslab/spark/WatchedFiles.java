package io.hyperslab.spark;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.EnumSet;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.apache.spark.TaskContext;

/** Local files, which can make the tasks that write them fail, and note that in a file. */
public class WatchedFiles extends RawLocalFileSystem {
  /** The setting that names the file of notes. */
  static final String NOTES = "fs.watched.notes";

  /** The setting for how many attempts of each task fail. */
  static final String FAILURES = "fs.watched.failures";

  void note(Object line) throws IOException {
    if (getConf().get(NOTES) != null) {
      Files.writeString(java.nio.file.Path.of(getConf().get(NOTES)), line + "\n", CREATE, APPEND);
    }
  }

  /** The first task breaks off in its output. The others fail only once all of theirs is stored. */
  @Override
  public FSDataOutputStream createNonRecursive(
      Path path,
      FsPermission permission,
      EnumSet<CreateFlag> flags,
      int buffer,
      short copies,
      long block,
      Progressable progress)
      throws IOException {
    var out = super.createNonRecursive(path, permission, flags, buffer, copies, block, progress);
    TaskContext task = TaskContext.get();
    if (task == null || task.attemptNumber() >= getConf().getInt(FAILURES, 0)) {
      return out;
    }
    boolean breaksOff = task.partitionId() == 0;
    return new FSDataOutputStream(out, null) {
      @Override
      public void write(byte[] bytes, int from, int count) throws IOException {
        super.write(bytes, from, breaksOff ? count / 2 : count);
      }

      @Override
      public void close() throws IOException {
        super.close();
        note((breaksOff ? "torn " : "duplicate ") + ProcessHandle.current().pid());
        throw new IOException("planned failure");
      }
    };
  }

  /** The same under the scheme "watched", which notes the size of every read. */
  public static final class Remote extends WatchedFiles {
    @Override
    public URI getUri() {
      return URI.create("watched:///");
    }

    @Override
    public String getScheme() {
      return "watched";
    }

    @Override
    public FSDataInputStream open(Path path, int buffer) throws IOException {
      return new FSDataInputStream(super.open(path, buffer)) {
        @Override
        public void readFully(long at, byte[] bytes, int from, int count) throws IOException {
          note(count);
          super.readFully(at, bytes, from, count);
        }
      };
    }
  }
}
