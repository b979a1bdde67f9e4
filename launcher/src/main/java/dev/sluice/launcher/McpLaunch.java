package dev.sluice.launcher;

import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Caller;
import dev.sluice.shell.Exit;
import dev.sluice.shell.line.Flags;
import dev.sluice.transport.StdioServer;
import dev.sluice.transport.ToolSelection;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** {@code sluice mcp}: the stdio server, confined to the workspaces that it starts in. */
final class McpLaunch {
  private McpLaunch() {}

  static Exit run(App app, List<String> words) {
    var flags = new Flags(words);
    var workspaces = new ArrayList<String>();
    ToolSelection selection = ToolSelection.DEFAULT;
    while (flags.hasNext()) {
      switch (flags.next()) {
        case "--workspace" -> workspaces.add(app.gateway().workspace(flags.value()).id());
        case "--tools" -> selection = ToolSelection.parse(flags.value(), app.tools());
        default -> throw flags.unknown(List.of("--workspace", "--tools"));
      }
    }
    if (workspaces.isEmpty()) {
      workspaces.add(app.gateway().workspace(null).id());
    }
    // Standard output is the protocol's alone, whatever a library prints.
    System.setOut(System.err);
    var server =
        new StdioServer(
            app.gateway(),
            Caller.agent("mcp", workspaces),
            selection,
            new FileOutputStream(FileDescriptor.out));
    app.atExit(server::abort);
    try {
      server.serve(new FileInputStream(FileDescriptor.in));
      return Exit.DONE;
    } catch (IOException e) {
      throw SluiceException.io("read standard input", e);
    }
  }
}
