package dev.sluice.charts.model;

import dev.sluice.core.Labelled;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Published;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.Visibility;
import dev.sluice.sql.model.Lineage;
import dev.sluice.sql.model.Sql;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Queries, and how to draw their rows over one x axis.
 *
 * @param lineage what the layers read, which is recorded when the operator's chart is saved
 */
@Stored(id = "chart", label = "chart", visibility = Visibility.PUBLISHED)
public record Chart(
    String title, List<Layer> layers, @Nullable String owner, @Nullable List<Lineage> lineage)
    implements Published {
  public static final int MAX_LAYERS = 8;

  public enum Mark implements Labelled {
    LINE,
    BAR,
    AREA,
    SCATTER,
    HISTOGRAM
  }

  public enum Axis implements Labelled {
    LEFT,
    RIGHT
  }

  /**
   * @param x null for the first column
   * @param y a column, several with commas between them, or null for every other numeric one
   * @param series a column whose values split the rows into series
   */
  public record Layer(
      String connection,
      Sql sql,
      Mark kind,
      @Nullable String x,
      @Nullable String y,
      @Nullable String series,
      Axis axis) {}

  /** A chart that is not saved yet. */
  public Chart(String title, List<Layer> layers) {
    this(title, layers, null, null);
  }

  public boolean drawsTheSameAs(Chart other) {
    return title.equals(other.title) && layers.equals(other.layers);
  }

  @Override
  public boolean showsHidden(Scope scope) {
    return (lineage != null
            ? lineage.stream()
            : layers.stream().map(layer -> Lineage.unknown(layer.connection())))
        .anyMatch(source -> source.isBeyond(scope));
  }

  public Chart with(Layer layer) {
    if (layers.size() == MAX_LAYERS) {
      throw SluiceException.tooLarge("A chart has at most " + MAX_LAYERS + " layers.");
    }
    return new Chart(title, Stream.concat(layers.stream(), Stream.of(layer)).toList());
  }
}
