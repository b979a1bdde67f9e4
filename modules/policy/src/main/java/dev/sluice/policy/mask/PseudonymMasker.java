package dev.sluice.policy.mask;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.area.Masker;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.core.text.Span;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Masks secrets, and then replaces personal values by their pseudonyms. */
public final class PseudonymMasker implements Masker {
  private static final int LONGEST_RECALLED = 64;

  /**
   * One long number in forty passes for a card, so bare digits under such a name are left alone.
   */
  private static final List<String> ID_ENDINGS =
      List.of(
          "id",
          "ids",
          "sku",
          "ean",
          "gtin",
          "imei",
          "barcode",
          "orderno",
          "ordernumber",
          "invoiceno",
          "invoicenumber",
          "trackingno",
          "trackingnumber",
          "serialno",
          "serialnumber");

  /** A hash in hexadecimal may pass for a card or an IBAN. */
  private static final List<String> HASH_ENDINGS = List.of("sha", "hash", "digest", "checksum");

  /** Only under such a name can a JSON number be a card. */
  private static final List<String> CARD_ENDINGS =
      List.of("pan", "card", "cardno", "cardnum", "cardnumber", "cc", "ccnum", "ccnumber");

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
    String plain = name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    int idRadix = endsWithAny(plain, HASH_ENDINGS) ? 16 : endsWithAny(plain, ID_ENDINGS) ? 10 : 0;
    boolean card = !plain.endsWith("span") && endsWithAny(plain, CARD_ENDINGS);
    return new TreeMasker.Field(
        recognised(name),
        value -> {
          if (!value.isTextual() && !card) {
            return null;
          }
          String text = value.asText();
          String shown =
              idRadix > 0 && isDigits(text, idRadix) ? passed.replaceIn(text) : replace(text);
          return shown.equals(text) ? null : TextNode.valueOf(shown);
        });
  }

  private String replace(String text) {
    return recognised(passed.replaceIn(text));
  }

  private String recognised(String text) {
    String recalled = text.length() <= LONGEST_RECALLED ? pseudonyms.recall(text) : null;
    if (recalled != null) {
      return recalled;
    }
    List<PersonalValue> values = PersonalValue.in(text);
    if (values.isEmpty()) {
      return text;
    }
    var shown = new StringBuilder();
    int from = 0;
    for (PersonalValue value : values) {
      shown.append(text, from, value.span().start()).append(pseudonyms.pseudonymOf(value));
      from = value.span().end();
    }
    return shown.append(text, from, text.length()).toString();
  }

  private static boolean endsWithAny(String name, List<String> endings) {
    for (String ending : endings) {
      if (name.endsWith(ending)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isDigits(String text, int radix) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.digit(text.charAt(i), radix) < 0) {
        return false;
      }
    }
    return true;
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
