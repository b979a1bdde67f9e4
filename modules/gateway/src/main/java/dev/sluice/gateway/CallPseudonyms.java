package dev.sluice.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Masker;
import dev.sluice.core.area.Pseudonyms;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.policy.mask.PersonalValue;
import dev.sluice.policy.mask.PseudonymMasker;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** The pseudonyms that one call shows and takes back. */
final class CallPseudonyms implements Pseudonyms {
  /** A value that is both recognised and marked is in both books, under one pseudonym. */
  record Books(PseudonymBook recognised, PseudonymBook marked) {
    Optional<String> valueOf(Pseudonym pseudonym) {
      return pseudonym.kind() == Pseudonym.Kind.PERSONAL
          ? marked.valueOf(pseudonym)
          : recognised.valueOf(pseudonym).or(() -> marked.valueOf(pseudonym));
    }
  }

  private static final List<Duration> WAITS =
      List.of(Duration.ofMillis(50), Duration.ofMillis(350));

  private final Books books;
  private final boolean shown;
  private final Map<String, Pseudonym> passed = new ConcurrentHashMap<>();

  /** {@code shown} is whether the caller sees pseudonyms. Anyone may pass one back. */
  CallPseudonyms(Books books, boolean shown) {
    this.books = books;
    this.shown = shown;
  }

  @Override
  public String of(String value) {
    String known = books.marked().recall(value);
    return known != null ? known : books.marked().pseudonymOf(PersonalValue.whole(value));
  }

  @Override
  public boolean isMarked(Pseudonym pseudonym) {
    return pseudonym.kind() == Pseudonym.Kind.PERSONAL
        || books.marked().valueOf(pseudonym).isPresent();
  }

  @Override
  public Pseudonym.Kind kindOf(String value) {
    return PersonalValue.whole(value).kind();
  }

  @Override
  public String valueOf(Pseudonym pseudonym) {
    String value =
        books
            .valueOf(pseudonym)
            .or(() -> valueAfterWaiting(pseudonym))
            .orElseThrow(
                () ->
                    SluiceException.badParams(
                            "The pseudonym "
                                + pseudonym
                                + " is unknown in this workspace. Nothing ran.")
                        .hint(
                            "Copy it exactly from a result. An old one is known again once you have read its value anew."));
    passed.put(value, pseudonym);
    return value;
  }

  /** Another process may have just shown it, and still be storing its value. */
  private Optional<String> valueAfterWaiting(Pseudonym pseudonym) {
    return WAITS.stream()
        .flatMap(
            wait -> {
              LockSupport.parkNanos(wait.toNanos());
              return books.valueOf(pseudonym).stream();
            })
        .findFirst();
  }

  Masker over(Masker secrets) {
    return shown ? new PseudonymMasker(secrets, books.recognised(), passed) : secrets;
  }

  /** With the real values in place of their pseudonyms, for a person. */
  JsonNode reveal(JsonNode json) {
    var found = new HashMap<Pseudonym, String>();
    return JsonTexts.map(
        json,
        text ->
            Pseudonym.replaceIn(
                text,
                pseudonym ->
                    found.computeIfAbsent(
                        pseudonym, _ -> books.valueOf(pseudonym).orElseGet(pseudonym::toString))));
  }

  void save() {
    books.recognised().save();
    books.marked().save();
  }
}
