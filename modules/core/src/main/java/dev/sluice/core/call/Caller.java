package dev.sluice.core.call;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Ids;
import dev.sluice.core.Labelled;
import dev.sluice.core.people.Person;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.ToolSpec;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who makes a call, and how far they reach.
 *
 * @param name what the activity log calls them, such as {@code shell} or {@code mcp:codex}
 * @param session tells one MCP server or token from another; it reaches the workspaces it creates
 * @param workspaces workspace ids. The first is the default, and only the operator reaches others.
 * @param tools the only tools they may call, or null for all that their role allows
 * @param principal who owns what they make; see {@link Principals}
 * @param person who answers for the call; unknown for a token or run from release 0.1.0
 * @param program whether the replies go to an application, as on the entity wire, and not to a
 *     model
 */
public record Caller(
    Role role,
    String name,
    String session,
    List<String> workspaces,
    @Nullable Set<String> tools,
    String principal,
    @Nullable Person person,
    boolean program) {
  public enum Role implements Labelled {
    /** The operator, typing or in the console that their terminal opened. Only they override. */
    OPERATOR_AT_TERMINAL,
    OPERATOR,
    AGENT,
    /** The bearer of a capability token, who shares nothing with other callers. */
    TOKEN,
    /** The agent of a person who signed in on a server. */
    MEMBER,
    /** A person who signed in on a server, in the console. */
    IN_BROWSER
  }

  /** Older runs and feeds hold a caller with no principal. */
  public Caller {
    principal = requireNonNullElse(principal, usualPrincipal(role, session));
  }

  public Caller(
      Role role,
      String name,
      String session,
      List<String> workspaces,
      @Nullable Set<String> tools) {
    this(role, name, session, workspaces, tools, usualPrincipal(role, session), null, false);
  }

  public static Caller operator(String name, boolean atTerminal, String workspace) {
    return new Caller(
            atTerminal ? Role.OPERATOR_AT_TERMINAL : Role.OPERATOR,
            name,
            "operator",
            List.of(workspace),
            null)
        .onBehalfOf(Person.ofThisAccount());
  }

  public static Caller agent(String name, List<String> workspaces) {
    return new Caller(Role.AGENT, name, Ids.next(), workspaces, null)
        .onBehalfOf(Person.ofThisAccount());
  }

  public boolean isOperator() {
    return role == Role.OPERATOR || role == Role.OPERATOR_AT_TERMINAL;
  }

  /** Whether an identity provider vouches for the person, whose reach then depends on grants. */
  public boolean isSignedIn() {
    return person != null && person.subject() != null;
  }

  /** This caller in one workspace, with no more than an agent's reach. */
  public Caller asAgentIn(String workspaceId) {
    List<String> here = List.of(workspaceId);
    if (isOperator()) {
      return new Caller(
          Role.AGENT, name, Ids.next(), here, null, Principals.FOR_OPERATOR, person, false);
    }
    if (role == Role.IN_BROWSER) {
      String member = Principals.ofMember(requireNonNull(person));
      return new Caller(Role.MEMBER, name, session, here, tools, member, person, false);
    }
    return new Caller(role, name, session, here, tools, principal, person, program);
  }

  public boolean reaches(Workspace workspace) {
    return isOperator()
        || workspaces.contains(workspace.id())
        || session.equals(workspace.createdBy());
  }

  public boolean mayCall(ToolSpec tool) {
    return (isOperator()
            || tool.audience() != Audience.OPERATOR
            || (role == Role.IN_BROWSER && tool.declaration().inConsole().length > 0))
        && (tools == null || tools.contains(tool.name()));
  }

  public Caller named(String newName) {
    return new Caller(role, newName, session, workspaces, tools, principal, person, program);
  }

  public Caller onBehalfOf(@Nullable Person other) {
    return new Caller(role, name, session, workspaces, tools, principal, other, program);
  }

  public Caller asProgram() {
    return new Caller(role, name, session, workspaces, tools, principal, person, true);
  }

  /** People and programs see real values, and so do the operator's flows and captures. */
  public boolean seesPseudonymsIn(Workspace workspace) {
    return workspace.usesPseudonyms()
        && !isOperator()
        && !principal.equals(Principals.FOR_OPERATOR)
        && role != Role.IN_BROWSER
        && !program;
  }

  private static String usualPrincipal(Role role, String session) {
    return switch (role) {
      case OPERATOR_AT_TERMINAL, OPERATOR -> Principals.OPERATOR;
      case AGENT -> Principals.AGENTS;
      case TOKEN, MEMBER, IN_BROWSER -> session;
    };
  }
}
