package dev.sluice.transport.http;

import java.time.Instant;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Counts requests, and writes the counts in Prometheus's text format. No label is a caller's text.
 */
final class Metrics {
  private static final double[] BUCKET_SECONDS = {
    0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, Double.POSITIVE_INFINITY
  };

  private static final class Timings {
    final long[] atMost = new long[BUCKET_SECONDS.length];
    final SortedMap<Integer, Long> byStatus = new TreeMap<>();
    double seconds;
  }

  private final long startedAt = Instant.now().getEpochSecond();
  private final SortedMap<String, Timings> byPath = new TreeMap<>();

  synchronized void record(String path, int status, long nanos) {
    Timings timings = byPath.computeIfAbsent(path, _ -> new Timings());
    timings.byStatus.merge(status, 1L, Long::sum);
    timings.seconds += nanos / 1e9;
    for (int i = 0; i < BUCKET_SECONDS.length; i++) {
      timings.atMost[i] += nanos / 1e9 <= BUCKET_SECONDS[i] ? 1 : 0;
    }
  }

  synchronized String text(int inFlight) {
    var text = new StringBuilder();
    family(text, "sluice_http_requests_total", "counter", "Requests answered.");
    byPath.forEach(
        (path, timings) ->
            timings.byStatus.forEach(
                (status, count) ->
                    text.append(
                        "sluice_http_requests_total{path=\"%s\",status=\"%d\"} %d\n"
                            .formatted(path, status, count))));
    String duration = "sluice_http_request_duration_seconds";
    family(text, duration, "histogram", "Time from a request's head to its reply.");
    byPath.forEach(
        (path, timings) -> {
          for (int i = 0; i < BUCKET_SECONDS.length; i++) {
            Object bound = Double.isInfinite(BUCKET_SECONDS[i]) ? "+Inf" : BUCKET_SECONDS[i];
            text.append(
                "%s_bucket{path=\"%s\",le=\"%s\"} %d\n"
                    .formatted(duration, path, bound, timings.atMost[i]));
          }
          text.append("%s_sum{path=\"%s\"} %s\n".formatted(duration, path, timings.seconds));
          text.append(
              "%s_count{path=\"%s\"} %d\n"
                  .formatted(duration, path, timings.atMost[BUCKET_SECONDS.length - 1]));
        });
    gauge(text, "sluice_calls_in_flight", "Calls that are running.", inFlight);
    gauge(
        text,
        "sluice_heap_used_bytes",
        "Heap in use.",
        Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    gauge(text, "process_start_time_seconds", "When the server started.", startedAt);
    return text.toString();
  }

  private static void gauge(StringBuilder text, String name, String help, long value) {
    family(text, name, "gauge", help);
    text.append(name).append(' ').append(value).append('\n');
  }

  private static void family(StringBuilder text, String name, String type, String help) {
    text.append("# HELP %s %s\n# TYPE %s %s\n".formatted(name, help, name, type));
  }
}
