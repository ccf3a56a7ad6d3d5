package io.hyperslab.s3.client;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.source.Retries;
import io.hyperslab.internal.storage.Futures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.utils.io.LengthAwareInputStream;

/** Stores a file as an object: by one request, or if it is large in parts, several at once. */
public final class Upload {
  private static final long LEAST_PART_BYTES = 16 << 20;
  private static final int MOST_PARTS = 10_000;
  private static final int MOST_PARTS_AT_ONCE = 8;

  private final S3Object object;
  private final S3Client client;
  private final Path file;
  private final long sizeBytes;

  /** The value of If-None-Match, by which S3 itself refuses to replace an object. */
  private final @Nullable String unless;

  /** Prepares to store a file, which must not change until {@link #run} returns. */
  public Upload(S3Object object, Path file, boolean replacing) throws IOException {
    this.object = object;
    client = object.client();
    this.file = file;
    if (Files.isDirectory(file)) {
      throw new HyperslabException(file + " is a folder, not a file");
    }
    Files.newByteChannel(file)
        .close(); // Later, an unreadable file would pass for a bad connection.
    sizeBytes = Files.size(file);
    unless = replacing ? null : "*";
  }

  /** Stores the file. */
  public void run() throws IOException {
    if (sizeBytes <= LEAST_PART_BYTES) {
      call(() ->
          client.putObject(
              put ->
                  put.bucket(object.bucket())
                      .key(object.key())
                      .ifNoneMatch(unless)
                      .overrideConfiguration(limitFor(sizeBytes)),
              body(0, sizeBytes)));
      return;
    }
    String id =
        call(() ->
                client.createMultipartUpload(
                    create -> create.bucket(object.bucket()).key(object.key())))
            .uploadId();
    // S3 keeps the parts of an upload that nobody ends, and charges for them.
    Thread onExit = new Thread(() -> abort(id), "hyperslab-upload-abort");
    Runtime.getRuntime().addShutdownHook(onExit);
    try {
      List<CompletedPart> parts = sendParts(id);
      call(() ->
          client.completeMultipartUpload(complete ->
              complete
                  .bucket(object.bucket())
                  .key(object.key())
                  .uploadId(id)
                  .ifNoneMatch(unless)
                  .multipartUpload(all -> all.parts(parts))));
    } catch (IOException | RuntimeException e) {
      IOException kept = abort(id);
      if (kept != null) {
        e.addSuppressed(kept);
      }
      throw e;
    } finally {
      forget(onExit);
    }
  }

  private List<CompletedPart> sendParts(String id) throws IOException {
    long partBytes = Math.max(LEAST_PART_BYTES, Math.ceilDiv(sizeBytes, MOST_PARTS));
    int atOnce = Math.min(MOST_PARTS_AT_ONCE, object.options().concurrency());
    var threads = Executors.newFixedThreadPool(atOnce, Thread.ofVirtual().factory());
    try (threads) {
      var sending = new ArrayList<Future<CompletedPart>>();
      for (long at = 0; at < sizeBytes; at += partBytes) {
        int number = sending.size() + 1;
        RequestBody body = body(at, Math.min(partBytes, sizeBytes - at));
        sending.add(threads.submit(() -> sendPart(id, number, body)));
      }
      var parts = new ArrayList<CompletedPart>();
      try {
        for (Future<CompletedPart> part : sending) {
          parts.add(Futures.await(part));
        }
      } finally {
        threads.shutdownNow();
      }
      return parts;
    }
  }

  private CompletedPart sendPart(String id, int number, RequestBody body) throws IOException {
    UploadPartRequest request =
        UploadPartRequest.builder()
            .bucket(object.bucket())
            .key(object.key())
            .uploadId(id)
            .partNumber(number)
            .overrideConfiguration(limitFor(body.optionalContentLength().orElseThrow()))
            .build();
    String tag = call(() -> client.uploadPart(request, body)).eTag();
    return CompletedPart.builder().partNumber(number).eTag(tag).build();
  }

  /** A socket has no time limit for writing, so the request gets one for each MiB. */
  private AwsRequestOverrideConfiguration limitFor(long bodyBytes) {
    return AwsRequestOverrideConfiguration.builder()
        .apiCallAttemptTimeout(object.options().timeout().multipliedBy(2 + (bodyBytes >> 20)))
        .build();
  }

  private RequestBody body(long startBytes, long lengthBytes) {
    return RequestBody.fromContentProvider(
        () -> open(startBytes, lengthBytes), lengthBytes, "application/octet-stream");
  }

  private InputStream open(long startBytes, long lengthBytes) {
    try {
      return new LengthAwareInputStream(
          Channels.newInputStream(Files.newByteChannel(file).position(startBytes)), lengthBytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable IOException abort(String id) {
    try {
      client.abortMultipartUpload(
          abort -> abort.bucket(object.bucket()).key(object.key()).uploadId(id));
      return null;
    } catch (SdkException e) {
      return new HyperslabException(
          object + ": its parts were not removed: " + object.explain(e).getMessage());
    }
  }

  private static void forget(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The JVM is ending, and runs the hook.
    }
  }

  @SuppressWarnings("UnusedException") // See S3Object.
  private <T> T call(Supplier<T> request) throws IOException {
    return Retries.persist(
        object.toString(),
        object.options(),
        () -> {
          try {
            return request.get();
          } catch (SdkException | UncheckedIOException | IllegalStateException e) {
            throw e instanceof AwsServiceException refusal && refusal.statusCode() == 412
                ? new FileAlreadyExistsException(object.toString(), null, "the object exists")
                : object.explain(e);
          }
        });
  }
}
