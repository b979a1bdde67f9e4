package dev.sluice.policy.sql;

import dev.sluice.core.db.DbEngine;
import java.util.EnumSet;
import java.util.Set;

/** The quoting and comment rules that tell one dialect from another. */
enum Syntax {
  NESTED_COMMENTS,
  DOLLAR_QUOTES,
  ESCAPE_STRINGS,
  BACKTICK_NAMES,
  BRACKET_NAMES,
  /** A carriage return also ends a line comment. */
  RETURN_ENDS_COMMENT;

  static Set<Syntax> of(DbEngine engine) {
    return switch (engine) {
      case POSTGRES ->
          EnumSet.of(NESTED_COMMENTS, DOLLAR_QUOTES, ESCAPE_STRINGS, RETURN_ENDS_COMMENT);
      default -> EnumSet.of(BACKTICK_NAMES, BRACKET_NAMES);
    };
  }
}
