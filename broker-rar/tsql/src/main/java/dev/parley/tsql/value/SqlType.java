package dev.parley.tsql.value;

import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A data type.
 *
 * @param size the length of a string, or the precision of a decimal
 * @param scale the digits after the point, of a decimal or of seconds
 * @param exact whether text compares by binary value, where the default ignores case
 * @param codePage of char and varchar, and of what nchar and nvarchar give when cast to those
 */
public record SqlType(Kind kind, int size, int scale, boolean exact, CodePage codePage) {

    public static final int MAX = Integer.MAX_VALUE;
    public static final int MAX_PRECISION = 38;

    /** In order of precedence: where two meet, the earlier is converted to the later. */
    public enum Kind {
        NULL,
        BINARY,
        VARBINARY,
        CHAR,
        VARCHAR,
        NCHAR,
        NVARCHAR,
        UNIQUEIDENTIFIER,
        BIT,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        DECIMAL,
        FLOAT,
        TIME,
        DATE,
        DATETIME,
        DATETIME2,
        XML;

        public SqlType type() {
            return new SqlType(this, this == DECIMAL ? MAX_PRECISION : MAX, this == DATETIME ? 3 : 7, false);
        }

        public boolean isBinary() {
            return within(BINARY, VARBINARY);
        }

        public boolean isText() {
            return within(CHAR, NVARCHAR);
        }

        public boolean isUnicode() {
            return within(NCHAR, NVARCHAR) || this == XML;
        }

        public boolean isWhole() {
            return within(BIT, BIGINT);
        }

        public boolean isNumber() {
            return within(BIT, FLOAT);
        }

        public boolean isTemporal() {
            return within(TIME, DATETIME2);
        }

        public Kind or(Kind other) {
            return compareTo(other) >= 0 ? this : other;
        }

        /** The bytes that a whole number takes. */
        int width() {
            return switch (this) {
                case BIT, TINYINT -> 1;
                case SMALLINT -> 2;
                case INT -> 4;
                default -> 8;
            };
        }

        private boolean within(Kind first, Kind last) {
            return compareTo(first) >= 0 && compareTo(last) <= 0;
        }
    }

    SqlType(Kind kind, int size, int scale, boolean exact) {
        this(kind, size, scale, exact, CodePage.DEFAULT);
    }

    /**
     * Reads a type.
     *
     * @param usualLength of a string with none given: 1 in a declaration, 30 in a cast
     */
    public static SqlType parse(Tokens tokens, int usualLength) {
        ScriptPosition at = tokens.at();
        List<String> parts = tokens.dottedName();
        String name = parts.get(parts.size() - 1).toUpperCase(Locale.ROOT);
        if (name.equals("XML") && tokens.is("(")) {
            throw at.error(
                    SqlErrorNumber.NOT_SUPPORTED, "Typed XML is not supported. Leave the schema collection out.");
        }
        List<Integer> sizes = tokens.is("(") ? tokens.parenthesized(() -> tokens.list(() -> size(tokens))) : List.of();
        return switch (name) {
            case "SYSNAME" -> sized(Kind.NVARCHAR, List.of(), 128);
            case "TEXT" -> Kind.VARCHAR.type();
            case "NTEXT" -> Kind.NVARCHAR.type();
            case "IMAGE" -> Kind.VARBINARY.type();
            case "INTEGER" -> Kind.INT.type();
            case "REAL" -> Kind.FLOAT.type();
            case "MONEY", "SMALLMONEY" -> decimal(19, 4);
            case "DECIMAL", "DEC", "NUMERIC" ->
                decimal(sizes.isEmpty() ? 18 : sizes.get(0), sizes.size() < 2 ? 0 : sizes.get(1));
            default -> sized(named(name, at), sizes, usualLength);
        };
    }

    public static SqlType decimal(int precision, int scale) {
        return new SqlType(Kind.DECIMAL, Math.min(precision, MAX_PRECISION), Math.min(scale, MAX_PRECISION), false);
    }

    /** Applies a collation. Only its code page and its case sensitivity have an effect. */
    public SqlType collated(Token collation) {
        return new SqlType(kind, size, scale, collation.key().matches(".*_(BIN|CS).*"), CodePage.of(collation.text()));
    }

    /** The same type, with no limit on its length. */
    public SqlType unsized() {
        return new SqlType(kind, MAX, scale, exact, codePage);
    }

    /** The type that CAST gives a value: text keeps its code page. */
    public SqlType castFrom(Value from) {
        return kind.isText() ? in(from.codePage()) : this;
    }

    SqlType in(CodePage other) {
        return new SqlType(kind, size, scale, exact, other);
    }

    /** Whether it is char or varchar. */
    boolean isNarrow() {
        return kind.isText() && !kind.isUnicode();
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    private static SqlType sized(Kind kind, List<Integer> sizes, int usualLength) {
        if (kind.isText() || kind.isBinary()) {
            return new SqlType(kind, sizes.isEmpty() ? usualLength : sizes.get(0), 0, false);
        }
        return kind.isTemporal() && !sizes.isEmpty()
                ? new SqlType(kind, MAX, Math.min(7, sizes.get(0)), false)
                : kind.type();
    }

    private static Kind named(String name, ScriptPosition at) {
        return Stream.of(Kind.values())
                .filter(kind -> kind.name().equals(name))
                .findFirst()
                .orElseThrow(() -> at.error(SqlErrorNumber.NOT_SUPPORTED, "The type " + name + " is not supported."));
    }

    private static int size(Tokens tokens) {
        if (tokens.take("MAX")) {
            return MAX;
        }
        if (!tokens.peek().text().matches("\\d{1,4}")) {
            throw tokens.expected("a size of up to 8000");
        }
        return Integer.parseInt(tokens.next().text());
    }
}
