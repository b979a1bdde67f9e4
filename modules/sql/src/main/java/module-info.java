import org.jspecify.annotations.NullMarked;

/** The SQL engine: pooled JDBC sessions, with one class for each dialect. */
@NullMarked
module dev.sluice.sql {
  requires transitive dev.sluice.core;
  requires com.h2database;
  requires java.sql;
  requires static org.checkerframework.checker.qual;
  requires org.mariadb.jdbc;
  requires org.postgresql.jdbc;
  requires org.xerial.sqlitejdbc;

  exports dev.sluice.sql;
  exports dev.sluice.sql.local;

  uses java.sql.Driver;

  provides org.mariadb.jdbc.plugin.Codec with
      dev.sluice.sql.MysqlBytes;
}
