package io.hyperslab.s3.client;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.source.RangeRequest;
import io.hyperslab.internal.source.RangedSource;
import io.hyperslab.internal.source.Retries;
import io.hyperslab.internal.source.Retries.Passing;
import io.hyperslab.source.ByteSource;
import io.hyperslab.source.RemoteOptions;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/**
 * One object, and the wording of its failures. S3's own messages may quote a key's id and a
 * signature, so only their codes are passed on, and the SDK's exceptions are never causes.
 */
public record S3Object(S3Client client, String bucket, String key, RemoteOptions options) {
  /** Opens the object to read. */
  public ByteSource open() throws IOException {
    return RangedSource.open(toString(), this::send, options);
  }

  private void send(RangeRequest request) throws IOException {
    ResponseInputStream<GetObjectResponse> body;
    try {
      body =
          client.getObject(get ->
              get.bucket(bucket)
                  .key(key)
                  .range(request.range().orElse(null))
                  .ifMatch(request.ifMatch().orElse(null)));
    } catch (AwsServiceException e) {
      if (e.statusCode() == 416 && !request.begin(416, _ -> Optional.empty())) {
        return;
      }
      throw request.refusal(e.statusCode(), code(e));
    } catch (SdkException | UncheckedIOException | IllegalStateException e) {
      throw explain(e);
    }
    boolean isDrained = false;
    try {
      isDrained = receive(body, request);
    } finally {
      if (!isDrained) {
        body.abort();
      }
    }
  }

  /** Tells whether the body was read to its end, which frees the connection for another. */
  private boolean receive(ResponseInputStream<GetObjectResponse> body, RangeRequest request)
      throws IOException {
    SdkHttpResponse head = body.response().sdkHttpResponse();
    // Some stores keep the encoding of the upload's own request.
    if (!request.begin(
        head.statusCode(),
        name -> head.firstMatchingHeader(name).filter(value -> !value.equals("aws-chunked")))) {
      return false;
    }
    byte[] block = new byte[64 << 10];
    for (int count; (count = read(body, block)) >= 0; ) {
      if (!request.accept(ByteBuffer.wrap(block, 0, count))) {
        return false;
      }
    }
    return true;
  }

  private int read(ResponseInputStream<?> body, byte[] block) throws IOException {
    try {
      int count = body.read(block);
      if (count < 0) {
        body.close();
      }
      return count;
    } catch (IOException | SdkException e) {
      throw explain(e);
    }
  }

  /** Returns the failure of a request that the SDK could not make, or that S3 refused. */
  IOException explain(Exception failure) {
    if (failure instanceof AwsServiceException refusal) {
      return refusal.isClockSkewException() || code(refusal).equals(" (RequestTimeout)")
          ? new Passing("the server answers with status " + refusal.statusCode() + code(refusal))
          : Retries.refusal(toString(), refusal.statusCode(), code(refusal));
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof InterruptedIOException
          || cause instanceof ApiCallAttemptTimeoutException) {
        return Retries.late(options.timeout());
      } else if (cause instanceof UnknownHostException) {
        return new Passing("the host's name is unknown");
      } else if (cause instanceof ConnectException) {
        return new Passing("cannot connect to the server");
      } else if (cause instanceof SSLException) {
        return new Passing("the secure connection failed: " + cause.getMessage());
      } else if (cause instanceof IOException) {
        return new Passing("the connection broke before the whole answer came");
      }
    }
    String message = Objects.toString(failure.getMessage(), failure.getClass().getName());
    return new HyperslabException(
        message.startsWith("Unable to load credentials")
            ? this + ": no AWS credentials were found; for a public bucket use anonymous access"
            : this + ": " + message);
  }

  private static String code(AwsServiceException refusal) {
    String code = refusal.awsErrorDetails() == null ? null : refusal.awsErrorDetails().errorCode();
    return code != null && code.matches("[A-Za-z]{1,64}") ? " (" + code + ")" : "";
  }

  @Override
  public String toString() {
    return "s3://" + bucket + "/" + key;
  }
}
