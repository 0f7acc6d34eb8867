package dev.parley.tsql.value;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.SqlType.Kind;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates and times from and to text, in CONVERT's styles. */
public final class Dates {

    /** Day 0, and the date of a value that has only a time. */
    public static final LocalDateTime ZERO = LocalDateTime.of(1900, 1, 1, 0, 0);

    private static final long TICKS_PER_SECOND = 300;
    private static final Pattern TEXT = Pattern.compile(
            "(?i)(?:(?<y>\\d{4})[-/.]?(?<m>\\d\\d?)[-/.]?(?<d>\\d\\d?)"
                    + "|(?<a>\\d\\d?)[-/.](?<b>\\d\\d?)[-/.](?<c>\\d{4}))?[T ]*"
                    + "(?:(?<h>\\d\\d?):(?<n>\\d\\d?)(?::(?<s>\\d\\d?)(?:\\.(?<f>\\d{1,9})|:(?<ms>\\d{1,3}))?)? *(?<half>[AP]M)?Z?)?");

    private Dates() {}

    static LocalDateTime convert(Value from, SqlType to, int style) {
        LocalDateTime time;
        if (from.kind().isTemporal()) {
            time = from.dateTime();
        } else if (from.kind().isText()) {
            time = parse(from.text(), style);
        } else if (from.kind().isNumber()) {
            time = ZERO.plus(Duration.ofMillis(Math.round(from.decimal().doubleValue() * 86_400_000)));
        } else if (from.kind().isBinary() && to.kind() == Kind.DATETIME) {
            long packed = from.whole();
            time = ZERO.plusDays(packed >> 32)
                    .plus(Duration.ofMillis(Math.round((int) packed * 1000.0 / TICKS_PER_SECOND)));
        } else {
            throw SqlConversions.refused(from, to);
        }
        if (time.getYear() < 1 || time.getYear() > 9999) {
            throw SqlConversions.overflow("the year " + time.getYear(), to);
        }
        long unit = BigInteger.TEN.pow(9 - to.scale()).longValue();
        LocalDateTime rounded =
                time.withNano(0).plusNanos((time.get(ChronoField.NANO_OF_SECOND) + unit / 2) / unit * unit);
        return switch (to.kind()) {
            case DATE -> time.truncatedTo(ChronoUnit.DAYS);
            case TIME -> ZERO.with(rounded.toLocalTime());
            default -> rounded;
        };
    }

    /** A datetime's eight bytes: days since day 0, then ticks since midnight. */
    static long packed(LocalDateTime time) {
        long ticks = Math.round(time.toLocalTime().toNanoOfDay() / 1e9 * TICKS_PER_SECOND);
        return (ChronoUnit.DAYS.between(ZERO.toLocalDate(), time.toLocalDate()) << 32) | ticks;
    }

    static String format(LocalDateTime time, SqlType type, int style) {
        String fraction = type.scale() == 0 ? "" : "." + "S".repeat(type.scale());
        String pattern = switch (style == 0 && type.kind() != Kind.DATETIME ? 121 : style) {
            case 0, 100 -> "MMM ppd yyyy| |pph:mma";
            case 9, 109 -> "MMM ppd yyyy| |pph:mm:ss:SSSa";
            case 13, 113 -> "dd MMM yyyy| |HH:mm:ss:SSS";
            case 20, 120 -> "yyyy-MM-dd| |HH:mm:ss";
            case 21, 25, 121 -> "yyyy-MM-dd| |HH:mm:ss" + fraction;
            case 126, 127 -> "yyyy-MM-dd|'T'|HH:mm:ss" + (time.get(ChronoField.NANO_OF_SECOND) == 0 ? "" : fraction);
            case 8, 24, 108 -> "HH:mm:ss";
            case 14, 114 -> "HH:mm:ss:SSS";
            case 23 -> "yyyy-MM-dd";
            case 101 -> "MM/dd/yyyy";
            case 102 -> "yyyy.MM.dd";
            case 103 -> "dd/MM/yyyy";
            case 104 -> "dd.MM.yyyy";
            case 105 -> "dd-MM-yyyy";
            case 106 -> "dd MMM yyyy";
            case 107 -> "MMM dd, yyyy";
            case 110 -> "MM-dd-yyyy";
            case 111 -> "yyyy/MM/dd";
            case 112 -> "yyyyMMdd";
            default ->
                throw new BrokerException(
                        SqlErrorNumber.BAD_DATE_STYLE,
                        "Style " + style + " is not one that Parley has for dates. Use 121 or 126.");
        };
        // The bars separate the date from the time, for the types that have only one of them.
        String shown = switch (type.kind()) {
            case DATE -> pattern.replaceFirst("\\|.*", "");
            case TIME -> pattern.replaceFirst(".*\\|", "");
            default -> pattern.replace("|", "");
        };
        return DateTimeFormatter.ofPattern(shown, Locale.US).format(time);
    }

    public static LocalDateTime parse(String text, int style) {
        Matcher parts = TEXT.matcher(text.strip());
        String refusal =
                "The text " + SqlConversions.shown(text) + " is no date or time. Write it as 2030-12-31 23:59:59.";
        if (!parts.matches()) {
            throw new BrokerException(SqlErrorNumber.BAD_DATE, refusal);
        }
        try {
            return date(parts, style >= 103 && style <= 105).atTime(time(parts));
        } catch (DateTimeException e) {
            throw new BrokerException(SqlErrorNumber.BAD_DATE, refusal, e);
        }
    }

    private static LocalDate date(Matcher parts, boolean dayFirst) {
        if (parts.group("c") != null) {
            return LocalDate.of(part(parts, "c"), part(parts, dayFirst ? "b" : "a"), part(parts, dayFirst ? "a" : "b"));
        }
        return parts.group("y") == null
                ? ZERO.toLocalDate()
                : LocalDate.of(part(parts, "y"), part(parts, "m"), part(parts, "d"));
    }

    private static LocalTime time(Matcher parts) {
        String half = parts.group("half");
        int hour = half == null ? part(parts, "h") : part(parts, "h") % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
        int nanos = parts.group("f") == null
                ? part(parts, "ms") * 1_000_000
                : Integer.parseInt((parts.group("f") + "00000000").substring(0, 9));
        return LocalTime.of(hour, part(parts, "n"), part(parts, "s"), nanos);
    }

    private static int part(Matcher parts, String name) {
        return parts.group(name) == null ? 0 : Integer.parseInt(parts.group(name));
    }
}
