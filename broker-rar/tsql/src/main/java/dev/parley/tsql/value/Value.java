package dev.parley.tsql.value;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.xml.BodyEncoding;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.value.SqlType.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A typed value. Whole numbers are held as {@code Long}, decimals as {@code BigDecimal}, floats as {@code Double}, text
 * and XML as {@code String}, and dates and times as {@code LocalDateTime}. Nobody changes a byte array once it is here.
 *
 * @param encoding how a binary value holds text, if it is a message's body or was cast from Unicode
 * @param lossy whether a code page has put a question mark in it for a character that it lacks
 */
public record Value(SqlType type, @Nullable Object data, BodyEncoding encoding, boolean lossy) {

    public static final Value NULL = new Value(Kind.NULL.type(), null);

    Value(SqlType type, @Nullable Object data) {
        this(type, data, BodyEncoding.BYTES, false);
    }

    public static Value of(Kind kind, @Nullable Object data) {
        return new Value(kind.type(), data);
    }

    /** A Java value, as the type that suits it. An instant becomes a datetime in UTC. */
    public static Value of(@Nullable Object given) {
        if (given == null) {
            return NULL;
        } else if (given instanceof Value value) {
            return value;
        } else if (given instanceof Optional<?> optional) {
            return of(optional.orElse(null));
        } else if (given instanceof Boolean flag) {
            return of(Kind.BIT, flag ? 1L : 0L);
        } else if (given instanceof Integer number) {
            return of(Kind.INT, number.longValue());
        } else if (given instanceof Long) {
            return of(Kind.BIGINT, given);
        } else if (given instanceof UUID) {
            return of(Kind.UNIQUEIDENTIFIER, given);
        } else if (given instanceof byte[]) {
            return of(Kind.VARBINARY, given);
        } else if (given instanceof Instant instant) {
            return of(Kind.DATETIME, LocalDateTime.ofInstant(instant.truncatedTo(ChronoUnit.MILLIS), ZoneOffset.UTC));
        }
        return of(Kind.NVARCHAR, given.toString());
    }

    /** The name of a service, contract or message type, which compares by binary value. */
    public static Value exact(@Nullable String name) {
        return new Value(new SqlType(Kind.NVARCHAR, SqlType.MAX, 0, true), name);
    }

    /** A number, string or binary constant. */
    public static Value literal(Token token) {
        String text = token.text();
        if (token.kind() == Token.Kind.STRING) {
            return of(token.content()).as(text.startsWith("'") ? Kind.VARCHAR : Kind.NVARCHAR);
        }
        if (token.kind() == Token.Kind.BINARY) {
            return of(HexFormat.of().parseHex("0".repeat(text.length() % 2) + text.substring(2)));
        }
        if (text.contains("e") || text.contains("E")) {
            return of(text).as(Kind.FLOAT);
        }
        BigDecimal number = new BigDecimal(SqlConversions.requireFewDigits(text));
        return text.contains(".") || number.toBigInteger().bitLength() > 31
                ? new Value(SqlType.decimal(SqlType.MAX_PRECISION, number.scale()), number)
                : of(number.intValue());
    }

    /** The Java value. A stored message's body is read here, unless it is in memory. */
    @Override
    public @Nullable Object data() {
        return data instanceof StoredBodies.Body body ? body.bytes() : data;
    }

    /** Brings a stored message's body into memory. Returns false if the message has gone. */
    public boolean load() {
        return !(data instanceof StoredBodies.Body body) || body.load().isPresent();
    }

    /** The same value, which no longer depends on a stored message. */
    public Value detached() {
        return data instanceof StoredBodies.Body ? new Value(type, data(), encoding, lossy) : this;
    }

    /** As DATALENGTH gives it. It reads no stored body. */
    public int size() {
        return data instanceof StoredBodies.Body body ? body.size() : bytes().length;
    }

    public Kind kind() {
        return type.kind();
    }

    public boolean isNull() {
        return data == null;
    }

    public boolean isTrue() {
        return data != null && as(Kind.BIT).whole() != 0;
    }

    public boolean isFalse() {
        return data != null && !isTrue();
    }

    public Value as(SqlType target) {
        return SqlConversions.convert(this, target, 0);
    }

    public Value as(Kind target) {
        return kind() == target ? this : as(target.type().castFrom(this));
    }

    /** As COLLATE gives it. */
    public Value collated(Token collation) {
        SqlType collated = type.collated(collation);
        return type.isNarrow() && !collated.codePage().equals(type.codePage())
                ? as(collated.unsized())
                : new Value(collated, data, encoding, lossy);
    }

    /** As the result of an operation on these values, whose code page and losses it takes over. */
    public Value madeFrom(List<Value> operands) {
        CodePage codePage = operands.stream()
                .map(Value::codePage)
                .filter(page -> !page.equals(CodePage.DEFAULT))
                .findFirst()
                .orElse(type.codePage());
        return new Value(kind().isText() ? type.in(codePage) : type, data, encoding, lossy)
                .afterLoss(operands.stream().anyMatch(Value::lossy));
    }

    /** Marks the value as lossy if an input was, unless it is text that has kept none of the question marks. */
    public Value afterLoss(boolean lost) {
        boolean shows = lost && (data instanceof String text ? text.contains("?") : data instanceof byte[]);
        return shows ? new Value(type, data, encoding, true) : this;
    }

    /**
     * The code page that the value gets as varchar. For a body that was sent as text, it is one that has all its
     * characters.
     */
    CodePage codePage() {
        return encoding.text() && !CodePage.DEFAULT.charset().equals(encoding.charset())
                ? CodePage.UNICODE
                : type.codePage();
    }

    /** The value as text, converted as CAST would. This and the accessors below need a value that is not NULL. */
    public String text() {
        return (String) requireNonNull(kind().isText() ? data : as(Kind.NVARCHAR).data);
    }

    public long whole() {
        return (Long) requireNonNull(kind().isWhole() ? data : as(Kind.BIGINT).data);
    }

    public int integer() {
        return (int) as(Kind.INT).whole();
    }

    public BigDecimal decimal() {
        if (data instanceof BigDecimal number) {
            return number;
        }
        if (data instanceof Double number) {
            return BigDecimal.valueOf(number);
        }
        return kind().isText() ? SqlConversions.number(text(), Kind.DECIMAL) : BigDecimal.valueOf(whole());
    }

    public byte[] bytes() {
        return (byte[]) requireNonNull(as(Kind.VARBINARY).data());
    }

    public UUID uuid() {
        return (UUID) requireNonNull(as(Kind.UNIQUEIDENTIFIER).data);
    }

    public LocalDateTime dateTime() {
        return (LocalDateTime) requireNonNull(kind().isTemporal() ? data : as(Kind.DATETIME2).data);
    }

    /** As a result set shows it. */
    @Override
    public String toString() {
        if (data == null) {
            return "NULL";
        }
        int style = kind().isTemporal() ? 121 : 1;
        return kind().isText()
                ? text()
                : SqlConversions.convertWithoutLimit(this, Kind.NVARCHAR.type(), style)
                        .text();
    }
}
