/**
 * Runs google-java-format over every Java file. It is a program of its own because formatter
 * plugins parse with Maven's JDK, which may be older than the code.
 */
void main(String[] args) throws Exception {
  var arguments = new ArrayList<String>(List.of("--skip-reflowing-long-strings"));
  boolean fix = args[0].equals("fix");
  arguments.addAll(fix ? List.of("--replace") : List.of("--dry-run", "--set-exit-if-changed"));
  try (var files = Files.walk(Path.of(""))) {
    files
        .map(Path::toString)
        .filter(file -> file.endsWith(".java") && !file.contains("target" + File.separator))
        .forEach(arguments::add);
  }
  var formatter = java.util.spi.ToolProvider.findFirst("google-java-format").orElseThrow();
  if (formatter.run(System.out, System.err, arguments.toArray(String[]::new)) != 0) {
    System.err.println("Format these files with: mvn -N validate -Dformat=fix");
    System.exit(1);
  }
}
