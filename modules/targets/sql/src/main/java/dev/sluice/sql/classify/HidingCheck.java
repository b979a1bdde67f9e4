package dev.sluice.sql.classify;

import static java.util.stream.Collectors.toSet;

import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Refuses a statement unless it can show nothing hidden, and marked columns only as whole columns
 * of its result. One that names no protected table passes on its kind alone; any other is followed
 * by {@link QueryWalk}.
 */
public record HidingCheck(HiddenNames hidden, SqlStatement statement) {
  private static final Set<String> REPORTS = Token.words("show describe desc pragma");
  private static final Set<String> IN_QUERIES =
      Token.words("select insert replace update delete for");
  private static final Set<String> DEFINITIONS = Token.words("create alter drop comment rename");
  private static final Set<String> UPKEEP =
      Token.words("truncate analyze vacuum reindex refresh optimize lock");
  private static final Set<String> BEFORE_OBJECT =
      Token.words("or replace unique temp temporary unlogged materialized on");

  /** Objects that hold no code, and read no table that their definition does not name. */
  private static final Set<String> PLAIN_OBJECTS =
      Token.words("table index view sequence type column");

  public ColumnUse check() {
    if (hidden.isEmpty()) {
      return ColumnUse.NONE;
    }
    checkSystemNames();
    if (SqlClassifier.concernsRows(statement)) {
      return walkQuery(0);
    }
    if (hidden.isLimited() && !(statement.has(0, "create") && isPlainDefinition())) {
      throw mayReachIt();
    }
    if (statement.at(0).isIn(REPORTS) && !holdsQuery()) {
      return report();
    }
    if (isPlainDefinition() && namesProtected()) {
      QueryWalk walk = walk();
      return walk.run(scope -> new ChangeWalk(walk, scope).definition());
    }
    if (statement.at(0).isIn(UPKEEP) && onlyNamesTables()) {
      return ColumnUse.NONE;
    }
    boolean plansQuery =
        statement.has(0, "explain")
            && statement.find(IN_QUERIES, 0) < statement.size()
            && !statement.has(statement.size() - 2, "connection");
    boolean reachesOnlyWhatItNames =
        isPlainDefinition()
            || statement.at(0).isIn(UPKEEP)
            || plansQuery
            || setsTimeout()
            || grantsOnNamedObjects()
            || statement.has(0, "revoke")
            || NewRoutine.in(statement).filter(routine -> !routine.namesAny(hidden)).isPresent();
    if (!reachesOnlyWhatItNames || namesProtected()) {
      throw mayReachIt();
    }
    return ColumnUse.NONE;
  }

  /** Follows a query or a change even if it names nothing protected. */
  public ColumnUse follow() {
    return follow(0);
  }

  /** Whether it leaves every name with the meaning that the catalog gives it now. */
  public boolean keepsNames() {
    return IntStream.range(0, statement.size())
        .noneMatch(
            i ->
                SqlClassifier.concernsRows(statement)
                    ? statement.has(i, "into")
                        && !statement.has(i - 1, "insert")
                        && !ChangeWalk.startsChange(statement, 0)
                    : statement.at(i).isIn(DEFINITIONS) || statement.has(i, "into"));
  }

  public boolean namesProtected() {
    return IntStream.range(0, statement.size())
        .anyMatch(
            i ->
                hidden.touches(nameAt(i))
                    || !statement.rules().statementTexts(statement, i).isEmpty());
  }

  /** Checks a view's definition, which is a query or the statement that created it. */
  ColumnUse checkView() {
    checkSystemNames();
    return walkQuery(statement.has(0, "create") ? statement.find(Set.of("as"), 0) + 1 : 0);
  }

  /** Every name that it holds, folded. */
  static Set<String> namesIn(SqlStatement statement) {
    var check = new HidingCheck(HiddenNames.NONE, statement);
    return IntStream.range(0, statement.size()).mapToObj(check::nameAt).collect(toSet());
  }

  private ColumnUse walkQuery(int from) {
    return namesProtected() ? follow(from) : ColumnUse.NONE;
  }

  private ColumnUse follow(int from) {
    QueryWalk walk = walk();
    return walk.run(scope -> walk.query(from, statement.size(), scope));
  }

  private QueryWalk walk() {
    hidden.tables().load(namesIn(statement));
    return new QueryWalk(statement, hidden);
  }

