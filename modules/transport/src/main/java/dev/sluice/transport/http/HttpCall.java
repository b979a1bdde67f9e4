package dev.sluice.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.text.TextFiles;
import dev.sluice.core.token.TokenHolder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Fields;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/** One admitted request, as an endpoint sees it. */
public final class HttpCall {
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);

  private final Request request;
  private final Response response;
  private final Cancellation cancellation = new Cancellation();
  private final ReentrantLock writing = new ReentrantLock();
  private volatile @Nullable TokenHolder tokenHolder;
  private volatile @Nullable Caller signedIn;
  private volatile byte[] body = new byte[0];

  private volatile Supplier<Optional<Refusal>> admission = Optional::empty;
  private volatile boolean heartbeats;
  private boolean streaming;
  private volatile boolean ended;

  HttpCall(Request request, Response response) {
    this.request = request;
    this.response = response;
  }

  void admitted(TokenHolder holder) {
    tokenHolder = holder;
  }

  void admitted(Caller agent) {
    signedIn = agent;
  }

  void admittedAgainBy(Supplier<Optional<Refusal>> check) {
    admission = check;
  }

  /** Counts one more request of a batch against the caller's rate. Throws if that is refused. */
  public void admitAgain() {
    Optional<Refusal> refusal = admission.get();
    if (refusal.isPresent()) {
      throw refusal.get().failure();
    }
  }

  void received(byte[] content) {
    body = content;
  }

  /** Who is calling. An open endpoint does not know. */
  public TokenHolder tokenHolder() {
    return requireNonNull(tokenHolder);
  }

  /** The holder of a token with its tools, or the agent of a person who has signed in. */
  public Caller caller() {
    Caller agent = signedIn;
    return agent != null ? agent : tokenHolder().caller();
  }

  public String method() {
    return request.getMethod();
  }

  /** The URL's path, decoded. */
  public String path() {
    return request.getHttpURI().getDecodedPath();
  }

  /** The URL's path and query, as they were sent. */
  public String pathAndQuery() {
    return request.getHttpURI().getPathQuery();
  }

  public String clientAddress() {
    return Request.getRemoteAddr(request);
  }

  public Optional<String> cookie(String name) {
    return Request.getCookies(request).stream()
        .filter(cookie -> cookie.getName().equals(name))
        .map(HttpCookie::getValue)
        .findFirst();
  }

  /** A value of the form that the body holds, or null. */
  public @Nullable String field(String name) {
    var fields = new Fields();
    try {
      String form = new String(body, UTF_8);
      UrlEncoded.decodeUtf8To(form, 0, form.length(), fields);
    } catch (RuntimeException malformed) {
      throw new SluiceException(ErrorCode.BAD_PARAMS, "The form is malformed.", malformed);
    }
    return fields.getValue(name);
  }

  public byte[] body() {
    return body;
  }

  /** A header's value, or empty text. */
  public String header(String name) {
    return String.join(", ", request.getHeaders().getValuesList(name));
  }

  /** A value of the URL's query, or null. */
  public @Nullable String parameter(String name) {
    return query().getValue(name);
  }

  public Set<String> parameterNames() {
    return query().getNames();
  }

  public String text() {
    return TextFiles.read(new ByteArrayInputStream(body()), "the body");
  }

  public ObjectNode jsonBody() {
    if (Json.parse(text(), "The body") instanceof ObjectNode object) {
      return object;
    }
    throw SluiceException.badParams("The body must be a JSON object.");
  }

  private Fields query() {
    try {
      return Request.extractQueryParameters(request);
    } catch (RuntimeException malformed) {
      throw new SluiceException(ErrorCode.BAD_PARAMS, "The URL's query is malformed.", malformed);
    }
  }

  /** Fires when the client hangs up, or the server stops waiting for the call. */
  public Cancellation cancellation() {
    return cancellation;
  }

  /** Sends a server-sent event ahead of the reply, which then follows as the last one. */
  public void event(String json) {
    heartbeats = true;
    stream(frame(json));
  }

  /** Makes a slow reply an event stream with a heartbeat, so that no proxy gives up on it. */
  public void keepAlive() {
    heartbeats = true;
  }

  /** Whose share of the server this request takes. */
  String holder() {
    return signedIn == null && tokenHolder == null ? clientAddress() : caller().principal();
  }

  /** Looks at the connection once a second, until the reply is sent. */
  void cancelWhenClientLeaves() {
    Runnable look =
        () -> {
          if (heartbeats ? stream(":\n\n") : isConnected()) {
            cancelWhenClientLeaves();
          }
        };
    var threads = request.getComponents();
    Executor executor = threads.getExecutor();
    Runnable due =
        () -> {
          if (!ended) {
            executor.execute(look);
          }
        };
    var _ = threads.getScheduler().schedule(due, HEARTBEAT);
  }

  /** Jetty reads nothing while a request is handled, so it would not see the connection end. */
  private boolean isConnected() {
    writing.lock();
    try {
      if (ended) {
        return false;
      }
      int read =
          request
              .getConnectionMetaData()
              .getConnection()
              .getEndPoint()
              .fill(BufferUtil.allocate(4096));
      if (read < 0) {
        cancellation.cancel();
      } else if (read > 0) {
        // That began a pipelined request. Closing after the reply tells the client to send it
        // again.
        response.getHeaders().put("Connection", "close");
      }
      return read >= 0;
    } catch (IOException reset) {
      cancellation.cancel();
      return false;
    } finally {
      writing.unlock();
    }
  }

  void finish(Reply reply, Callback done) {
    writing.lock();
    try {
      ended = true;
      if (streaming) {
        Content.Sink.write(
            response,
            true,
            reply.body().length == 0 ? "" : frame(new String(reply.body(), UTF_8)),
            done);
      } else {
        response.setStatus(reply.status());
        reply.headers().forEach(response.getHeaders()::put);
        response.write(true, ByteBuffer.wrap(reply.body()), done);
      }
    } finally {
      writing.unlock();
    }
  }

  /** Returns whether the client is still there to read more. */
  private boolean stream(String text) {
    writing.lock();
    try {
      if (!ended) {
        if (!streaming) {
          streaming = true;
          response
              .getHeaders()
              .put("Content-Type", "text/event-stream")
              .put("X-Accel-Buffering", "no");
        }
        Content.Sink.write(response, false, UTF_8.encode(text));
      }
      return !ended;
    } catch (IOException departed) {
      cancellation.cancel();
      return false;
    } finally {
      writing.unlock();
    }
  }

  private static String frame(String json) {
    return "event: message\ndata: " + json + "\n\n";
  }
}
