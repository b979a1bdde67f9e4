package dev.sluice.transport.oidc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.people.Person;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a provider says of a person.
 *
 * @param groups null if it says nothing of them
 */
record Claims(
    String subject, @Nullable String email, boolean unverified, @Nullable List<String> groups) {
  static Claims of(String json, OidcSettings settings) {
    JsonNode claims = Json.parse(json, "The provider's answer");
    if (claims.path("sub").asText().isEmpty()) {
      throw new SluiceException(ErrorCode.AUTH_DENIED, "The token names no subject.");
    }
    JsonNode groups = claims.path(settings.groupsClaim());
    return new Claims(
        claims.path("sub").asText(),
        claims.path("email").textValue(),
        !claims.path("email_verified").asBoolean(true),
        groups.isArray()
            ? Json.texts(groups)
            : groups.isTextual() ? List.of(groups.asText()) : null);
  }

  static Claims of(Person person) {
    return new Claims(requireNonNull(person.subject()), person.name(), false, person.groups());
  }

  boolean isComplete() {
    return email != null && groups != null;
  }

  /** What is missing here is taken from {@code other}, if that speaks of the same subject. */
  Claims completedBy(Claims other) {
    return !subject.equals(other.subject)
        ? this
        : new Claims(
            subject,
            email != null ? email : other.email,
            unverified || other.unverified,
            groups != null ? groups : other.groups);
  }

  Person person() {
    if (unverified) {
      throw new SluiceException(
          ErrorCode.CAP_DENIED, "The identity provider has not verified this person's address.");
    }
    String address = email == null ? null : Person.address(email).orElse(null);
    if (address == null) {
      throw new SluiceException(
              ErrorCode.CAP_DENIED, "The identity provider gave no address for this person.")
          .hint(
              "Have it put the email claim in its tokens. For an agent, signing in to the console once is enough.");
    }
    return new Person(address, subject, requireNonNullElse(groups, List.of()));
  }
}