  private void checkSystemNames() {
    for (int i = 0; i < statement.size(); i++) {
      if (statement.at(i).type() == Token.Type.OPAQUE) {
        throw Refusals.unsafe("part of this SQL is not understood");
      }
      boolean named =
          statement.at(i).isName()
              || statement.at(i - 1).isIn(Set.of("from", "join", ",", "(", ".", "in"));
      SystemContent content =
          named ? statement.rules().systemContent(statement, i, nameAt(i)) : SystemContent.NONE;
      boolean allowed =
          switch (content) {
            case NONE -> true;
            case ACTIVITY -> !hidden.isLimited();
            case STRUCTURE -> !hidden.hidesNames();
            case VALUES -> false;
          };
      if (!allowed) {
        throw Refusals.unsafe(Refusals.quoted(nameAt(i)) + " may show some of it")
            .hint("Use db_schema or db_health.");
      }
      if (content == SystemContent.NONE
          && statement.has(i + 1, ".")
          && hidden.mayHaveMovedTo(nameAt(i))) {
        throw Refusals.unsafe(
                "one of its tables is gone, and may now be in " + Refusals.quoted(nameAt(i)))
            .hint("Ask the operator to remove the old table with db_hide or db_mark_personal.");
      }
      if (hidden.isLimited() && hidden.hides(nameAt(i))) {
        throw Refusals.hidden(Refusals.quoted(nameAt(i)) + " is hidden");
      }
    }
  }

  /** SHOW and its like tell of the server and the schema, and give no table's rows. */
  private ColumnUse report() {
    var texts =
        IntStream.range(0, statement.size())
            .boxed()
            .flatMap(i -> statement.rules().statementTexts(statement, i).stream())
            .toList();
    if (namesIn(statement).stream().anyMatch(hidden::hidesAnyOf)
        || (statement.has(0, "pragma") && hidden.hidesNames())) {
      throw mayReachIt();
    }
    List<Relation.Column> marked =
        texts.stream().map(name -> new Relation.Column(name, Relation.Kind.MARKED, true)).toList();
    return new ColumnUse(new Relation(marked, false), Map.of(), false, false);
  }

  /** Upkeep shows no values, so only what is hidden stands in its way. */
  private boolean onlyNamesTables() {
    return namesIn(statement).stream()
        .noneMatch(name -> IN_QUERIES.contains(name) || hidden.hidesAnyOf(name));
  }

  private boolean holdsQuery() {
    return IntStream.range(1, statement.size())
        .anyMatch(
            i ->
                statement.at(i).isIn(IN_QUERIES)
                    || (statement.has(i, "table") && (i > 2 || !statement.has(0, "show"))));
  }

  private boolean isPlainDefinition() {
    int object = 1;
    while (statement.at(object).isIn(BEFORE_OBJECT)) {
      object++;
    }
    // A type's options name functions without calling them.
    boolean holdsCode =
        statement.has(object, "type")
            && statement.tokens().stream().anyMatch(token -> token.is("="));
    return statement.at(0).isIn(DEFINITIONS)
        && !holdsCode
        && (statement.at(object).isIn(PLAIN_OBJECTS)
            || (statement.has(0, "create") && statement.has(1, "schema") && statement.size() <= 6));
  }

  /** A role, a whole database or all of a schema's tables would include the protected ones. */
  private boolean grantsOnNamedObjects() {
    int on = statement.find(Set.of("on"), 0);
    return statement.has(0, "grant")
        && on < statement.size()
        && !statement.at(on + 1).isIn(Set.of("all", "parameter", "foreign", "language"))
        && statement.find(Set.of("proxy"), 0) == statement.size()
        && statement.tokens().stream().noneMatch(token -> token.is("*"))
        && !(statement.has(on + 1, "schema") && statement.find(Set.of("select", "all"), 0) < on);
  }

  private boolean setsTimeout() {
    int name = statement.at(1).isIn(Set.of("local", "session")) ? 2 : 1;
    return statement.has(0, "set")
        && statement.nameAt(name).endsWith("_timeout")
        && statement.size() <= name + 3;
  }

  private String nameAt(int index) {
    Token token = statement.at(index);
    if (token.type() == Token.Type.STRING && statement.follows(Syntax.STRINGS_AS_NAMES)) {
      return Token.fold(token.text().substring(1, token.text().length() - 1).replace("''", "'"));
    }
    return token.isName() ? token.folded() : "";
  }

  private SluiceException mayReachIt() {
    return Refusals.unsafe(
            "this "
                + Names.abbreviate(statement.verb().toUpperCase(Locale.ROOT))
                + " statement could reach it")
        .hint("Use db_schema or db_explain, or ask the operator to run it.");
  }
}
