package io.hyperslab.s3;

import io.hyperslab.s3.client.S3Object;
import io.hyperslab.s3.client.Upload;
import io.hyperslab.source.ByteSource;
import io.hyperslab.source.RemoteOptions;
import java.io.IOException;
import java.nio.file.Path;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Reads and stores objects through a client that you have configured, and that stays yours to
 * close. Its own time limits and retries apply beside those of the options.
 */
public final class S3 {
  private S3() {}

  /** Opens an object, for {@code ArrayFile.open}. */
  public static ByteSource source(S3Client client, String bucket, String key, RemoteOptions options)
      throws IOException {
    return new S3Object(client, bucket, key, options).open();
  }

  /**
   * Stores a finished file as an object, which appears whole or not at all.
   *
   * @throws java.nio.file.FileAlreadyExistsException if there is one, unless {@code replacing}
   */
  public static void upload(
      S3Client client,
      Path file,
      String bucket,
      String key,
      boolean replacing,
      RemoteOptions options)
      throws IOException {
    new Upload(new S3Object(client, bucket, key, options), file, replacing).run();
  }
}
