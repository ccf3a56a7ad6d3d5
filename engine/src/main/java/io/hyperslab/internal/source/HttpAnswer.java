package io.hyperslab.internal.source;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.source.Retries.Passing;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Feeds one answer of the JDK's client to its request, and bounds the wait for all of it. */
final class HttpAnswer
    implements HttpResponse.BodyHandler<Boolean>, HttpResponse.BodySubscriber<Boolean> {
  /** Stands for a redirect back to the first address. */
  static final String EXPIRED = "\0";

  private final String name;
  private final RangeRequest request;
  private final boolean mayHaveExpired;
  private final CompletableFuture<Boolean> done = new CompletableFuture<>();
  private volatile @Nullable String moved;
  private volatile @Nullable IOException failure;

  HttpAnswer(String name, RangeRequest request, boolean mayHaveExpired) {
    this.name = name;
    this.request = request;
    this.mayHaveExpired = mayHaveExpired;
  }

  /** Waits for the end, and returns where the server redirects to, if it does. */
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome arrives through done.
  @Nullable String await(CompletableFuture<?> exchange) throws IOException {
    exchange.whenComplete((_, broken) -> end(broken == null ? null : explain(broken)));
    try {
      if (!isInTime()) {
        end(request.late());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      end(new InterruptedIOException(name + ": interrupted"));
    }
    if (!done.join()) {
      exchange.cancel(true);
    }
    IOException cause = failure;
    if (cause != null) {
      throw cause;
    }
    return moved;
  }

  private boolean isInTime() throws InterruptedException {
    for (long left; (left = request.patienceNanos()) > 0; ) {
      try {
        done.get(left, TimeUnit.NANOSECONDS);
        return true;
      } catch (TimeoutException | ExecutionException _) {
        // Progress may have moved the deadline.
      }
    }
    return false;
  }

  /** Ends before the body has, which gives up the connection. */
  private synchronized void end(@Nullable IOException cause) {
    if (!done.isDone()) {
      failure = cause;
      done.complete(false);
    }
  }

  @Override
  public HttpResponse.BodySubscriber<Boolean> apply(HttpResponse.ResponseInfo head) {
    int status = head.statusCode();
    String location = head.headers().firstValue("Location").orElse(null);
    try {
      if (status / 100 == 3 && location != null) {
        moved = location;
      } else if (mayHaveExpired && status >= 400 && status <= 410) {
        moved = EXPIRED;
      } else if (!done.isDone() && request.begin(status, head.headers()::firstValue)) {
        return this;
      }
      end(null);
    } catch (IOException e) {
      end(e);
    }
    return this;
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    if (done.isDone()) {
      subscription.cancel();
    } else {
      subscription.request(Long.MAX_VALUE);
    }
  }

  @Override
  public void onNext(List<ByteBuffer> parts) {
    try {
      for (ByteBuffer part : parts) {
        if (!done.isDone() && !request.accept(part)) {
          end(null);
        }
      }
    } catch (IOException e) {
      end(e);
    }
  }

  @Override
  public void onError(Throwable broken) {
    end(explain(broken));
  }

  @Override
  public synchronized void onComplete() {
    done.complete(true);
  }

  @Override
  public CompletionStage<Boolean> getBody() {
    return done;
  }

  /** The client's own failures may quote the request or the answer, so none becomes a cause. */
  private IOException explain(Throwable broken) {
    String problem = "the connection broke before the whole answer came";
    for (Throwable cause = broken; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        return new HyperslabException(
            name + ": the server's certificate is not trusted: " + cause.getMessage());
      } else if (cause instanceof UnresolvedAddressException) {
        problem = "the host's name is unknown";
      } else if (cause instanceof ConnectException) {
        problem = "cannot connect to the server";
      } else if (cause instanceof SSLException) {
        problem = "the secure connection failed: " + cause.getMessage();
      }
    }
    return new Passing(problem);
  }
}
