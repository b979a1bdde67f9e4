package dev.sluice.http.engine;

import static java.util.Objects.requireNonNullElseGet;

import dev.sluice.core.Version;
import dev.sluice.http.model.HeaderLine;
import dev.sluice.http.model.RequestSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Writes a request's header lines: those of its layout in that order, and then any others. */
final class RequestHead {
  private RequestHead() {}

  static List<String> lines(WireRequest request) {
    List<HeaderLine> layout = requireNonNullElseGet(request.layout(), () -> usual(request));
    var unplaced = new ArrayList<>(request.headers());
    unplaced.removeIf(header -> RequestSpec.isAboutTheConnection(header.name()));
    var lines = new ArrayList<String>();
    for (HeaderLine line : layout) {
      Optional<WireRequest.Header> own =
          unplaced.stream().filter(header -> header.is(line.name())).findFirst();
      own.ifPresent(unplaced::remove);
      own.or(() -> fallback(line, request))
          .ifPresent(header -> lines.add(line.with(header.value())));
    }
    unplaced.forEach(header -> lines.add(HeaderLine.of(header.name()).with(header.value())));
    if (request.body().length > 0 && !RequestSpec.framesABody(layout)) {
      lines.add("Content-Length: " + request.body().length);
    }
    return lines;
  }

  private static List<HeaderLine> usual(WireRequest request) {
    var layout =
        new ArrayList<>(
            List.of(
                HeaderLine.of("Host"),
                HeaderLine.of("User-Agent"),
                HeaderLine.of("Accept", "*/*"),
                HeaderLine.of("Accept-Encoding", "gzip")));
    if (!List.of("GET", "HEAD").contains(request.method())) {
      layout.add(HeaderLine.of("Content-Length"));
    }
    return layout;
  }

  private static Optional<WireRequest.Header> fallback(HeaderLine line, WireRequest request) {
    return Optional.ofNullable(
            switch (line.name().toLowerCase(Locale.ROOT)) {
              case "host" -> request.origin().split("://", 2)[1];
              case "user-agent" -> "sluice/" + Version.current();
              case "content-length" -> String.valueOf(request.body().length);
              default -> line.fallback();
            })
        .map(value -> new WireRequest.Header(line.name(), value));
  }
}
