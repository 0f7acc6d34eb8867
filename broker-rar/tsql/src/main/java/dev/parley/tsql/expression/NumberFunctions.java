package dev.parley.tsql.expression;

import static dev.parley.tsql.expression.Functions.strict;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.SqlType.Kind;
import dev.parley.tsql.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The functions on numbers, dates and times. */
final class NumberFunctions {

    private NumberFunctions() {}

    static Functions.@Nullable Definition find(String name) {
        return switch (name) {
            case "ABS" -> strict(1, 1, call -> like(call, call.get(0).decimal().abs()));
            case "SIGN" -> strict(1, 1, call -> call.get(0).decimal().signum());
            case "FLOOR" -> strict(1, 1, call -> whole(call, RoundingMode.FLOOR));
            case "CEILING" -> strict(1, 1, call -> whole(call, RoundingMode.CEILING));
            case "ROUND" ->
                strict(
                        2,
                        2,
                        call -> like(
                                call,
                                call.get(0)
                                        .decimal()
                                        .setScale(
                                                Math.max(
                                                        -SqlType.MAX_PRECISION,
                                                        Math.min(SqlType.MAX_PRECISION, call.integer(1))),
                                                RoundingMode.HALF_UP)));
            case "POWER" -> strict(2, 2, NumberFunctions::power);
            case "RAND" ->
                strict(
                        0,
                        0,
                        call -> Value.of(Kind.FLOAT, ThreadLocalRandom.current().nextDouble()));
            case "GETDATE", "CURRENT_TIMESTAMP" -> clock(ZoneId.systemDefault(), Kind.DATETIME);
            case "SYSDATETIME" -> clock(ZoneId.systemDefault(), Kind.DATETIME2);
            case "GETUTCDATE" -> clock(ZoneOffset.UTC, Kind.DATETIME);
            case "SYSUTCDATETIME" -> clock(ZoneOffset.UTC, Kind.DATETIME2);
            case "DATEADD" -> strict(3, 3, NumberFunctions::dateAdd);
            case "DATEDIFF" -> strict(3, 3, call -> Value.of(dateDiff(call)).as(Kind.INT));
            case "DATEDIFF_BIG" -> strict(3, 3, NumberFunctions::dateDiff);
            case "DATEPART" -> strict(2, 2, call -> call.get(1).dateTime().get(field(call.text(0))));
            case "YEAR", "MONTH", "DAY" ->
                strict(1, 1, call -> call.get(0).dateTime().get(field(name)));
            default -> null;
        };
    }

    private static Value like(Functions.Arguments call, BigDecimal result) {
        return Value.of(Kind.DECIMAL, result).as(call.get(0).type());
    }

    private static Value whole(Functions.Arguments call, RoundingMode direction) {
        Value result = like(call, call.get(0).decimal().setScale(0, direction));
        return result.kind() == Kind.DECIMAL ? result.as(SqlType.decimal(SqlType.MAX_PRECISION, 0)) : result;
    }

    private static Value power(Functions.Arguments call) {
        double result = Math.pow(
                call.get(0).decimal().doubleValue(), call.get(1).decimal().doubleValue());
        if (!Double.isFinite(result)) {
            throw new BrokerException(
                    SqlErrorNumber.ARITHMETIC_OVERFLOW, "Arithmetic overflow: the power is out of range.");
        }
        return like(call, BigDecimal.valueOf(result));
    }

    private static Functions.Definition clock(ZoneId zone, Kind kind) {
        return strict(
                0,
                0,
                call -> Value.of(kind, LocalDateTime.ofInstant(call.session().now(), zone)));
    }

    private static Value dateAdd(Functions.Arguments call) {
        Value start =
                call.get(2).kind().isTemporal() ? call.get(2) : call.get(2).as(Kind.DATETIME);
        try {
            LocalDateTime later =
                    start.dateTime().plus(call.integer(1), field(call.text(0)).getBaseUnit());
            return Value.of(Kind.DATETIME2, later).as(start.type());
        } catch (DateTimeException e) {
            throw new BrokerException(SqlErrorNumber.DATE_OVERFLOW, "DATEADD goes beyond the range of dates.", e);
        }
    }

    /** As in SQL Server, counts the boundaries of the unit between two times, and not the whole units. */
    private static long dateDiff(Functions.Arguments call) {
        ChronoField field = field(call.text(0));
        LocalDateTime start = call.get(1).dateTime();
        LocalDateTime end = call.get(2).dateTime();
        if (field == ChronoField.YEAR || field == ChronoField.MONTH_OF_YEAR) {
            ChronoField count = field == ChronoField.YEAR ? field : ChronoField.PROLEPTIC_MONTH;
            return end.getLong(count) - start.getLong(count);
        }
        return start.truncatedTo(field.getBaseUnit()).until(end.truncatedTo(field.getBaseUnit()), field.getBaseUnit());
    }

    private static ChronoField field(String part) {
        return switch (part.toUpperCase(Locale.ROOT)) {
            case "YEAR", "YY", "YYYY" -> ChronoField.YEAR;
            case "MONTH", "MM", "M" -> ChronoField.MONTH_OF_YEAR;
            case "DAY", "DD", "D" -> ChronoField.DAY_OF_MONTH;
            case "HOUR", "HH" -> ChronoField.HOUR_OF_DAY;
            case "MINUTE", "MI", "N" -> ChronoField.MINUTE_OF_HOUR;
            case "SECOND", "SS", "S" -> ChronoField.SECOND_OF_MINUTE;
            case "MILLISECOND", "MS" -> ChronoField.MILLI_OF_SECOND;
            case "MICROSECOND", "MCS" -> ChronoField.MICRO_OF_SECOND;
            default ->
                throw new BrokerException(
                        SqlErrorNumber.BAD_DATE_PART,
                        "The date part '" + part + "' is not supported. Use year, month, day or a smaller one.");
        };
    }
}
