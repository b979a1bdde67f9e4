package dev.sluice.jlink.bench;

import dev.sluice.jlink.Image;
import dev.sluice.testkit.Programs;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The benchmark that docs/performance.md describes. Its argument names the parts to run. The
 * property {@code peers} names the folder that the other servers are installed in.
 */
public final class Benchmark {
  private Benchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    // Maven passes "true" for a property without a value.
    String parts = args.length == 0 || args[0].equals("true") ? "waits" : args[0];
    for (String part : parts.split(",")) {
      Path folder = Programs.scratchFolder("bench", () -> {});
      var image = new Image(folder);
      image.setUp("workspace set-policy --environment-type prod");
      var peers =
          new Peers(Path.of(System.getProperty("peers", "target/peers")).toAbsolutePath(), folder);
      switch (part) {
        case "waits" -> {
          var report = new Report();
          new OpenSshRace(image, report).run();
          new DatabaseRace(image, peers, report).run();
          Wait.print(report);
        }
        case "sql" -> new QueryRace(image, peers).run().print();
        case "ssh" -> new SshRace(image, peers).run().print();
        case "large" -> new LargeJobs(image).run().print();
        case "tools" -> new ToolTour(image).run().print();
        case "personal" -> new PseudonymCost(image).run().print();
        default -> throw new IllegalArgumentException("The benchmark has no part " + part);
      }
    }
    System.exit(0);
  }
}
