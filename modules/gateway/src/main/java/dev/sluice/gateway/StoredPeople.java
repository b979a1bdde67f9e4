package dev.sluice.gateway;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.Ids;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Principals;
import dev.sluice.core.people.People;
import dev.sluice.core.people.Person;
import dev.sluice.core.people.PublicUrl;
import dev.sluice.core.people.RoleGrant;
import dev.sluice.core.people.TeamRole;
import dev.sluice.core.people.Teammate;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.Entries;
import dev.sluice.core.saved.ItemGroup;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.Visibility;
import dev.sluice.core.saved.WaitingApprovals;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.token.CapabilityToken;
import dev.sluice.store.RateLimits;
import dev.sluice.store.Snapshot;
import dev.sluice.store.Storage;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads grants and sessions from the store as it is now, so a removal holds from the next request.
 */
record StoredPeople(Storage storage, Clock clock, RateLimits strangers) implements People {
  private static final int REQUESTS_A_MINUTE = 1_200;
  private static final Duration ADDRESS_KEPT_FOR = Duration.ofDays(90);
  private static final String WHOLE_HOME = "";

  @Stored(id = "browser_session", label = "session", visibility = Visibility.OPERATOR)
  record Session(Person person) {}

  @Stored(id = "last_sign_in", label = "sign-in", visibility = Visibility.OPERATOR)
  record LastSignIn(Person person, Instant at) {}

  @Override
  public Teammate admit(Person person) {
    StoredTokenAuthenticator.count(storage.rates(), Principals.ofMember(person), REQUESTS_A_MINUTE);
    Snapshot now = storage.store().snapshot();
    Function<Workspace, List<Saved<RoleGrant>>> grants =
        workspace -> now.list(workspace.id(), RoleGrant.class);
    Function<Workspace, Instant> since =
        workspace ->
            RoleGrant.heldBy(person, grants.apply(workspace))
                .map(Saved::createdAt)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    var roles = new LinkedHashMap<Workspace, TeamRole>();
    for (Workspace workspace : now.workspaces().stream().sorted(comparing(since)).toList()) {
      RoleGrant.roleOf(person, grants.apply(workspace))
          .ifPresent(role -> roles.put(workspace, role));
    }
    return new Teammate(person, roles);
  }

  @Override
  public void admitStranger(String clientAddress) {
    StoredTokenAuthenticator.count(strangers, clientAddress, REQUESTS_A_MINUTE);
  }

  @Override
  public String startSession(Person person) {
    String secret = HexFormat.of().formatHex(Ids.randomBytes(32));
    return entries(
        entries -> {
          entries.put(CapabilityToken.hashOf(secret), new Session(person), SESSION_LIFE);
          entries.put(
              requireNonNull(person.subject()),
              new LastSignIn(person, entries.now()),
              ADDRESS_KEPT_FOR);
          return secret;
        });
  }

  @Override
  public Optional<Person> session(String secret) {
    return entries(entries -> entries.find(Session.class, CapabilityToken.hashOf(secret)))
        .map(Session::person);
  }

  @Override
  public void endSession(String secret) {
    var _ = entries(entries -> entries.remove(Session.class, CapabilityToken.hashOf(secret)));
  }

  @Override
  public Optional<Person> lastSignedInAs(String subject) {
    return entries(entries -> entries.find(LastSignIn.class, subject))
        .map(
            last ->
                last.at().plus(SESSION_LIFE).isAfter(clock.instant())
                    ? last.person()
                    : new Person(last.person().name(), subject, List.of()));
  }

  @Override
  public void savePublicUrl(PublicUrl url) {
    Saved<PublicUrl> before =
        storage.store().snapshot().find(WHOLE_HOME, PublicUrl.class, PublicUrl.NAME).orElse(null);
    if (before == null || !before.value().equals(url)) {
      try {
        storage
            .store()
            .apply(
                List.of(
                    new Edit.Put(
                        ItemGroup.of(PublicUrl.class, WHOLE_HOME), PublicUrl.NAME, url, before)),
                true);
      } catch (SluiceException failure) {
        // A conflict means that another instance has just saved it.
        failure.rethrowUnless(ErrorCode.CONFLICT);
      }
    }
  }

  @Override
  public String approvalsVersion(Collection<Workspace> workspaces) {
    Snapshot now = storage.store().snapshot();
    // Nothing is saved when a request expires, so those that still wait are counted too.
    return workspaces.stream()
        .flatMap(
            workspace ->
                now.find(workspace.id(), WaitingApprovals.class, WaitingApprovals.NAME).stream())
        .map(
            saved ->
                saved.revision()
                    + "."
                    + saved.value().waiting().stream()
                        .filter(notice -> notice.expiresAt().isAfter(clock.instant()))
                        .count())
        .collect(joining("-", "v", ""));
  }

  private <T> T entries(Function<Entries, T> work) {
    return storage.store().entries(WHOLE_HOME, work);
  }
}
