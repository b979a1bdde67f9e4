package dev.sluice.sql.dialect.duckdb;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Labelled;
import org.jspecify.annotations.Nullable;

/**
 * The narrowest type that holds some values exactly.
 *
 * @param digits the most that a number has before its point
 * @param scale the most that a number has after its point
 * @param element for a database's arrays, which are kept as JSON and queried as lists
 */
public record ColumnType(Kind kind, int digits, int scale, @Nullable ColumnType element) {
  public static final ColumnType UNKNOWN = of(Kind.UNKNOWN);
  public static final ColumnType TEXT = of(Kind.VARCHAR);
  static final int MAX_DIGITS = 38;

  /** Numbers, and times, stand in the order in which one gives way to the next. */
  public enum Kind implements Labelled {
    /** Nothing but nulls so far. */
    UNKNOWN,
    BOOLEAN,
    /** Only where the source has this type, since its sum divides without a fraction. */
    INTEGER,
    BIGINT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIMESTAMP,
    TIMESTAMPTZ,
    TIMESTAMP_NS,
    TIMESTAMPTZ_NS,
    TIME,
    INTERVAL,
    BLOB,
    JSON,
    VARCHAR;

    public boolean isNumber() {
      return compareTo(INTEGER) >= 0 && compareTo(DECIMAL) <= 0;
    }

    public boolean isMoment() {
      return compareTo(DATE) >= 0 && compareTo(TIMESTAMPTZ_NS) <= 0;
    }

    private boolean readsAsJson() {
      return this == JSON || this == BOOLEAN || this == INTEGER || this == BIGINT;
    }
  }

  public ColumnType(Kind kind, int digits, int scale) {
    this(kind, digits, scale, null);
  }

  public static ColumnType of(Kind kind) {
    return new ColumnType(kind, 0, 0);
  }

  static ColumnType arrayOf(ColumnType element) {
    return new ColumnType(Kind.JSON, 0, 0, element);
  }

  /** The type that holds the values of both. What no other type can hold is text. */
  public ColumnType and(ColumnType other) {
    if (other.kind == Kind.UNKNOWN || equals(other)) {
      return this;
    }
    if (other.element != null && (element != null || kind == Kind.UNKNOWN)) {
      return arrayOf(requireNonNullElse(element, UNKNOWN).and(other.element));
    }
    boolean related =
        kind == Kind.UNKNOWN
            || (kind.isNumber() && other.kind.isNumber())
            || (kind.isMoment() && other.kind.isMoment())
            || (kind.readsAsJson()
                && other.kind.readsAsJson()
                && (kind == Kind.JSON || other.kind == Kind.JSON));
    if (!related) {
      return TEXT;
    }
    Kind wider = kind.compareTo(other.kind) > 0 ? kind : other.kind;
    // A double would round a long integer.
    if (wider == Kind.DOUBLE && (isLongInteger() || other.isLongInteger())) {
      wider = Kind.DECIMAL;
    }
    if (wider == Kind.TIMESTAMP_NS
        && (kind == Kind.TIMESTAMPTZ || other.kind == Kind.TIMESTAMPTZ)) {
      wider = Kind.TIMESTAMPTZ_NS;
    }
    var both = new ColumnType(wider, Math.max(digits, other.digits), Math.max(scale, other.scale));
    return wider == Kind.DECIMAL && both.digits + both.scale > MAX_DIGITS ? TEXT : both;
  }

  /** The SQL that gives a value of another type, or its text, as this type is kept in a file. */
  public String stored(String value) {
    String text = "cast(" + value + " as varchar)";
    return switch (kind) {
      // Parquet has no negative intervals, and none finer than a millisecond.
      case UNKNOWN, INTERVAL, VARCHAR -> text;
      default -> "cast(" + text + " as " + storedName() + ")";
    };
  }

  /** The SQL that gives a stored value to {@link #stored} of a wider type. */
  public String asText(String stored) {
    return kind == Kind.BLOB ? "'0x' || lower(hex(" + stored + "))" : stored;
  }

  /** The SQL that gives a stored value to a query. A decimal gets all the room for arithmetic. */
  String queried(String stored) {
    String value = element == null ? stored : "cast(" + stored + " as json)";
    return kind == Kind.UNKNOWN ? "null" : "cast(" + value + " as " + queriedName() + ")";
  }

  /** The SQL that gives a stored value to another program's Parquet file, with arrays as lists. */
  String exported(String stored) {
    return element == null
        ? stored
        : "cast(cast("
            + stored
            + " as json) as "
            + queriedName().replace("interval", "varchar")
            + ")";
  }

  private String queriedName() {
    if (element != null) {
      boolean text = element.kind == Kind.UNKNOWN || element.kind == Kind.BLOB;
      return (text ? "varchar" : element.queriedName()) + "[]";
    }
    return kind == Kind.DECIMAL ? decimal(MAX_DIGITS) : kind.label();
  }

  /** Decimals of up to 18 digits are much quicker to write and to read. */
  public String storedName() {
    return kind == Kind.DECIMAL ? decimal(digits + scale <= 18 ? 18 : MAX_DIGITS) : kind.label();
  }

  private String decimal(int width) {
    return "decimal(" + width + "," + scale + ")";
  }

  private boolean isLongInteger() {
    return kind == Kind.BIGINT && digits > 15;
  }
}
