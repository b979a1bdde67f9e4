package dev.sluice.redis.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;
import dev.sluice.core.saved.Saved;
import dev.sluice.redis.classify.CommandClassifier;
import dev.sluice.redis.classify.CommandSecrets;
import dev.sluice.redis.engine.KeyReader;
import dev.sluice.redis.engine.KeySummary;
import dev.sluice.redis.engine.Link;
import dev.sluice.redis.engine.Reply;
import dev.sluice.redis.engine.Servers;
import dev.sluice.redis.model.Bytes;
import dev.sluice.redis.model.Command;
import dev.sluice.redis.model.CommandFacts;
import dev.sluice.redis.model.KeyState;
import dev.sluice.redis.model.RedisConnection;
import dev.sluice.redis.model.RedisOperation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends a caller's command. A change of keys runs only if they are as its preview showed them. */
final class SendAction implements Action<ObjectNode> {
  private static final int SHOWN_KEYS = 20;

  /** Past this offset, a short command makes a string too large to read back. */
  private static final long MAX_OFFSET = 8 << 20;

  private static final Map<String, String> TYPE_OF_CATEGORY =
      Map.of(
          "@string",
          "string",
          "@bitmap",
          "string",
          "@hyperloglog",
          "string",
          "@hash",
          "hash",
          "@list",
          "list",
          "@set",
          "set",
          "@sortedset",
          "zset",
          "@geo",
          "zset",
          "@stream",
          "stream");

  /** {@code kept} is null if the change has no undo. */
  private record Done(Reply reply, @Nullable KeptKeys kept) {}

  private final Saved<RedisConnection> connection;
  private final CommandFacts facts;
  private final Servers servers;
  private final Call call;
  private final Lazy<PresentKeys> previewed = new Lazy<>(this::look);

  SendAction(RedisOperation.Send send, Servers servers, Call call) {
    this.connection = send.connection();
    this.facts = send.facts();
    this.servers = servers;
    this.call = call;
  }

  @Override
  public Classification classify() {
    if (!isRead() && call.tool().declaration().atMost() != Effect.READ) {
      Writes.requireAllowed(connection);
    }
    return CommandClassifier.classify(facts);
  }

  @Override
  public Preview preview() {
    Optional<Classification> never = CommandClassifier.neverSent(facts);
    if (never.isPresent()) {
      throw SluiceException.denied(
              "Sluice does not send this command: " + never.get().reason() + ".")
          .hint(never.get().hint());
    }
    PresentKeys keys = previewed.get();
    Optional<String> noUndo = whyNoUndo(keys);
    ObjectNode shown = Values.result(call, values -> describe(keys, values));
    if (!onlyReads()) {
      shown.put("undoable", noUndo.isEmpty());
      noUndo.ifPresent(why -> shown.put("noUndo", why));
    }
    return new Preview(
        shown,
        keys.findings(),
        noUndo
            .filter(_ -> !onlyReads())
            .map(why -> Classification.risky("it has no undo, since " + why))
            .orElse(Classification.READ),
        () -> {
          ObjectNode whole = (ObjectNode) call.masker().secretsOnly().mask(shown);
          List<String> words = facts.command().words().stream().map(Bytes::toString).toList();
          return whole.deepCopy().set("command", Json.strings(words));
        });
  }

  @Override
  public ObjectNode run() {
    if (onlyReads()) {
      return servers.onKeys(facts.keys(), link -> result(link.send(Values.withNames(facts)), link));
    }
    JsonNode agreed = previewed.get().findings();
    return servers.onKeys(
        facts.keys(),
        link -> {
          Done done = change(link, agreed);
          ObjectNode result = result(done.reply(), link);
          return done.kept() == null
              ? result.put("undoable", false)
              : result.put("undo", done.kept().keep(connection, call));
        });
  }

  private boolean isRead() {
    return CommandClassifier.classify(facts).effect() == Effect.READ;
  }

  /** Also true of reads that are risky for their cost. */
  private boolean onlyReads() {
    return isRead() || (facts.has("readonly") && !facts.has("@scripting"));
  }

  private PresentKeys look() {
    if (facts.changedKeys().isEmpty()) {
      return PresentKeys.NONE;
    }
    return servers.onKeys(
        facts.keys(),
        link -> {
          PresentKeys keys = PresentKeys.watch(link, facts.keys());
          var _ = link.send("UNWATCH");
          return keys;
        });
  }

