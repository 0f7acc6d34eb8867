package dev.parley.engine.failure;

import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.model.Digests;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reduces a root cause to what the failures of one kind have in common. */
public final class RootCauses {

    /** A cause that is set aside is stored up to this length. */
    private static final int LONGEST = 1_000;

    /** A longer line was cut at a place that depends on the lengths of its values, so only this much of it counts. */
    private static final int COMPARED = 700;

    private static final int ID_LENGTH = 8;
    private static final Pattern CLASS_NAME = Pattern.compile("(?:[\\w$]++\\.)++[\\w$]++(?:: |$)");

    /** An error's code, as in "ORA-00060:" or "HTTP 503". It tells one cause from another, so it is no value. */
    private static final String CODE = "^[A-Z]++-?\\d++:|\\b(?i:http|status|error|code|sqlstate)\\W{1,3}+\\d\\w*+(?!-)";

    /** A text in single quotes, an e-mail address, or a word with a digit in it, such as a number, an id or a time. */
    private static final String VALUE =
            "(?<!\\w)'[^']*+'|(?<![\\w.+-])[\\w.+-]++@[\\w.-]++|(?<![\\w-])[\\w-]*\\d[\\w-]*+(?:[.,:]\\d[\\w-]*+)*+";

    private static final Pattern CODE_OR_VALUE = Pattern.compile("(" + CODE + ")|" + VALUE);

    private RootCauses() {}

    /** With the next line, if the first ends in a colon. */
    public static String firstLine(String rootCause) {
        String line = rootCause
                .strip()
                .replaceFirst("\\A(.*:)\\h*+\\R\\s*+", "$1 ")
                .lines()
                .findFirst()
                .orElse("");
        return line.codePointCount(0, line.length()) <= LONGEST
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LONGEST));
    }

    /** The first line, with {@code #} for each value. The name of an exception's class stays whole. */
    static String patternOf(String rootCause) {
        String line = firstLine(rootCause);
        Matcher name = CLASS_NAME.matcher(line);
        int start = name.lookingAt() ? name.end() : 0;
        return line.substring(0, start)
                + CODE_OR_VALUE.matcher(line.substring(start)).replaceAll(found -> found.group(1) == null ? "#" : "$1");
    }

    static String idOf(String rootCause) {

        String pattern = patternOf(rootCause);
        return Digests.idOf(pattern.substring(0, Math.min(pattern.length(), COMPARED)))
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
