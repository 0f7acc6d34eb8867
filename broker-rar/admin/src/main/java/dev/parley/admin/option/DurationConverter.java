package dev.parley.admin.option;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a length of time such as {@code 90s} or {@code 7d}. */
public final class DurationConverter implements ITypeConverter<Duration> {

    private static final Pattern AGE = Pattern.compile("(\\d{1,9})([smhd])");
    private static final Map<String, ChronoUnit> UNITS =
            Map.of("s", ChronoUnit.SECONDS, "m", ChronoUnit.MINUTES, "h", ChronoUnit.HOURS, "d", ChronoUnit.DAYS);

    @Override
    public Duration convert(String text) {
        Matcher age = AGE.matcher(text.equals("0") ? "0s" : text);
        if (!age.matches()) {
            throw new TypeConversionException(
                    "'" + text + "' is no length of time. Give one such as 30s, 10m, 12h or 7d.");
        }
        return Duration.of(Long.parseLong(age.group(1)), UNITS.get(age.group(2)));
    }
}
