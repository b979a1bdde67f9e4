package dev.sluice.core.text;

import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactoryBuilder;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;

/**
 * Makes parsers that read an alias as what it stands for. Jackson's plain parser gives the alias's
 * name, and its replaying one silently drops an alias inside an anchor.
 */
final class AliasingYamlFactory extends YAMLFactory {
  /** Aliases can make a small file expand without end. */
  private static final int MAX_REPEATED = 1_000_000;

  /** The events of one node, among all that have been read. */
  private record Range(int from, int to) {}

  AliasingYamlFactory(YAMLFactoryBuilder builder) {
    super(builder);
  }

  @Override
  protected YAMLParser _createParser(Reader reader, IOContext context) {
    return new YAMLParser(
        context, _parserFeatures, _yamlParserFeatures, _loaderOptions, _objectCodec, reader) {
      private final List<Event> events = new ArrayList<>();
      private final Deque<Integer> open = new ArrayDeque<>();
      private final Map<String, Range> anchors = new HashMap<>();
      private int next;
      private int repeated;

      @Override
      protected @Nullable Event getEvent() throws IOException {
        if (next == events.size()) {
          add(super.getEvent());
        }
        return next < events.size() ? events.get(next++) : null;
      }

      private void add(@Nullable Event event) {
        if (event instanceof AliasEvent alias) {
          Range node = anchors.get(alias.getAnchor());
          if (node == null) {
            throw new YAMLException("no finished node has the anchor " + alias.getAnchor());
          }
          repeated += node.to() - node.from();
          if (repeated > MAX_REPEATED) {
            throw new YAMLException("its aliases expand to more than 1,000,000 tokens");
          }
          events.addAll(List.copyOf(events.subList(node.from(), node.to())));
        } else if (event instanceof CollectionStartEvent) {
          open.push(events.size());
          events.add(event);
        } else if (event != null) {
          int from = event instanceof CollectionEndEvent ? open.pop() : events.size();
          events.add(event);
          if (events.get(from) instanceof NodeEvent node && node.getAnchor() != null) {
            anchors.put(node.getAnchor(), new Range(from, events.size()));
          }
        }
      }
    };
  }
}
