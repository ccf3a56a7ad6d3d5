package io.hyperslab.tests.source;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The JDK's server on loopback, which serves ranges of arrays and misbehaves on request. */
final class WebServer implements AutoCloseable {
  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** Changes an answer before it is sent. */
  interface Fault {
    void alter(Answer answer) throws IOException, InterruptedException;
  }

  /** What a correct server would send. */
  static final class Answer {
    final HttpExchange exchange;
    final Headers headers;
    final int number;
    final byte[] file;
    int status = 200;
    int start;
    int end;
    int missingBytes;
    boolean isSent;
    int pauseMillisPerByte;

    Answer(HttpExchange exchange, int number, byte[] file) {
      this.exchange = exchange;
      this.number = number;
      this.file = file;
      headers = exchange.getResponseHeaders();
      end = file.length;
    }

    void range(int from, int to) {
      status = 206;
      start = from;
      end = Math.min(to, file.length);
      headers.set("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + file.length);
    }

    void whole() {
      refuse(200);
      end = file.length;
    }

    void refuse(int code) {
      status = code;
      start = 0;
      end = 0;
      headers.remove("Content-Range");
    }
  }

  final Map<String, byte[]> files = new ConcurrentHashMap<>();
  final List<String> requests = new CopyOnWriteArrayList<>();
  final AtomicLong sentBytes = new AtomicLong();
  final AtomicInteger mostAtOnce = new AtomicInteger();
  volatile Fault fault = _ -> {};
  volatile boolean obeysIfMatch = true;

  private final AtomicInteger count = new AtomicInteger();
  private final AtomicInteger busy = new AtomicInteger();
  private final Map<byte[], String> tags = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final HttpServer server;

  WebServer() throws IOException {
    this(HttpServer.create());
  }

  WebServer(HttpServer unbound) throws IOException {
    server = unbound;
    server.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 256);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  String host() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  URI put(String name, byte[] bytes) {
    files.put("/" + name, bytes);
    return URI.create("http://" + host() + "/" + name.replace(" ", "%20"));
  }

  private void serve(HttpExchange exchange) throws IOException {
    Headers asked = exchange.getRequestHeaders();
    requests.add(
        exchange.getRequestMethod() + " " + exchange.getRequestURI() + " " + asked.entrySet());
    byte[] file = files.get(exchange.getRequestURI().getPath());
    var answer = new Answer(exchange, count.incrementAndGet(), file == null ? new byte[0] : file);
    String tag = tags.computeIfAbsent(answer.file, bytes -> "\"" + Arrays.hashCode(bytes) + "-1\"");
    answer.headers.set("ETag", tag);
    if (file == null) {
      answer.refuse(404);
    } else if (obeysIfMatch
        && asked.containsKey("If-Match")
        && !tag.equals(asked.getFirst("If-Match"))) {
      answer.refuse(412);
    } else if (asked.containsKey("Range")) {
      String[] ends = asked.getFirst("Range").split("[=-]");
      answer.range(Integer.parseInt(ends[1]), Integer.parseInt(ends[2]) + 1);
      if (answer.start >= file.length) {
        answer.refuse(416);
      }
    }
    try (exchange) {
      mostAtOnce.accumulateAndGet(busy.incrementAndGet(), Math::max);
      try {
        fault.alter(answer);
      } finally {
        busy.decrementAndGet();
      }
      if (!answer.isSent) {
        send(answer);
      }
    } catch (InterruptedException _) {
      // The server is closing.
    }
  }

  private void send(Answer answer) throws IOException, InterruptedException {
    int length = answer.end - answer.start;
    sentBytes.addAndGet(length);
    answer.exchange.sendResponseHeaders(answer.status, length == 0 ? -1 : length);
    int step = answer.pauseMillisPerByte > 0 ? 1 : 64 << 10;
    int end = answer.end - answer.missingBytes;
    for (int at = answer.start; at < end; at += step) {
      answer.exchange.getResponseBody().write(answer.file, at, Math.min(step, end - at));
      answer.exchange.getResponseBody().flush();
      Thread.sleep(answer.pauseMillisPerByte);
    }
    if (answer.missingBytes > 0) {
      throw new IOException("drops the connection");
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
