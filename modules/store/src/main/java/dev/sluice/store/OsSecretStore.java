package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The system's secret store, through the program that it ships with. The key travels on standard
 * input and output, never in a command line that other users could see.
 */
record OsSecretStore(Map<String, String> environment) {
  private static final String SYSTEM = System.getProperty("os.name");
  private static final String WINDOWS_VAULT =
      "$ErrorActionPreference='Stop';[void][Windows.Security.Credentials.PasswordVault,Windows.Security.Credentials,ContentType=WindowsRuntime];"
          + "$v=New-Object Windows.Security.Credentials.PasswordVault;";

  void write(String account, String key) throws IOException {
    if (SYSTEM.startsWith("Mac")) {
      run(
          "add-generic-password -s sluice -a " + account + " -w " + key + "\n",
          "/usr/bin/security",
          "-i");
    } else if (SYSTEM.startsWith("Windows")) {
      powershell(
          key + "\n",
          "$v.Add((New-Object Windows.Security.Credentials.PasswordCredential('sluice','"
              + account
              + "',[Console]::In.ReadLine())))");
    } else {
      secretTool(key, "store", "--label=Sluice", "service", "sluice", "account", account);
    }
    if (!read(account).equals(key)) {
      throw new IOException("the system's secret store did not keep the key");
    }
  }

  String read(String account) throws IOException {
    if (SYSTEM.startsWith("Mac")) {
      return run(
          "", "/usr/bin/security", "find-generic-password", "-s", "sluice", "-a", account, "-w");
    }
    if (SYSTEM.startsWith("Windows")) {
      return powershell(
          "", "$c=$v.Retrieve('sluice','" + account + "');$c.RetrievePassword();$c.Password");
    }
    return secretTool("", "lookup", "service", "sluice", "account", account);
  }

  private String secretTool(String input, String... arguments) throws IOException {
    if (!environment.containsKey("DBUS_SESSION_BUS_ADDRESS")
        && !environment.containsKey("XDG_RUNTIME_DIR")) {
      throw new IOException("there is no session bus on which to reach the Secret Service");
    }
    return run(
        input,
        Stream.concat(Stream.of("secret-tool"), Stream.of(arguments)).toArray(String[]::new));
  }

  private String powershell(String input, String script) throws IOException {
    return run(
        input,
        "powershell.exe",
        "-NoProfile",
        "-NonInteractive",
        "-Command",
        WINDOWS_VAULT + script);
  }

  private String run(String input, String... command) throws IOException {
    var builder = new ProcessBuilder(command);
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      try (OutputStream in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      // Long enough for a person to unlock the store.
      if (!process.waitFor(Duration.ofSeconds(45))) {
        throw new IOException(command[0] + " did not answer");
      }
      if (process.exitValue() != 0) {
        throw new IOException(
            command[0]
                + " failed. "
                + new String(process.getErrorStream().readAllBytes(), UTF_8).strip());
      }
      return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      process.destroy();
    }
  }
}
