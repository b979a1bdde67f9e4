package dev.sluice.sql.dialect.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import dev.sluice.sql.dialect.duckdb.ColumnType.Kind;
import java.math.BigDecimal;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds one column's type from all of its values, and from the type that its source declares. */
final class TypeFinder {
  private static final Pattern WHOLE =
      Pattern.compile("u?(tiny|small|medium|big|huge)?(int\\d?|integer|serial)( unsigned)?");

  /** Leading zeros make it a code, and not a number. */
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d{0,999})(\\.\\d{1,999})?([eE][-+]?\\d{1,3})?");

  private static final Pattern MOMENT =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,6}(\\d{1,3})?)?)?(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?");
  private static final Pattern TEXT =
      Pattern.compile("(?i).*(char|text|clob|string).*|name|uuid|xml|unknown|null|");
  private static final Pattern PADDING = Pattern.compile("(?<! ) ++\\z");
  private static final Pattern BYTES = Pattern.compile("0x\\p{XDigit}*+");
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  /** Too long for a decimal, so that a double column that holds one never becomes decimal. */
  private static final ColumnType ENDLESS =
      new ColumnType(Kind.DOUBLE, ColumnType.MAX_DIGITS + 1, 0);

  private final Kind declared;
  private final boolean keepsText;
  private final boolean padded;
  private final boolean sortsOtherwise;
  private final @Nullable TypeFinder elements;
  private ColumnType seen = ColumnType.UNKNOWN;
  private boolean typed;

  /** With {@code keepsText}, text that its source does not declare a time stays text. */
  TypeFinder(String sourceType, boolean keepsText) {
    this.keepsText = keepsText;
    Kind kind = kindOf(sourceType);
    declared = kind == Kind.UNKNOWN && keepsText ? Kind.VARCHAR : kind;
    padded = sourceType.equals("bpchar");
    elements =
        sourceType.endsWith("[]")
            ? new TypeFinder(sourceType.substring(0, sourceType.length() - 2), true)
            : null;
    sortsOtherwise = declared == Kind.VARCHAR && !TEXT.matcher(sourceType).matches();
  }

  /** Takes note of a value, and gives the text from which its type can read it. */
  @Nullable String add(JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return null;
    }
    boolean json = value.isContainerNode() || declared == Kind.JSON;
    String text = json ? Json.write(value) : value.asText();
    if (elements != null && value.isArray()) {
      seen = seen.and(elements.typeOfArray(value));
    } else if (seen.kind() != Kind.VARCHAR) {
      ColumnType type = json ? ColumnType.of(Kind.JSON) : typeOf(value, text);
      typed |= type.kind() != Kind.VARCHAR;
      seen = seen.and(type);
    }
    // PostgreSQL ignores the padding of a char(n) when it compares, counts or joins text.
    return padded ? PADDING.matcher(text).replaceFirst("") : text;
  }

  ColumnType type() {
    return hasValues() ? seen : ColumnType.of(declared);
  }

  boolean hasValues() {
    return seen.kind() != Kind.UNKNOWN;
  }

  /** Whether it is text only for want of a type, as an enum is, or numbers among words. */
  boolean fellBackToText() {
    return seen.kind() == Kind.VARCHAR
        && (typed || sortsOtherwise || (keepsText && declared != Kind.VARCHAR));
  }

  void fallBackToText() {
    seen = ColumnType.TEXT;
  }

  private ColumnType typeOfArray(JsonNode array) {
    ColumnType element = ColumnType.UNKNOWN;
    for (JsonNode each : array) {
      if (each.isArray() && declared != Kind.JSON) {
        element = element.and(typeOfArray(each));
      } else {
        var _ = add(each);
        element = each.isNull() ? element : element.and(type());
      }
    }
    return ColumnType.arrayOf(element);
  }

  private ColumnType typeOf(JsonNode value, String text) {
    if (value.isBoolean()) {
      return ColumnType.of(Kind.BOOLEAN);
    }
    if (value.isIntegralNumber() && value.canConvertToLong()) {
      Kind kind = declared == Kind.INTEGER && value.canConvertToInt() ? declared : Kind.BIGINT;
      return new ColumnType(kind, text.length() - (value.longValue() < 0 ? 1 : 0), 0);
    }
    if (value.isNumber()) {
      return NOT_FINITE.contains(text)
          ? ENDLESS
          : number(fitsDouble(value) ? Kind.DOUBLE : Kind.DECIMAL, new BigDecimal(text));
    }
    return switch (declared) {
      case INTEGER, BIGINT, DOUBLE, DECIMAL -> numberIn(text);
      case BLOB ->
          BYTES.matcher(text).matches() && text.length() % 2 == 0
              ? ColumnType.of(Kind.BLOB)
              : ColumnType.TEXT;
      case TIME, INTERVAL, VARCHAR -> ColumnType.of(declared);
      default -> momentIn(text);
    };
  }

  /** A JSON number that is padded with zeros, as 9.10 is, is an amount and not a measurement. */
  private static boolean fitsDouble(JsonNode number) {
    return number.isDouble()
        || number.isFloat()
        || (!number.isIntegralNumber()
            && !(number.decimalValue().scale() > 1 && number.asText().endsWith("0"))
            && Double.isFinite(number.doubleValue())
            && BigDecimal.valueOf(number.doubleValue()).compareTo(number.decimalValue()) == 0);
  }

  private ColumnType numberIn(String text) {
    if (!NUMBER.matcher(text).matches()) {
      return declared == Kind.DOUBLE && NOT_FINITE.contains(text) ? ENDLESS : momentIn(text);
    }
    var number = new BigDecimal(text);
    boolean whole =
        declared == Kind.BIGINT
            && number.scale() == 0
            && number.unscaledValue().bitLength() < Long.SIZE;
    return number(whole ? Kind.BIGINT : Kind.DECIMAL, number);
  }

  private static ColumnType number(Kind kind, BigDecimal number) {
    return new ColumnType(
        kind, Math.max(0, number.precision() - number.scale()), Math.max(0, number.scale()));
  }

  private ColumnType momentIn(String text) {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      return declared.isMoment() && text.endsWith("infinity")
          ? ColumnType.of(declared)
          : ColumnType.TEXT;
    }
    if (parts.start(2) >= 0 && !parts.group(2).matches("0+")) {
      return ColumnType.of(parts.start(3) >= 0 ? Kind.TIMESTAMPTZ_NS : Kind.TIMESTAMP_NS);
    }
    return ColumnType.of(
        parts.start(3) >= 0 ? Kind.TIMESTAMPTZ : parts.start(1) >= 0 ? Kind.TIMESTAMP : Kind.DATE);
  }

  private static Kind kindOf(String sourceType) {
    return switch (sourceType) {
      case "bool", "boolean" -> Kind.BOOLEAN;
      case "int2", "int4", "smallserial", "serial" -> Kind.INTEGER;
      case "numeric", "decimal", "decimal unsigned", "decfloat", "number" -> Kind.DECIMAL;
      case "float4", "float8", "float", "double", "double precision", "real" -> Kind.DOUBLE;
      case "date" -> Kind.DATE;
      case "timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns", "datetime" -> Kind.TIMESTAMP;
      case "timestamptz", "timestamptz_ns", "timestamp with time zone" -> Kind.TIMESTAMPTZ;
      case "time" -> Kind.TIME;
      case "interval" -> Kind.INTERVAL;
      case "bytea", "blob", "binary", "varbinary", "binary varying", "longblob", "mediumblob" ->
          Kind.BLOB;
      case "json", "jsonb" -> Kind.JSON;
      default -> WHOLE.matcher(sourceType).matches() ? Kind.BIGINT : Kind.UNKNOWN;
    };
  }
}
