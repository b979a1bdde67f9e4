package dev.sluice.gateway;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.Policy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.BuiltIn;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Principals;
import dev.sluice.core.people.Person;
import dev.sluice.core.people.RoleGrant;
import dev.sluice.core.people.TeamRole;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.plan.TableLimit;
import dev.sluice.core.saved.ActiveWorkspace;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.Kind;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.TargetConnection;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.text.Names;
import dev.sluice.core.token.CapabilityToken;
import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.store.Snapshot;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One workspace in one snapshot, as one caller sees it. */
final class WorkspaceScope implements Scope {
  private final Snapshot snapshot;
  private final GatewayParts parts;
  private final Caller caller;
  private final Workspace workspace;
  private final @Nullable String onlyConnection;
  private boolean usedOperatorAuthority;

  private WorkspaceScope(
      Snapshot snapshot, GatewayParts parts, Caller caller, @Nullable String name) {
    this.snapshot = snapshot;
    this.parts = parts;
    this.caller = caller;
    workspace = name == null ? byId(snapshot, caller.workspaces().getFirst()) : reachable(name);
    // This also stops the flows and feeds of a token that is no longer live.
    onlyConnection =
        caller.role() != Caller.Role.TOKEN
            ? null
            : CapabilityToken.usedBy(
                    caller,
                    () -> snapshot.list(workspace.id(), CapabilityToken.class),
                    parts.clock())
                .map(CapabilityToken::connection)
                .orElse(null);
    // And this stops those of a person whose grant has been removed.
    if (caller.isSignedIn()) {
      requireRole(Principals.isApprover(caller.principal()) ? TeamRole.APPROVER : TeamRole.MEMBER);
    }
  }

  /** Refuses a caller whose person does not hold this role here, or a higher one. */
  void requireRole(TeamRole least) {
    Person person = requireNonNull(caller.person());
    if (RoleGrant.roleOf(person, snapshot.list(workspace.id(), RoleGrant.class))
        .filter(role -> role.includes(least))
        .isEmpty()) {
      throw new SluiceException(
          ErrorCode.CAP_DENIED,
          person.name()
              + " does not have the role "
              + least.label()
              + " in workspace '"
              + workspace.name()
              + "'.");
    }
  }

  /** The named workspace, or the caller's default one. */
  static WorkspaceScope of(GatewayParts parts, Caller caller, @Nullable String name) {
    return new WorkspaceScope(parts.store().snapshot(), parts, caller, name);
  }

  static Workspace namedOrActive(Snapshot snapshot, @Nullable String name) {
    if (name == null) {
      return byId(
          snapshot,
          snapshot
              .find("", ActiveWorkspace.class, ActiveWorkspace.NAME)
              .orElseThrow()
              .value()
              .id());
    }
    return snapshot
        .find("", Workspace.class, name)
        .map(Saved::value)
        .orElseThrow(
            () ->
                SluiceException.unknown(
                    ErrorCode.NOT_FOUND, "workspace", name, names(snapshot.workspaces())));
  }

  private static Workspace byId(Snapshot snapshot, String id) {
    for (Workspace workspace : snapshot.workspaces()) {
      if (workspace.id().equals(id)) {
        return workspace;
      }
    }
    throw SluiceException.notFound("The workspace that this process started in has been deleted.");
  }

  /** An agent gets the same answer whether or not a workspace outside its reach exists. */
  private Workspace reachable(String name) {
    if (caller.isOperator()) {
      return namedOrActive(snapshot, name);
    }
    return snapshot
        .find("", Workspace.class, name)
        .map(Saved::value)
        .filter(caller::reaches)
        .orElseThrow(
            () ->
                SluiceException.denied(
                        "The workspace '"
                            + Names.abbreviate(name)
                            + "' is not among those that this caller is confined to.")
                    .hint("Valid: " + String.join(", ", names(workspaces())) + "."));
  }

  private static List<String> names(List<Workspace> workspaces) {
    return workspaces.stream().map(Workspace::name).toList();
  }

  /** Whether the plan did something that would be denied to an agent. */
  boolean usedOperatorAuthority() {
    return usedOperatorAuthority;
  }

  @Override
  public Caller caller() {
    return caller;
  }

  @Override
  public Workspace workspace() {
    return workspace;
  }

  @Override
  public List<Workspace> workspaces() {
    return snapshot.workspaces().stream().filter(caller::reaches).toList();
  }

  @Override
  public Scope in(String workspaceName) {
    var other = new WorkspaceScope(snapshot, parts, caller, workspaceName);
    // A reply gets pseudonyms by the workspace that the call was made in.
    if (other.showsPseudonyms() && !showsPseudonyms()) {
      throw SluiceException.denied(
              "Workspace '"
                  + workspaceName
                  + "' shows personal data as pseudonyms, and this one does not.")
          .hint("Make the call in '" + workspaceName + "', and name this workspace as the other.");
    }
    return other;
  }