  private Done change(Link link, JsonNode agreed) {
    PresentKeys keys =
        facts.changedKeys().isEmpty() ? PresentKeys.NONE : PresentKeys.watch(link, facts.keys());
    if (!keys.findings().equals(agreed)) {
      throw KeyReader.changedMeanwhile();
    }
    // A transaction would keep a command from blocking, and a busy key that was too large to read
    // would always abort it.
    if (!keys.watched() || keys.states().isEmpty() || facts.blocks()) {
      try (link) {
        return new Done(Writes.sendOnce(link, facts.command()), null);
      }
    }
    if (whyNoUndo(keys).isPresent()) {
      return new Done(Writes.transaction(link, List.of(facts.command())).getFirst(), null);
    }
    KeyReader after = readerAfter(link, keys);
    List<Reply> replies =
        Writes.transaction(
            link, Stream.concat(Stream.of(facts.command()), after.commands().stream()).toList());
    List<KeyState> before =
        facts.changedKeys().stream()
            .map(key -> keys.states().get(facts.keys().indexOf(key)))
            .toList();
    return new Done(
        replies.getFirst(),
        after
            .states(replies.subList(1, replies.size()))
            .map(states -> KeptKeys.between(before, states))
            .orElse(null));
  }

  /** A changed key gets its command's type or another key's, and fields only from those two. */
  private KeyReader readerAfter(Link link, PresentKeys keys) {
    List<String> types =
        Stream.concat(
                facts.flags().stream().map(TYPE_OF_CATEGORY::get).filter(Objects::nonNull),
                keys.summaries().stream().filter(KeySummary::exists).map(KeySummary::type))
            .distinct()
            .toList();
    Stream<Bytes> expiring =
        keys.states().stream()
            .flatMap(key -> key.fieldExpiries().stream())
            .map(KeyState.FieldExpiry::field);
    List<Bytes> fields =
        types.contains("hash") && KeyReader.expiresFields(link)
            ? Stream.concat(expiring, facts.command().words().stream()).distinct().toList()
            : List.of();
    return new KeyReader(facts.changedKeys(), types, fields);
  }

  private Optional<String> whyNoUndo(PresentKeys keys) {
    if (facts.changedKeys().isEmpty() || !facts.has("write") || facts.reachesOtherDatabase()) {
      return Optional.of("its effect is not confined to keys that it names");
    }
    if (facts.blocks()) {
      return Optional.of("its keys may change while it waits");
    }
    if (keys.unread() != null) {
      return Optional.of(keys.unread());
    }
    if (!keys.watched()) {
      return Optional.of("this login may not use transactions");
    }
    return writesFarOut() ? Optional.of("it can make a very large string") : Optional.empty();
  }

  private boolean writesFarOut() {
    Command command = facts.command();
    return switch (facts.name()) {
      case "setrange", "setbit" -> command.number(2).orElse(0L) > MAX_OFFSET;
      case "bitfield" ->
          IntStream.range(2, command.words().size())
              .filter(i -> command.keyword(i).equals("set") || command.keyword(i).equals("incrby"))
              .anyMatch(i -> command.keyword(i + 2).matches("#\\d{7,}|\\d{8,}"));
      default -> false;
    };
  }

  private ObjectNode describe(PresentKeys keys, Values values) {
    List<Bytes> words = facts.command().words();
    ObjectNode shown = Json.object();
    shown.set(
        "command", Json.strings(CommandSecrets.masked(words.stream().map(values::text).toList())));
    Set<Bytes> named = Set.copyOf(words);
    List<ObjectNode> present =
        (keys.states().isEmpty()
                ? keys.summaries().stream().map(values::summary)
                : keys.states().stream().map(key -> values.state(key, named)))
            .limit(SHOWN_KEYS)
            .toList();
    if (!present.isEmpty()) {
      shown.putArray("keys").addAll(present);
    }
    return keys.summaries().size() > SHOWN_KEYS
        ? shown.put("moreKeys", keys.summaries().size() - SHOWN_KEYS)
        : shown;
  }

  /** In a cluster a command with no key concerns one node, which the result then names. */
  private ObjectNode result(Reply reply, Link link) {
    ObjectNode result =
        Values.result(
            call, values -> Json.object().set("value", values.answer(facts, reply.orThrow())));
    return link.isInCluster() && facts.keys().isEmpty()
        ? result.put("node", link.server().toString())
        : result;
  }
}
