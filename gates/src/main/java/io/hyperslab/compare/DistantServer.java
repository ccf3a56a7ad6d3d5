package io.hyperslab.compare;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Serves a folder on loopback as a distant store would, with 30 ms added to each request, while a
 * program runs. {@code /count} gives the requests and bytes since it was last asked.
 */
public final class DistantServer {
  private static final int DELAY_MILLIS = 30;
  private static final int WARMING_REQUESTS = 6000;
  private static final int STEP_BYTES = 128 << 10;

  private final Map<String, byte[]> files = new HashMap<>();
  private final AtomicLong requests = new AtomicLong();
  private final AtomicLong sentBytes = new AtomicLong();
  private volatile int delayMillis;

  private DistantServer(Path folder) throws IOException {
    try (var paths = Files.newDirectoryStream(folder, "*.nc")) {
      for (Path path : paths) {
        files.put("/" + path.getFileName(), Files.readAllBytes(path));
      }
    }
  }

  /** Takes the folder and a command, which gets the folder and its address as last arguments. */
  public static void main(String[] args) throws IOException, InterruptedException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    var distant = new DistantServer(Path.of(args[0]));
    var loopback = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
    HttpServer server = HttpServer.create(loopback, 1024, "/", distant::serve);
    server.createContext("/count", distant::count);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.start();
    String address = "http://127.0.0.1:" + server.getAddress().getPort();
    distant.warmUp(address);
    var command = new ArrayList<>(List.of(args).subList(1, args.length));
    command.addAll(List.of(args[0], address));
    System.exit(new ProcessBuilder(command).inheritIO().start().waitFor());
  }

  /** A real store is not compiling its code, and least of all on its client's cores. */
  private void warmUp(String address) throws IOException {
    URL any = URI.create(address + files.keySet().iterator().next()).toURL();
    for (int i = 0; i < WARMING_REQUESTS; i++) {
      URLConnection connection = any.openConnection(Proxy.NO_PROXY);
      connection.setRequestProperty("Range", "bytes=0-" + i);
      try (InputStream in = connection.getInputStream()) {
        in.transferTo(OutputStream.nullOutputStream());
      }
    }
    requests.set(0);
    sentBytes.set(0);
    delayMillis = DELAY_MILLIS;
  }

  private void count(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] text =
          (requests.getAndSet(0) + " " + sentBytes.getAndSet(0)).getBytes(StandardCharsets.UTF_8);
      exchange.sendResponseHeaders(200, text.length);
      exchange.getResponseBody().write(text);
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.incrementAndGet();
      Thread.sleep(delayMillis);
      byte[] file = files.get(exchange.getRequestURI().getPath());
      if (file == null) {
        exchange.sendResponseHeaders(404, -1);
        return;
      }
      exchange.getResponseHeaders().set("ETag", "\"1\"");
      exchange.getResponseHeaders().set("Accept-Ranges", "bytes");
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.getResponseHeaders().set("Content-Length", Integer.toString(file.length));
        exchange.sendResponseHeaders(200, -1);
      } else {
        send(file, exchange);
      }
    } catch (InterruptedException _) {
      throw new InterruptedIOException();
    }
  }

  private void send(byte[] file, HttpExchange exchange) throws IOException {
    String range = exchange.getRequestHeaders().getFirst("Range");
    int start = 0;
    int end = file.length;
    if (range != null) {
      int dash = range.indexOf('-');
      start = Integer.parseInt(range.substring("bytes=".length(), dash));
      end = (int) Math.min(end, Long.parseLong(range.substring(dash + 1)) + 1);
      exchange
          .getResponseHeaders()
          .set("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + file.length);
    }
    sentBytes.addAndGet(end - start);
    exchange.sendResponseHeaders(range == null ? 200 : 206, end - start);
    for (int at = start; at < end; at += STEP_BYTES) {
      exchange.getResponseBody().write(file, at, Math.min(STEP_BYTES, end - at));
    }
  }
}