  @Override
  public List<String> othersHolding(Class<?> type, String name) {
    return workspaces().stream()
        .filter(other -> other.effectivePolicy() != Policy.DISABLED && !other.equals(workspace))
        .map(Workspace::name)
        .filter(
            other ->
                new WorkspaceScope(snapshot, parts, caller, other).find(type, name).isPresent())
        .toList();
  }

  @Override
  public Clock clock() {
    return parts.clock();
  }

  @Override
  public ToolCatalog tools() {
    return parts.tools();
  }

  @Override
  public <T> Optional<Saved<T>> find(Class<T> type, String name) {
    if (type.isInterface()) {
      return list(type).stream().filter(saved -> saved.name().equals(name)).findFirst();
    }
    if (isBeyondToken(type, name)) {
      return Optional.empty();
    }
    Optional<BuiltIn<?>> builtIn = tools().builtIn(type, name);
    builtIn.ifPresent(item -> item.prepare(parts.home(), workspace.id()));
    return builtIn.isPresent()
        ? Optional.of(asSaved(builtIn.get(), type))
        : snapshot.find(workspace.id(), type, name).filter(this::isVisible);
  }

  @Override
  public <T> List<Saved<T>> list(Class<T> type) {
    if (type.isInterface()) {
      return tools().kinds().stream()
          .filter(type::isAssignableFrom)
          .flatMap(kind -> list(kind).stream())
          .map(saved -> saved.withValue(type.cast(saved.value())))
          .toList();
    }
    var items = new ArrayList<>(snapshot.list(workspace.id(), type));
    items.removeIf(saved -> !isVisible(saved));
    for (BuiltIn<?> item : tools().builtIns()) {
      if (item.type() == type && item.isListed(parts.home(), workspace.id())) {
        items.add(asSaved(item, type));
      }
    }
    items.removeIf(saved -> isBeyondToken(type, saved.name()));
    items.sort(comparing(Saved::name));
    return items;
  }

  @Override
  public List<TableLimit> limitsOn(String connection) {
    return caller.isOperator() ? List.of() : parts.binders().limitsOn(connection, this);
  }

  @Override
  public void refuseRestricted(TargetConnection target) {
    if (RestrictedTargets.holdsAny(snapshot, workspace, target, target.endpoints())) {
      throw SluiceException.denied("The operator holds this target under stricter rules.")
          .hint("Use the connection that the operator saved for it.");
    }
  }

  private boolean isVisible(Saved<?> item) {
    return Ownership.shows(this, item);
  }

  /** Callers share one set of names, also for the things that they do not share. */
  private void refuseOthersName(String name, Record value) {
    if (snapshot
        .find(workspace.id(), value.getClass(), name)
        .filter(item -> !isVisible(item))
        .isPresent()) {
      throw SluiceException.conflict(
              "Another caller's "
                  + Kind.of(value.getClass()).label()
                  + " has the name '"
                  + name
                  + "'.")
          .hint("Use another name.");
    }
  }

  @Override
  public Edit create(String name, Record value) {
    refuseOthersName(name, value);
    return Scope.super.create(name, value);
  }

  private <T> Saved<T> asSaved(BuiltIn<?> item, Class<T> type) {
    return new Saved<>(
        item.name(),
        1,
        true,
        false,
        Instant.EPOCH,
        Instant.EPOCH,
        type.cast(item.in(parts.home(), workspace.id())));
  }

  /** A token that names a connection sees no other, of any kind. */
  private boolean isBeyondToken(Class<?> type, String name) {
    return onlyConnection != null
        && TargetConnection.class.isAssignableFrom(type)
        && !onlyConnection.equals(name);
  }

  @Override
  public Edit put(String name, Record value) {
    refuseBuiltIn(name, value);
    refuseOthersName(name, value);
    return Scope.super.put(name, value);
  }

  @Override
  public <T extends Record> Edit replace(Saved<T> previous, String name, T value) {
    refuseBuiltIn(previous.name(), value);
    return Scope.super.replace(previous, name, value);
  }

  @Override
  public Edit remove(Saved<?> item) {
    refuseBuiltIn(item.name(), item.value());
    return Scope.super.remove(item);
  }

  private void refuseBuiltIn(String name, Object value) {
    tools()
        .builtIn(value.getClass(), name)
        .ifPresent(
            item -> {
              throw SluiceException.badParams(
                      "The "
                          + Kind.label(item.type())
                          + " '"
                          + name
                          + "' is part of the workspace, and cannot be changed.")
                  .hint(item.hint());
            });
  }

  @Override
  public void requireOperator(String what) {
    if (!caller.isOperator()) {
      throw SluiceException.denied("Only the operator can " + what + ".")
          .hint("Ask the operator to do this in the sluice shell.");
    }
    usedOperatorAuthority = true;
  }
}
