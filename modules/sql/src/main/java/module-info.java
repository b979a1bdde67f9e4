import org.jspecify.annotations.NullMarked;

/** The SQL engine: pooled JDBC sessions, with one class for each dialect. */
@NullMarked
module dev.sluice.sql {
  requires transitive dev.sluice.core;
  requires java.sql;
  requires static org.checkerframework.checker.qual;
  requires org.postgresql.jdbc;
  requires org.xerial.sqlitejdbc;

  exports dev.sluice.sql;
  exports dev.sluice.sql.local;
}
