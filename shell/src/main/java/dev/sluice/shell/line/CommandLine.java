package dev.sluice.shell.line;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Consent;
import dev.sluice.core.text.Names;
import dev.sluice.core.text.TextFiles;
import dev.sluice.core.tool.Argument;
import dev.sluice.core.tool.Syntax;
import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.core.tool.ToolSpec;
import dev.sluice.core.tool.ValueType;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code [preview] AREA VERB --flag value} and {@code call TOOL JSON} into an invocation. */
public final class CommandLine {
  /** The flags that say how to run and show a call, beside the tool's own. */
  public static final List<String> FRONT_FLAGS =
      List.of(
          "--json",
          "--csv",
          "--vertical",
          "--raw",
          "--output",
          "--exit-status",
          "--yes",
          "--confirm",
          "--override");

  private static final Set<String> SQL_VERBS =
      Set.of("select", "with", "insert", "update", "delete", "explain");
  private static final String FROM_FILE = "-file";

  private final ToolSpec tool;
  private final Map<String, Argument> byFlag;
  private final ObjectNode arguments = Json.object();
  private final List<Argument> unseen = new ArrayList<>();
  private final Deque<String> plainWords = new ArrayDeque<>();
  private Invocation.Format format = Invocation.Format.TEXT;
  private Consent consent = Consent.NONE;
  private final CurlFlags curl = new CurlFlags();
  private @Nullable Path output;
  private boolean exitStatus;
  private boolean wordAfterFlag;

  private CommandLine(ToolSpec tool) {
    this.tool = tool;
    byFlag = flagsOf(tool);
  }

  /** {@code otherCommands} are the front end's own words, offered when the first word is wrong. */
  public static Invocation parse(
      List<String> words, ToolCatalog tools, Collection<String> otherCommands) {
    boolean preview = words.getFirst().equals("preview");
    List<String> rest = ShortForms.expanded(preview ? words.subList(1, words.size()) : words);
    var line = new CommandLine(toolNamedBy(rest, tools, otherCommands));
    line.read(new Flags(rest.subList(2, rest.size())));
    if (rest.getFirst().equals("call")) {
      line.takeJson();
    } else {
      line.takePlainWords();
    }
    return new Invocation(
        line.tool,
        line.arguments,
        preview,
        line.consent,
        line.format,
        line.output,
        line.exitStatus,
        line.unseen);
  }

  /** A line that was pasted from a system shell starts with the program's name. */
  public static List<String> withoutProgram(List<String> words) {
    return words.size() > 1 && words.getFirst().equals("sluice")
        ? words.subList(1, words.size())
        : words;
  }

  /** The tool that a line's first two words name. */
  public static ToolSpec toolNamedBy(
      List<String> words, ToolCatalog tools, Collection<String> otherCommands) {
    if (words.isEmpty() || words.equals(List.of("call"))) {
      throw SluiceException.badParams("Name a tool: AREA VERB --flag value, or call TOOL JSON.");
    }
    String area = words.getFirst().toLowerCase(Locale.ROOT);
    if (area.equals("call")) {
      return tools
          .find(words.get(1))
          .orElseThrow(
              () ->
                  SluiceException.unknown(
                      ErrorCode.BAD_PARAMS,
                      "tool",
                      words.get(1),
                      tools.all().stream().map(ToolSpec::name).toList()));
    }
    List<String> verbs = NextWords.verbs(tools, area);
    if (SQL_VERBS.contains(area)) {
      throw SluiceException.badParams("That is SQL, and a command is due here.")
          .hint(
              "Send it with: db query-readonly CONNECTION 'SQL'. In the shell, 'sql CONNECTION' takes SQL as you type it.");
    }
    if (verbs.isEmpty()) {
      var valid = new TreeSet<>(tools.areas());
      valid.addAll(otherCommands);
      valid.addAll(List.of("call", "preview"));
      var unknown =
          SluiceException.unknown(ErrorCode.BAD_PARAMS, "command", words.getFirst(), valid);
      throw tools
          .find(area)
          .map(tool -> unknown.hint("That tool is: " + tool.area() + " " + tool.verb()))
          .orElse(unknown);
    }
    if (words.size() < 2) {
      throw SluiceException.badParams("'" + area + "' needs a verb.")
          .hint("Valid: " + String.join(", ", verbs) + ".");
    }
    return ShortForms.tool(tools, area, words.get(1))
        .orElseThrow(
            () ->
                SluiceException.unknown(ErrorCode.BAD_PARAMS, area + " verb", words.get(1), verbs));
  }

  /** A tool's arguments by flag. {@code --confirm TEXT} stands for the two confirmation ones. */
  public static Map<String, Argument> flagsOf(ToolSpec tool) {
    var flags = new LinkedHashMap<String, Argument>();
    tool.allArguments().forEach(argument -> flags.putIfAbsent("--" + argument.flag(), argument));
    flags.keySet().removeAll(List.of("--confirm", "--confirmation-text"));
    return flags;
  }

  private void read(Flags flags) {
    while (flags.hasNext()) {
      String word = flags.next();
      switch (word) {
        case "--json" -> format = Invocation.Format.JSON;
        case "--csv" -> format = Invocation.Format.CSV;
        case "--vertical" -> format = Invocation.Format.VERTICAL;
        case "--raw" -> format = Invocation.Format.RAW;
        case "--output" -> output = Path.of(flags.value());
        case "--exit-status" -> exitStatus = true;
        case "--" -> plainWords.addAll(flags.rest());
        case "--yes" -> agree();
        case "--confirm" -> arguments.put("confirm", true).put("confirmation_text", flags.value());
        case "--override" -> consent = new Consent.Overriding(reason(flags.value()));
        default -> {
          if (!(CurlFlags.applyTo(tool) && curl.take(word, flags))) {
            readOther(word, flags);
          }
        }
      }
    }
    curl.addTo(arguments);
  }

