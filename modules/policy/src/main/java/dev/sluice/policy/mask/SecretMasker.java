package dev.sluice.policy.mask;

import static java.util.Comparator.comparingInt;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Lazy;
import dev.sluice.core.area.Masker;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.CredentialKeys;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.core.text.Span;
import dev.sluice.core.text.Utf8;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds what to mask by the secrets that it is given, and by the patterns of credentials. */
public final class SecretMasker implements Masker {
  public static final Masker PATTERNS_ONLY = new SecretMasker(Set.of());

  private static final TextNode MASKED = TextNode.valueOf(Secret.MASK);

  private final KnownSecrets known;

  /**
   * The few secrets of one call, kept apart so that adding them does not index the stored ones
   * again.
   */
  private final Set<String> extras;

  private final KnownSecrets knownExtras;
  private final OrdinaryWords words;
  private volatile @Nullable SecretMasker lastExtended;

  private final TreeMasker tree = new TreeMasker(this::field);
  private final Lazy<Clues> clues = new Lazy<>(this::gatherClues);

  public SecretMasker(Set<String> secrets) {
    this(new KnownSecrets(secrets), Set.of(), OrdinaryWords.NONE);
  }

  /** Each of {@code byDigest} adds to a list the places of a secret whose text is not at hand. */
  public SecretMasker(Set<String> secrets, List<BiConsumer<String, List<Span>>> byDigest) {
    this(new KnownSecrets(secrets, byDigest), Set.of(), OrdinaryWords.NONE);
  }

  private SecretMasker(KnownSecrets known, Set<String> extras, OrdinaryWords words) {
    this.known = known;
    this.words = words;
    this.extras = extras;
    knownExtras = new KnownSecrets(extras);
  }

  @Override
  public Masker with(Collection<String> secrets) {
    return secrets.isEmpty() ? this : extended(secrets, words);
  }

  @Override
  public Masker withInputs(Collection<String> secrets) {
    return secrets.isEmpty() ? this : extended(secrets, words.and(secrets));
  }

  @Override
  public boolean holdsKnown(JsonNode value) {
    return value.isTextual()
        ? !knownSpans(value.textValue()).isEmpty()
        : value.valueStream().anyMatch(this::holdsKnown);
  }

  private Masker extended(Collection<String> secrets, OrdinaryWords allWords) {
    var all = new HashSet<>(extras);
    all.addAll(secrets);
    SecretMasker extended = lastExtended;
    if (extended == null || !extended.extras.equals(all) || !extended.words.equals(allWords)) {
      extended = new SecretMasker(known, all, allWords);
      lastExtended = extended;
    }
    return extended;
  }

  @Override
  public List<Span> knownSpans(String text) {
    return PlainText.search(
        text, (form, found) -> findKnown(form, form.toCharArray(), words, found));
  }

  private void findKnown(String text, char[] chars, OrdinaryWords asWords, List<Span> found) {
    known.find(text, chars, found);
    knownExtras.find(text, chars, found);
    asWords.find(text, found);
  }

  @Override
  public List<Span> spans(String text) {
    return spans(text, words);
  }

  private List<Span> spans(String text, OrdinaryWords asWords) {
    List<Span> found =
        PlainText.search(
            text,
            (form, spans) -> {
              char[] chars = form.toCharArray();
              findKnown(form, chars, asWords, spans);
              CredentialAssignments.find(form, spans);
              TokenForms.find(form, chars, spans);
              PrintedTable.find(form, spans);
            });
    if (found.size() < 2) {
      return found;
    }
    found.sort(comparingInt(Span::start));
    var merged = new ArrayList<Span>();
    for (Span span : found) {
      if (!merged.isEmpty() && span.start() <= merged.getLast().end()) {
        Span last = merged.removeLast();
        merged.add(new Span(last.start(), Math.max(last.end(), span.end())));
      } else {
        merged.add(span);
      }
    }
    return merged;
  }

  @Override
  public String mask(String text) {
    return mask(text, spans(text));
  }

  private static String mask(String text, List<Span> spans) {
    return Span.replace(text, spans, _ -> Secret.MASK);
  }

  @Override
  public String maskPart(String text, Span part) {
    return part.replaceIn(text, spans(text), _ -> Secret.MASK);
  }

  @Override
  public Masker secretsOnly() {
    return this;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // What is clean comes back itself.
  public ObjectNode maskResult(ObjectNode result) {
    var masked = (ObjectNode) tree.mask(result);
    return masked == result ? result : masked.put("masked", true);
  }

  @Override
  public JsonNode mask(JsonNode value) {
    return tree.mask(value);
  }

  @Override
  public UnaryOperator<ArrayNode> forRows(List<String> columns) {
    return tree.forRows(columns);
  }

  @Override
  public boolean judgesWholeColumns(List<String> columns) {
    return columns.stream()
        .anyMatch(name -> CredentialKeys.matches(name) && !CredentialKeys.leavesNoDoubt(name));
  }

  @Override
  public Cells forCells(String column) {
    UnaryOperator<JsonNode> general = tree.forColumn(column);
    if (CredentialKeys.matches(column)) {
      return cell -> general.apply(cell.value());
    }
    Clues all = clues.get();
    return cell -> {
      Utf8 text = cell.text();
      return text == null || all.areIn(text) || known.hasDigestIn(text)
          ? general.apply(cell.value())
          : null;
    };
  }

  /** Every finder that {@link #spans} asks must be here too. */
  private Clues gatherClues() {
    var all = new Clues();
    // A mask or a pseudonym that is already in the text starts so.
    all.add("[");
    words.words().forEach(all::add);
    known.addTo(all);
    knownExtras.addTo(all);
    CredentialAssignments.addTo(all);
    TokenForms.addTo(all);
    PrintedTable.addTo(all);
    PlainText.addTo(all);
    return all;
  }

  private TreeMasker.Field field(String name) {
    // A secret that is a word such as "name" must not rename a result's fields.
    String shown = mask(name, spans(name, OrdinaryWords.NONE));
    TreeMasker.ScalarMasker unnamed =
        value ->
            value.isTextual() && isOrdinarySecret(name, value.textValue())
                ? MASKED
                : byContent(value);
    if (!CredentialKeys.matches(name)) {
      return new TreeMasker.Field(shown, _ -> unnamed);
    }
    return new TreeMasker.Field(
        shown,
        cells -> {
          Predicate<String> ordinary = DoubtfulColumn.ordinaryUnder(name, cells);
          return value -> {
            String text = value.asText();
            if (CredentialAssignments.isPlaceholder(text)) {
              return null;
            }
            return ordinary.test(text) ? unnamed.mask(value) : MASKED;
          };
        });
  }

  private @Nullable JsonNode byContent(JsonNode value) {
    if (value instanceof Pseudonym.Cell
        || (!value.isTextual() && !known.hasNumbers() && !knownExtras.hasNumbers())) {
      return null;
    }
    String text = value.asText();
    String masked = mask(text);
    return masked.equals(text) ? null : TextNode.valueOf(masked);
  }

  private boolean isOrdinarySecret(String field, String value) {
    return known.isOrdinaryIn(field, value) || knownExtras.isOrdinaryIn(field, value);
  }
}
