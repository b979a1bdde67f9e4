import org.jspecify.annotations.NullMarked;

/** The HTTP engine, and the readers of files that describe requests. */
@NullMarked
module dev.sluice.http {
  requires transitive dev.sluice.core;
  requires java.net.http;

  exports dev.sluice.http;
  exports dev.sluice.http.imports;
}
