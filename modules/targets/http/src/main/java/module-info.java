import org.jspecify.annotations.NullMarked;

/** HTTP APIs: saved requests, the files that describe them, and the engine that sends them. */
@NullMarked
open module dev.sluice.http {
  requires transitive dev.sluice.core;
  requires dev.sluice.policy;
  requires com.github.luben.zstd_jni;
  requires dec; // Brotli
  requires org.apache.httpcomponents.core5.httpcore5;

  exports dev.sluice.http.model to
      dev.sluice.entities;

  provides dev.sluice.core.area.Area with
      dev.sluice.http.HttpArea,
      dev.sluice.http.notify.NotifyArea;
}
