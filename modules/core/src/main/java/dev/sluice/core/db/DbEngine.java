package dev.sluice.core.db;

import dev.sluice.core.Labelled;

/** The kinds of database that Sluice knows. */
public enum DbEngine implements Labelled {
  POSTGRES,
  SQLITE
}
