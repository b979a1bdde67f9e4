package dev.sluice.http.engine;

import static java.nio.charset.CodingErrorAction.REPLACE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.SluiceException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpMessage;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultContentLengthStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.BufferedHeader;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.io.Closer;
import org.apache.hc.core5.util.CharArrayBuffer;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP/1.1 connection, for one request at a time. HttpCore frames the messages, and adds no
 * header, retry, redirect or cookie. Any thread may close it, which ends whatever it waits for.
 */
final class Connection implements AutoCloseable {
  private static final int CONNECT_MILLIS = (int) Duration.ofSeconds(15).toMillis();
  private static final Http1Config LIMITS =
      Http1Config.custom()
          .setMaxLineLength(128 << 10)
          .setMaxHeaderCount(500)
          .setWaitForContinueTimeout(Timeout.ofSeconds(1))
          .build();
  private static final HttpRequestExecutor EXECUTOR = new HttpRequestExecutor(LIMITS, null, null);

  private final Socket socket = new Socket(Proxy.NO_PROXY);
  private final DefaultBHttpClientConnection http =
      new DefaultBHttpClientConnection(
          LIMITS,
          null,
          UTF_8.newEncoder().onMalformedInput(REPLACE),
          Connection::bodyLength,
          null,
          null,
          null) {
        // A server may refuse a large body and hang up before its end. Its answer is still read.
        @Override
        public void sendRequestEntity(ClassicHttpRequest request) throws HttpException {
          try {
            super.sendRequestEntity(request);
          } catch (IOException hungUp) {
            cutShort = true;
          }
        }

        @Override
        public void flush() throws IOException {
          if (!cutShort) {
            super.flush();
          }
        }
      };
  private boolean cutShort;
  private @Nullable ClassicHttpResponse response;
  private ByteArrayOutputStream body = new ByteArrayOutputStream();

  void connect(InetSocketAddress address) throws IOException {
    socket.setTcpNoDelay(true);
    socket.connect(address, CONNECT_MILLIS);
    http.bind(socket);
  }

  /** Asks the proxy for a tunnel, and gives the status of its answer. */
  int tunnel(String authority, @Nullable String authorization) throws IOException {
    var request = new BasicClassicHttpRequest("CONNECT", null, null, authority);
    request.addHeader("Host", authority);
    if (authorization != null) {
      request.addHeader("Proxy-Authorization", authorization);
    }
    return execute(request, HttpCoreContext.create()).getCode();
  }

  void secure(SSLContext context, String host, int port) throws IOException {
    response = null;
    SSLSocket secured = Tls.over(socket, context, host, port);
    secured.setSoTimeout(CONNECT_MILLIS);
    secured.startHandshake();
    secured.setSoTimeout(0);
    http.bind(secured, socket);
  }

  /** Sends exactly these header lines, and reads the response to its end. */
  void exchange(String method, String target, List<String> headerLines, byte[] content)
      throws IOException {
    var request = new BasicClassicHttpRequest(method, null, null, target);
    headerLines.forEach(line -> request.addHeader(asWritten(line)));
    if (request.containsHeader("Content-Length") || request.containsHeader("Transfer-Encoding")) {
      request.setEntity(new ByteArrayEntity(content, null));
    }
    var context = HttpCoreContext.create();
    ClassicHttpResponse answer = execute(request, context);
    if (answer.getEntity() != null) {
      // The stream stays open, since closing it would read on to the end of an endless body.
      read(answer.getEntity().getContent());
    }
    if (cutShort || !EXECUTOR.keepAlive(request, answer, http, context)) {
      close();
    }
  }

  private static Header asWritten(String line) {
    var text = new CharArrayBuffer(line.length());
    text.append(line);
    return BufferedHeader.create(text);
  }

  private ClassicHttpResponse execute(BasicClassicHttpRequest request, HttpCoreContext context)
      throws IOException {
    try {
      response = EXECUTOR.execute(request, http, context);
      return response;
    } catch (HttpException malformed) {
      throw new IOException(malformed);
    }
  }

  /** Some proxies repeat the length, and old servers call a plain body "identity". */
  private static long bodyLength(HttpMessage response) throws HttpException {
    Header[] lengths = response.getHeaders("Content-Length");
    if (Stream.of(lengths).map(Header::getValue).distinct().count() == 1) {
      response.removeHeaders("Content-Length");
      response.addHeader(lengths[0]);
    }
    Header coding = response.getFirstHeader("Transfer-Encoding");
    if (coding != null && coding.getValue().equalsIgnoreCase("identity")) {
      response.removeHeader(coding);
    }
    return DefaultContentLengthStrategy.INSTANCE.determineLength(response);
  }

  private void read(InputStream in) throws IOException {
    var buffer = new byte[1 << 14];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      if (body.size() + count > HttpEngine.MAX_BODY_BYTES) {
        throw ContentCoding.tooLarge("holds", HttpEngine.MAX_BODY_BYTES);
      }
      body.write(buffer, 0, count);
    }
  }

  /** Hands over what has arrived, if a status has. */
  Optional<WireResponse> takeResponse(@Nullable SluiceException interruption) {
    if (response == null) {
      return Optional.empty();
    }
    var headers = new TreeMap<String, List<String>>();
    for (Header header : response.getHeaders()) {
      headers
          .computeIfAbsent(header.getName().toLowerCase(Locale.ROOT), _ -> new ArrayList<>())
          .add(text(header.getValue()));
    }
    var taken = new WireResponse(response.getCode(), headers, body.toByteArray(), interruption);
    response = null;
    body = new ByteArrayOutputStream();
    return Optional.of(taken);
  }

  /** Headers are Latin-1 by tradition, but a secret that is echoed comes back as the UTF-8 sent. */
  private static String text(String latin1) {
    String utf8 = new String(latin1.getBytes(ISO_8859_1), UTF_8);
    return utf8.contains("\uFFFD") ? latin1 : utf8;
  }

  boolean isClosed() {
    return socket.isClosed();
  }

  /** Whether the server has neither hung up nor sent anything unasked. It takes a moment. */
  boolean isQuiet() {
    try {
      return !http.isStale() && !http.isDataAvailable(Timeout.ONE_MILLISECOND);
    } catch (IOException broken) {
      return false;
    }
  }

  @Override
  public void close() {
    Closer.closeQuietly(socket);
  }
}
