package dev.sluice.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A loopback server that keeps each request's bytes, and answers with exactly those it is given.
 */
final class RawServer implements AutoCloseable {
  static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";

  /** Ends an answer after which the server hangs up. */
  static final String HANG_UP = "<hang up>";

  private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: *(\\d+)");

  private final ServerSocket listener;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();

  RawServer() {
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.startVirtualThread(new FutureTask<>(this::accept));
  }

  /** Text in UTF-8, with one character for each byte, as requests and answers are held. */
  static String bytes(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  String origin() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** The next answers. Any after them are {@link #OK}. A 413 comes before the body is read. */
  void answer(String... next) {
    answers.addAll(List.of(next));
  }

  String next() throws InterruptedException {
    return requireNonNull(requests.poll(1, TimeUnit.MINUTES), "No request came");
  }

  int waitingRequests() {
    return requests.size();
  }

  int connections() {
    return sockets.size();
  }

  void hangUp() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private Void accept() throws IOException {
    while (true) {
      Socket socket = listener.accept();
      sockets.add(socket);
      Thread.startVirtualThread(new FutureTask<>(() -> serve(socket)));
    }
  }

  private Void serve(Socket socket) throws IOException {
    try (socket) {
      var in = new BufferedInputStream(socket.getInputStream());
      String answer;
      do {
        String head = readUntil(in, "\r\n\r\n");
        if (head.contains("\r\nExpect: 100-continue")) {
          socket.getOutputStream().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
        }
        answer = answers.isEmpty() ? OK : answers.remove();
        requests.add(answer.startsWith("HTTP/1.1 413") ? head : head + body(head, in));
        socket.getOutputStream().write(answer.replace(HANG_UP, "").getBytes(ISO_8859_1));
      } while (!answer.endsWith(HANG_UP));
      return null;
    }
  }

  private static String body(String head, InputStream in) throws IOException {
    Matcher length = LENGTH.matcher(head);
    if (length.find()) {
      return new String(in.readNBytes(Integer.parseInt(length.group(1))), ISO_8859_1);
    }
    return head.contains("\r\nTransfer-Encoding: chunked") ? readUntil(in, "0\r\n\r\n") : "";
  }

  private static String readUntil(InputStream in, String end) throws IOException {
    var text = new StringBuilder();
    while (text.indexOf(end, text.length() - end.length()) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      text.append((char) next);
    }
    return text.toString();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    hangUp();
  }
}
