package dev.sluice.transport;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.tool.ToolCatalog;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * MCP over standard input and output. The SDK's own stdio transports lose replies in bursts and at
 * the end of input, so this one takes their place.
 */
public final class StdioServer {

  private static final int MAX_WAITING_BYTES = 4 * Message.MAX_BYTES;
  private static final int BYTES_PER_REQUEST = 1024;

  private final Caller caller;
  private final LineInput lines;
  private final OutputStream out;
  private final Lazy<ClassicEra> classic;
  private final Lazy<Era> modern;
  private final Map<Object, Cancellation> inFlight = new ConcurrentHashMap<>();
  private final Cancellation stopping = new Cancellation();
  private final Set<Cancellation> unanswered = ConcurrentHashMap.newKeySet();
  private final ClientRequests clientRequests = new ClientRequests();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("sluice-worker").factory());
  private final RequestQueues queues = new RequestQueues(threads);
  private final CompletableFuture<@Nullable Void> inputEnded = new CompletableFuture<>();
  private final Semaphore capacity = new Semaphore(MAX_WAITING_BYTES);
  private final ToolCatalog tools;
  private final ToolListWatch toolList;
  private @Nullable Lazy<? extends Era> era;

  public StdioServer(
      Gateway gateway, Caller caller, ToolSelection selection, InputStream in, OutputStream out) {
    lines = new LineInput(in, Message.MAX_BYTES);
    this.caller = caller;
    this.out = out;
    var methods = new Methods(gateway, selection);
    tools = gateway.tools();
    toolList = new ToolListWatch(() -> selection.listedFor(caller, gateway), this::send);
    classic = new Lazy<>(() -> new ClassicEra(methods, Handshake.NONE, true));
    modern = new Lazy<>(() -> new ModernEra(methods));
  }

  /** Serves until the input ends and all that was read has been answered. */
  public void serve() throws IOException {
    try {
      threads.execute(this::read);
      inputEnded.join();
    } catch (CompletionException failure) {
      throw new IOException(failure.getCause());
    } finally {
      // Calls that wait for the client's answer will get none.
      clientRequests.close();
      while (!allAnsweredWithin(1)) {
        // A client that has only closed its output still reads. JSON allows a space before the next
        // reply, and writing one fails if the client has died.
        write(new byte[] {' '});
      }
      threads.close();
      toolList.close();
    }
  }

  /** Cancels what is running, and waits briefly for it to stop on its target and be logged. */
  public void abort() {
    cancelAll();
    var _ = allAnsweredWithin(3);
  }

  /** All at once first, or a waiting write would start in the place of a call that has ended. */
  private void cancelAll() {
    stopping.cancel();
    inFlight.values().forEach(Cancellation::cancel);
  }

  private boolean allAnsweredWithin(int seconds) {
    try {
      boolean answered = capacity.tryAcquire(MAX_WAITING_BYTES, seconds, TimeUnit.SECONDS);
      if (answered) {
        capacity.release(MAX_WAITING_BYTES);
      }
      return answered;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  /**
   * The thread that reads a request also runs it, and leaves the input to another. After a pause, a
   * request would otherwise wait for that thread and its processor to wake.
   */
  private void read() {
    Runnable work = null;
    try {
      while (work == null) {
        byte[] line = lines.next();
        if (line == null) {
          inputEnded.complete(null);
          return;
        }
        work = receive(line);
      }
    } catch (IOException | RuntimeException | Error failure) {
      inputEnded.completeExceptionally(failure);
      return;
    }
    threads.execute(this::read);
    work.run();
  }

  /** A request that is still to be answered. */
  private record Admitted(Message message, Cancellation cancellation, Runnable work) {}

  /** Returns the work that may start now, if there is any. */
  private @Nullable Runnable receive(byte[] line) {
    try {
      JsonNode json = Message.read(line);
      if (json.isArray()) {
        String version =
            era == null || era.get() instanceof ClassicEra
                ? classic.get().handshake().version()
                : McpHeaders.FIRST_MODERN;
        return receive(Batch.of(json, version), line.length);
      }
      Message message = Message.of(json);
      Admitted request = receive(message, line.length, this::send);
      return request == null
          ? null
          : queues.submit(message, request.cancellation(), request.work());
    } catch (Message.Invalid invalid) {
      send(invalid.reply);
      return null;
    }
  }

  /** Its requests run one after another, and their replies go out together. */
  private @Nullable Runnable receive(Batch batch, int bytes) {
    ArrayNode replies = Json.array().addAll(batch.refusals());
    Consumer<Object> collect =
        message -> {
          if (message instanceof JsonNode json && !json.has("method")) {
            replies.add(json);
          } else {
            send(message);
          }
        };
    List<Admitted> requests =
        batch.messages().stream()
            .flatMap(
                message ->
                    Stream.ofNullable(receive(message, bytes / batch.messages().size(), collect)))
            .toList();
    return submitInTurn(requests.iterator(), replies);
  }

  private @Nullable Runnable submitInTurn(Iterator<Admitted> requests, ArrayNode replies) {
    if (!requests.hasNext()) {
      if (!replies.isEmpty()) {
        send(replies);
      }
      return null;
    }
    Admitted request = requests.next();
    return queues.submit(
        request.message(),
        request.cancellation(),
        () -> {
          request.work().run();
          Optional.ofNullable(submitInTurn(requests, replies)).ifPresent(threads::execute);
        });
  }

  private @Nullable Admitted receive(Message message, int bytes, Consumer<Object> toClient) {
    Object id = message.id();
    if (message.method() == null) {
      clientRequests.answered(message);
    } else if (id == null) {
      notified(message);
    } else if (message.method().equals("initialize")) {
      // At once, so that requests sent right behind it are served after it.
      era = classic;
      classic
          .get()
          .serve(message, new Exchange(caller, new Cancellation(), toClient, clientRequests));
    } else {
      return admit(id, message, bytes + BYTES_PER_REQUEST, toClient);
    }
    return null;
  }

  /** The first request decides the era, so that a stateless one without its metadata is told so. */
  private Admitted admit(Object id, Message request, int weight, Consumer<Object> toClient) {
    Lazy<? extends Era> chosen = request.isModern() ? modern : requireNonNullElse(era, classic);
    era = requireNonNullElse(era, chosen);
    var cancellation = new Cancellation(stopping);
    inFlight.put(id, cancellation);
    capacity.acquireUninterruptibly(weight);
    var exchange =
        new Exchange(
            caller,
            cancellation,
            reply -> {
              // A client that cancels a request expects to hear no more of it.
              if (!unanswered.contains(cancellation)) {
                toClient.accept(reply);
              }
            },
            clientRequests);
    return new Admitted(
        request,
        cancellation,
        () -> {
          try {
            if ("tools/list".equals(request.method()) && chosen.get() instanceof ClassicEra) {
              toolList.listing();
            }
            chosen.get().serve(request, exchange);
            if (mayChangeItems(request)) {
              toolList.check();
            }
          } catch (RuntimeException | Error e) {
            toClient.accept(Message.error(id, -32603, "Internal error: " + e.getClass().getName()));
          } finally {
            inFlight.remove(id, cancellation);
            unanswered.remove(cancellation);
            capacity.release(weight);
          }
        });
  }

  private boolean mayChangeItems(Message request) {
    return tools
        .find(request.params().path("name").asText())
        .filter(tool -> tool.declaration().atMost() != Effect.READ)
        .isPresent();
  }

  private void notified(Message notification) {
    Object id = notification.cancelledId();
    if (id != null) {
      inFlight.computeIfPresent(
          id,
          (_, cancellation) -> {
            unanswered.add(cancellation);
            cancellation.cancel();
            return cancellation;
          });
    }
  }

  private void send(Object message) {
    byte[] json = Json.bytes(message);
    byte[] line = Arrays.copyOf(json, json.length + 1);
    line[json.length] = '\n';
    write(line);
  }

  private void write(byte[] bytes) {
    try {
      synchronized (out) {
        out.write(bytes);
        out.flush();
      }
    } catch (IOException clientGone) {
      cancelAll();
    }
  }
}
