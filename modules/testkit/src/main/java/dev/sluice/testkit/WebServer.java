package dev.sluice.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.sluice.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP or HTTPS server on loopback. It records every request, and echoes those that have no
 * route.
 */
public final class WebServer implements AutoCloseable {
  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** {@code target} is the path and query as they were sent. */
  public record Received(String method, String target, Headers headers, String body) {
    public @Nullable String header(String name) {
      return headers.getFirst(name);
    }
  }

  public interface Route {
    void answer(Received request, HttpExchange exchange) throws IOException, InterruptedException;
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Map<String, Route> routes = new ConcurrentHashMap<>();
  private final List<Received> received = new CopyOnWriteArrayList<>();

  public WebServer() {
    this(null, false);
  }

  /** With {@code tls} it speaks HTTPS. */
  public WebServer(@Nullable SSLContext tls, boolean needsClientCertificate) {
    try {
      server = tls == null ? HttpServer.create() : secure(tls, needsClientCertificate);
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  private static HttpServer secure(SSLContext tls, boolean needsClientCertificate)
      throws IOException {
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(
        new HttpsConfigurator(tls) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = tls.getDefaultSSLParameters();
            parameters.setNeedClientAuth(needsClientCertificate);
            connection.setSSLParameters(parameters);
          }
        });
    return server;
  }

  public String origin() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  public String url(String target) {
    return origin() + target;
  }

  public WebServer on(String path, Route route) {
    routes.put(path, route);
    return this;
  }

  public WebServer json(String path, int status, String json) {
    return on(
        path, (_, exchange) -> reply(exchange, status, "application/json", json.getBytes(UTF_8)));
  }

  public WebServer redirect(String path, int status, String location) {
    return on(
        path,
        (_, exchange) -> {
          exchange.getResponseHeaders().add("Location", location);
          exchange.sendResponseHeaders(status, -1);
        });
  }

  public List<Received> received() {
    return List.copyOf(received);
  }

  public Received last() {
    return received.getLast();
  }

  public static void reply(HttpExchange exchange, int status, String contentType, byte[] body)
      throws IOException {
    exchange.getResponseHeaders().add("Content-Type", contentType);
    boolean empty = body.length == 0 || exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, empty ? -1 : body.length);
    if (!empty) {
      exchange.getResponseBody().write(body);
    }
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      var request =
          new Received(
              exchange.getRequestMethod(),
              exchange.getRequestURI().toString(),
              exchange.getRequestHeaders(),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      received.add(request);
      routes
          .getOrDefault(exchange.getRequestURI().getPath(), WebServer::echo)
          .answer(request, exchange);
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  /** The headers are values in a list, where no name marks them as credentials. */
  private static void echo(Received request, HttpExchange exchange) throws IOException {
    ObjectNode echo =
        Json.object()
            .put("method", request.method())
            .put("target", request.target())
            .put("body", request.body());
    echo.set(
        "headerValues",
        Json.strings(request.headers().values().stream().flatMap(List::stream).toList()));
    reply(exchange, 200, "application/json", Json.bytes(echo));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
