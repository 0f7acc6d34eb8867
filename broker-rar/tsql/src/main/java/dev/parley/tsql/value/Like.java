package dev.parley.tsql.value;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A LIKE pattern. Matching takes time in proportion to the text times the pattern, whatever they hold. */
public final class Like {

    private static final int LONGEST = 8000;

    private final List<IntPredicate> parts = new ArrayList<>();
    private final Set<Integer> runs = new HashSet<>();
    private final boolean exact;

    /**
     * Compiles a pattern.
     *
     * @param escape the ESCAPE character, or nothing
     */
    public Like(String written, String escape, boolean exact) {
        if (written.length() > LONGEST) {
            throw new BrokerException(
                    SqlErrorNumber.STRING_TRUNCATED,
                    "The pattern has " + written.length() + " characters, and the limit is " + LONGEST
                            + ". Shorten it.");
        }
        this.exact = exact;
        String pattern = folded(written);
        int at = 0;
        while (at < pattern.length()) {
            char c = pattern.charAt(at++);
            int close = pattern.indexOf(']', at);
            if (folded(escape).indexOf(c) == 0 && at < pattern.length()) {
                char escaped = pattern.charAt(at++);
                parts.add(found -> found == escaped);
            } else if (c == '[' && close > at) {
                parts.add(oneOf(pattern.substring(at, close)));
                at = close + 1;
            } else if (c == '%') {
                runs.add(parts.size());
                parts.add(found -> true);
            } else {
                parts.add(found -> c == '_' || found == c);
            }
        }
    }

    public boolean matches(String written) {
        return matchesFrom(folded(written), 0);
    }

    /** The first index from which the rest of a text matches, or -1. */
    public int firstMatchingEnd(String written) {
        String text = folded(written);
        return IntStream.range(0, text.length())
                .filter(start -> matchesFrom(text, start))
                .findFirst()
                .orElse(-1);
    }

    private boolean matchesFrom(String text, int start) {
        int part = 0;
        int at = start;
        int lastRun = -1;
        int runEnd = 0;
        while (at < text.length()) {
            if (isRun(part)) {
                lastRun = part++;
                runEnd = at;
            } else if (part < parts.size() && parts.get(part).test(text.charAt(at))) {
                part++;
                at++;
            } else if (lastRun >= 0) {
                part = lastRun + 1;
                at = ++runEnd;
            } else {
                return false;
            }
        }
        return IntStream.range(part, parts.size()).allMatch(this::isRun);
    }

    private boolean isRun(int part) {
        return runs.contains(part);
    }

    private String folded(String text) {
        return exact ? text : text.toLowerCase(Locale.ROOT);
    }

    private static IntPredicate oneOf(String set) {
        boolean negated = set.length() > 1 && set.startsWith("^");
        StringBuilder ranges = new StringBuilder();
        int at = negated ? 1 : 0;
        while (at < set.length()) {
            boolean range = at + 2 < set.length() && set.charAt(at + 1) == '-';
            ranges.append(set.charAt(at)).append(set.charAt(range ? at + 2 : at));
            at += range ? 3 : 1;
        }
        return c -> negated
                != IntStream.range(0, ranges.length() / 2)
                        .anyMatch(range -> c >= ranges.charAt(2 * range) && c <= ranges.charAt(2 * range + 1));
    }
}
