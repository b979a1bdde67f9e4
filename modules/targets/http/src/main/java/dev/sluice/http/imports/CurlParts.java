package dev.sluice.http.imports;

import dev.sluice.http.model.Body;
import dev.sluice.http.model.Template;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of curl's {@code -F}: text, perhaps in quotes, and settings after semicolons. */
final class CurlParts {
  private static final String WORD = "\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"[^;]*+|([^;]*+))";
  private static final Pattern TEXT = Pattern.compile("(?s)" + WORD);
  private static final Pattern FILENAME = Pattern.compile("(?is);\\s*+filename=" + WORD);
  private static final Pattern TYPE =
      Pattern.compile(
          "(?is);\\s*+type=\\s*+((?:[^;]++|;(?!\\s*+(?:filename|headers|encoder)=))*+)");

  private CurlParts() {}

  static Body.Part read(String name, String value, Consumer<String> leaveOut) {
    Matcher text = TEXT.matcher(value);
    String settings = text.lookingAt() ? value.substring(text.end()) : "";
    Matcher filename = FILENAME.matcher(settings);
    Matcher type = TYPE.matcher(settings);
    if (!FILENAME.matcher(TYPE.matcher(settings).replaceAll("")).replaceAll("").isBlank()) {
      leaveOut.accept("what follows a semicolon in the field " + name);
    }
    return new Body.Part(
        name,
        Template.of(word(text)),
        filename.find() ? word(filename) : null,
        type.find() ? type.group(1).strip() : null,
        null);
  }

  private static String word(Matcher found) {
    return found.group(1) == null
        ? found.group(2).strip()
        : found.group(1).replaceAll("\\\\([\"\\\\])", "$1");
  }
}