  private void readOther(String word, Flags flags) {
    if (!Flags.isFlag(word)) {
      plainWords.add(word);
      wordAfterFlag |= !arguments.isEmpty();
    } else if (remoteWords() > 0 && Names.nearest(word, validFlags()).isEmpty()) {
      // A flag that is near one of Sluice's is more likely a typo than the remote program's.
      plainWords.add(word + flags.valueIf(_ -> false).map(value -> "=" + value).orElse(""));
    } else {
      readArgument(Names.separated(word, '-'), flags);
    }
  }

  private void agree() {
    if (remoteWords() > 1) {
      throw SluiceException.badParams("--yes could be meant for Sluice or for the remote command.")
          .hint("Put quotes around the command, or -- before it.");
    }
    consent = consent instanceof Consent.Overriding ? consent : Consent.YES;
  }

  /** How many of the plain words so far belong to a remote command that has no quotes around it. */
  private int remoteWords() {
    List<Argument> open = tool.shape().arguments().stream().filter(this::takesPlainWord).toList();
    if (open.isEmpty() || open.getLast().syntax() != Syntax.COMMAND) {
      return 0;
    }
    List<String> command = plainWords.stream().skip(open.size() - 1L).toList();
    return command.isEmpty() || command.getFirst().contains(" ") ? 0 : command.size();
  }

  private boolean takesPlainWord(Argument argument) {
    return argument.required() && !argument.sensitive() && !arguments.has(argument.name());
  }

  private List<String> validFlags() {
    return Stream.concat(byFlag.keySet().stream(), FRONT_FLAGS.stream()).toList();
  }

  private static String reason(String text) {
    if (text.isBlank() || Flags.isFlag(text)) {
      throw SluiceException.badParams("--override needs a reason, for the log.");
    }
    return text;
  }

  private void readArgument(String flag, Flags flags) {
    Argument argument = byFlag.get(flag);
    Argument fromFile =
        flag.endsWith(FROM_FILE)
            ? byFlag.get(flag.substring(0, flag.length() - FROM_FILE.length()))
            : null;
    if (argument != null && argument.type() instanceof ValueType.Flag) {
      set(
          argument,
          flags
              .valueIf(next -> next.equalsIgnoreCase("true") || next.equalsIgnoreCase("false"))
              .orElse("true"));
    } else if (argument != null && argument.sensitive()) {
      flags
          .valueIf(next -> !Flags.isFlag(next))
          .ifPresentOrElse(value -> set(argument, value), () -> unseen.add(argument));
    } else if (argument != null) {
      set(argument, flags.value());
    } else if (fromFile != null) {
      String text = TextFiles.read(Path.of(flags.value()));
      set(fromFile, fromFile.sensitive() ? text.replaceFirst("\\R\\z", "") : text);
    } else {
      SluiceException unknown = flags.unknown(validFlags());
      throw remoteWords() > 0
          ? unknown.hint(
              "If it is the remote command's, put quotes around the command, or -- before it.")
          : unknown;
    }
  }

  /** A list takes its flag once for each element, or once with a JSON array. */
  private void set(Argument argument, String value) {
    JsonNode earlier = arguments.get(argument.name());
    if (earlier == null) {
      arguments.put(argument.name(), value);
    } else if (argument.type() instanceof ValueType.ListOf) {
      arguments.set(
          argument.name(),
          (earlier instanceof ArrayNode list ? list : Json.array().add(earlier)).add(value));
    } else {
      throw SluiceException.badParams("--" + argument.flag() + " is given twice.");
    }
  }

  private void takeJson() {
    format = format == Invocation.Format.TEXT ? Invocation.Format.JSON : format;
    if (!plainWords.isEmpty()) {
      String json = plainWords.remove();
      TextNode text =
          TextNode.valueOf(json.equals("-") ? TextFiles.read(System.in, "standard input") : json);
      new ValueType.AnyObject()
          .bind(text, "JSON")
          .forEachEntry(
              (name, value) -> {
                if (arguments.putIfAbsent(name, value) != null) {
                  throw SluiceException.badParams("'" + name + "' is given twice.");
                }
              });
    }
    refusePlainWords();
  }

  /** Plain words fill the required arguments in order, as in {@code workspace use demo}. */
  private void takePlainWords() {
    boolean unquotedCommand = remoteWords() > 0;
    for (Argument argument : tool.shape().arguments()) {
      if (takesPlainWord(argument) && unquotedCommand && argument.syntax() == Syntax.COMMAND) {
        set(argument, RemoteWords.joined(plainWords));
        plainWords.clear();
      } else if (takesPlainWord(argument) && !plainWords.isEmpty()) {
        // A list of words, such as a command for Redis, takes all that are left.
        do {
          set(argument, plainWords.remove());
        } while (!plainWords.isEmpty()
            && argument.type() instanceof ValueType.ListOf(ValueType.Text _, boolean commaSeparated)
            && !commaSeparated);
      }
    }
    // One more is the first optional argument, unless it may be the rest of a flag's unquoted
    // value.
    tool.shape().arguments().stream()
        .filter(argument -> !argument.required())
        .findFirst()
        .filter(
            argument ->
                plainWords.size() == 1
                    && !wordAfterFlag
                    && argument.type() instanceof ValueType.Text
                    && !argument.sensitive())
        .ifPresent(argument -> set(argument, plainWords.remove()));
    refusePlainWords();
  }

  private void refusePlainWords() {
    if (!plainWords.isEmpty()) {
      throw SluiceException.badParams(
              "There is a word that belongs to no flag. Quote a value that holds spaces.")
          .hint("For example: " + tool.example());
    }
  }
}
