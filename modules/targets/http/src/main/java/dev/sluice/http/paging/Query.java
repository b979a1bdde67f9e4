package dev.sluice.http.paging;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.text.Escaping;
import dev.sluice.http.model.Urls;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The parameters of a URL. Those that are not changed keep their spelling. */
record Query(URI uri) {
  /** The name of the first parameter whose {@link PageSigns#key} matches. */
  Optional<String> nameLike(String keys) {
    return pairs().stream()
        .map(Query::name)
        .filter(name -> PageSigns.key(name).matches(keys))
        .findFirst();
  }

  Optional<Long> number(String name) {
    return pairs().stream()
        .filter(pair -> name(pair).equals(name) && pair.matches("[^=]*=\\d{1,18}"))
        .map(pair -> Long.parseLong(pair.substring(pair.indexOf('=') + 1)))
        .findFirst();
  }

  Optional<Long> numberLike(String keys) {
    return nameLike(keys).flatMap(this::number);
  }

  /** The same place with this parameter set, as a reference. */
  String with(String name, Object value) {
    return Stream.concat(
            pairs().stream().filter(pair -> !name(pair).equals(name)),
            Stream.of(Escaping.url(name) + "=" + Escaping.url(value.toString())))
        .collect(joining("&", "?", ""));
  }

  private List<String> pairs() {
    return uri.getRawQuery() == null ? List.of() : List.of(uri.getRawQuery().split("&"));
  }

  private static String name(String pair) {
    return Urls.decode(pair.split("=", 2)[0]);
  }
}
