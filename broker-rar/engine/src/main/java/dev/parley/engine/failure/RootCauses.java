package dev.parley.engine.failure;

import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.model.Digests;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reduces a root cause to what the failures of one kind have in common. */
public final class RootCauses {

    private static final int LONGEST = 300;
    private static final int ID_LENGTH = 8;
    private static final Pattern CLASS_NAME = Pattern.compile("(?:[\\w$]++\\.)++[\\w$]++(?:: |$)");

    /** A quoted text, an address, or a word with a digit in it, such as a number, an id or a time. */
    private static final Pattern VALUE = Pattern.compile(
            "(?<!\\w)'[^']*+'|\"[^\"]*+\"|[\\w.+-]++@[\\w.-]++|(?<![\\w-])[\\w-]*\\d[\\w-]*+(?:[.,:]\\d[\\w-]*+)*+");

    private RootCauses() {}

    static String firstLine(String rootCause) {
        String line = rootCause.strip().lines().findFirst().orElse("");
        return line.codePointCount(0, line.length()) <= LONGEST
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LONGEST));
    }

    /** The first line, with {@code #} for each value. The name of an exception's class stays whole. */
    static String patternOf(String rootCause) {
        String line = firstLine(rootCause);
        Matcher name = CLASS_NAME.matcher(line);
        int start = name.lookingAt() ? name.end() : 0;
        return line.substring(0, start) + VALUE.matcher(line.substring(start)).replaceAll("#");
    }

    static String idOf(String rootCause) {
        // A long line is cut at a place that depends on the lengths of its values, so only its start counts.
        String pattern = patternOf(rootCause);
        return Digests.idOf(pattern.substring(0, Math.min(pattern.length(), LONGEST / 2)))
                .toString()
                .substring(0, ID_LENGTH);
    }

    /** Returns the id in lower case. */
    public static String checkedId(String causeId) {
        if (!ArgumentChecks.given(causeId, "cause's id").matches("\\p{XDigit}{" + ID_LENGTH + "}")) {
            throw ArgumentChecks.invalid(
                    "'" + causeId + "' is no cause's id. Give the eight digits that the list of failures shows.");
        }
        return causeId.toLowerCase(Locale.ROOT);
    }
}
