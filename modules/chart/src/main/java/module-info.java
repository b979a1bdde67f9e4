import org.jspecify.annotations.NullMarked;

/** Turns rows into plots, and paints those with JFreeChart. */
@NullMarked
module dev.sluice.chart {
  requires transitive dev.sluice.core;
  requires java.desktop;
  requires net.sf.jasperreports.fonts;
  requires org.apache.xmlgraphics.batik.svggen;
  requires org.jfree.jfreechart;

  exports dev.sluice.chart;
}
