package io.hyperslab.spark.files;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** A file to read, as it was when it was listed. */
public record Input(URI address, long sizeBytes, long modifiedMillis) implements Serializable {
  /** Describes a listed file. */
  public static Input of(FileStatus status) {
    return new Input(status.getPath().toUri(), status.getLen(), status.getModificationTime());
  }

  /** Opens it for one thread, since Spark counts one core for a task. */
  public ArrayFile open(Configuration hadoop) throws IOException {
    var path = new Path(address);
    FileSystem system = path.getFileSystem(hadoop);
    FileStatus status = system.getFileStatus(path);
    // Object stores list times more finely than they state them for one object.
    if (status.getLen() != sizeBytes
        || status.getModificationTime() / 1000 != modifiedMillis / 1000) {
      throw new HyperslabException(this + " has changed since the query was planned");
    }
    FileOptions options = FileOptions.defaults().withHint("h5_threads", "1");
    return system instanceof LocalFileSystem local
        ? ArrayFile.open(local.pathToFile(path).toPath(), options)
        : ArrayFile.open(new HadoopSource(system, status), options);
  }

  @Override
  public String toString() {
    return new Path(address).toString();
  }
}
