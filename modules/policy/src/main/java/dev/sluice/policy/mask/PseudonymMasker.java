package dev.sluice.policy.mask;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Lazy;
import dev.sluice.core.area.Masker;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.core.text.Span;
import dev.sluice.policy.mask.NumberNames.Meaning;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Masks secrets, and then replaces personal values by their pseudonyms. */
public final class PseudonymMasker implements Masker {
  /** Where pseudonyms come from. */
  public interface Source {
    String pseudonymOf(PersonalValue value);

    /** The pseudonym of a text that was lately recognised as one value, which spares a search. */
    default @Nullable String recall(String text) {
      return null;
    }
  }

  private final Masker secrets;
  private final Source pseudonyms;
  private final PassedValues passed;
  private final TreeMasker tree = new TreeMasker(this::field);

  /** {@code passed} holds the real values that the call has put in, with their pseudonyms. */
  public PseudonymMasker(Masker secrets, Source pseudonyms, Map<String, Pseudonym> passed) {
    this(secrets, pseudonyms, new PassedValues(passed));
  }

  private PseudonymMasker(Masker secrets, Source pseudonyms, PassedValues passed) {
    this.secrets = secrets;
    this.pseudonyms = pseudonyms;
    this.passed = passed;
  }

  @Override
  public String mask(String text) {
    return replace(secrets.mask(text));
  }

  @Override
  public JsonNode mask(JsonNode value) {
    return tree.mask(secrets.mask(value));
  }

  @Override
  public String maskPart(String text, Span part) {
    var shown = new TreeMap<Span, Supplier<String>>(comparingInt(Span::start));
    for (PersonalValue value : PersonalValue.in(text)) {
      shown.put(value.span(), () -> pseudonyms.pseudonymOf(value));
    }
    for (Span secret : secrets.spans(text)) {
      Span earlier = shown.lowerKey(secret);
      if (earlier != null && earlier.overlaps(secret)) {
        shown.remove(earlier);
        secret = new Span(earlier.start(), Math.max(earlier.end(), secret.end()));
      }
      shown.subMap(secret, new Span(secret.end(), secret.end())).clear();
      shown.put(secret, () -> Secret.MASK);
    }
    return part.replaceIn(
        text, List.copyOf(shown.keySet()), span -> requireNonNull(shown.get(span)).get());
  }

  @Override
  public ObjectNode maskResult(ObjectNode result) {
    return (ObjectNode) tree.mask(secrets.maskResult(result));
  }

  @Override
  public UnaryOperator<ArrayNode> forRows(List<String> columns) {
    UnaryOperator<ArrayNode> first = secrets.forRows(columns);
    UnaryOperator<ArrayNode> second = tree.forRows(columns);
    return row -> second.apply(first.apply(row));
  }

  @Override
  public boolean judgesWholeColumns(List<String> columns) {
    return true;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // What is clean comes back itself.
  public Cells forCells(String column) {
    Cells first = secrets.forCells(column);
    UnaryOperator<JsonNode> second = tree.forColumn(column);
    return cell -> {
      JsonNode masked = first.mask(cell);
      JsonNode value = masked == null ? cell.value() : masked;
      JsonNode shown = second.apply(value);
      return shown == value ? masked : shown;
    };
  }

  private TreeMasker.Field field(String name) {
    return new TreeMasker.Field(recognised(name), cells -> new Values(name, cells));
  }

  /** Masks the values under one name. */
  private final class Values implements TreeMasker.ScalarMasker {
    private final Lazy<Boolean> namesPeople;
    private final Lazy<Boolean> namesThings;
    private final Lazy<Meaning> meaning;
    private final Lazy<NumberColumn> numbers;

    /** Only then is it worth asking whether the next value has been seen before. */
    private boolean lastWasPersonal;

    Values(String name, Supplier<List<JsonNode>> cells) {
      namesPeople = new Lazy<>(() -> NumberNames.isNationalId(name));
      namesThings = new Lazy<>(() -> NumberNames.isCodeOfThing(name));
      meaning = new Lazy<>(() -> NumberNames.meaningOf(name));
      numbers = new Lazy<>(() -> new NumberColumn(cells.get()));
    }

    @Override
    public @Nullable JsonNode mask(JsonNode value) {
      if (value instanceof Pseudonym.Cell || !(value.isTextual() || mayBeCard(value))) {
        return null;
      }
      String text = value.asText();
      String shown =
          isIdOrHash(PlainValues.unquoted(text))
              ? passed.replaceIn(text)
              : recalledOrReplaced(text);
      lastWasPersonal = !shown.equals(text);
      return lastWasPersonal ? TextNode.valueOf(shown) : null;
    }

    /** Only under a card's name can a JSON number be one, and no int is long enough. */
    private boolean mayBeCard(JsonNode number) {
      return !number.isInt() && meaning.get() == Meaning.CARD;
    }

    private String recalledOrReplaced(String text) {
      String recalled = lastWasPersonal ? pseudonyms.recall(text) : null;
      return recalled != null ? recalled : replace(text);
    }

    /** A hash in hexadecimal may pass for a card or an IBAN, and a part number for a Spanish id. */
    private boolean isIdOrHash(String text) {
      if (NumberForms.looksLikeSpanishId(text)
          && !namesPeople.get()
          && (namesThings.get() || numbers.get().holdsIdsLike(text))) {
        return true;
      }
      if (text.length() < NumberForms.SHORTEST || !Words.isDigits(text, 16)) {
        return false;
      }
      boolean longNumber = text.length() >= NumberForms.SHORTEST_CARD && Words.isDigits(text, 10);
      return switch (meaning.get()) {
        case HASH -> true;
        case CARD -> false;
        case ID -> longNumber;
        case NONE -> longNumber && numbers.get().holdsIdsLike(text);
      };
    }
  }

  private String replace(String text) {
    return recognised(passed.replaceIn(text));
  }

  private String recognised(String text) {
    List<PersonalValue> values = PersonalValue.in(text);
    if (values.isEmpty()) {
      return text;
    }
    if (values.getFirst().span().end() - values.getFirst().span().start() == text.length()) {
      return pseudonyms.pseudonymOf(values.getFirst());
    }
    var shown = new StringBuilder();
    int from = 0;
    for (PersonalValue value : values) {
      shown.append(text, from, value.span().start()).append(pseudonyms.pseudonymOf(value));
      from = value.span().end();
    }
    return shown.append(text, from, text.length()).toString();
  }

  @Override
  public Masker secretsOnly() {
    return secrets;
  }

  @Override
  public List<Span> spans(String text) {
    return secrets.spans(text);
  }

  @Override
  public List<Span> knownSpans(String text) {
    return secrets.knownSpans(text);
  }

  @Override
  public boolean holdsKnown(JsonNode value) {
    return secrets.holdsKnown(value);
  }

  @Override
  public Masker with(Collection<String> more) {
    return new PseudonymMasker(secrets.with(more), pseudonyms, passed);
  }

  @Override
  public Masker withInputs(Collection<String> more) {
    return new PseudonymMasker(secrets.withInputs(more), pseudonyms, passed);
  }
}
