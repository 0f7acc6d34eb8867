package dev.parley.engine.selector;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** The pattern of a LIKE. Not a regular expression, whose backtracking a few wildcards would make endless. */
final class LikePattern {
    static final int NO_ESCAPE = -1;
    private static final int ANY_ONE = -2;
    private static final int ANY_RUN = -3;

    private final int[] parts;

    private LikePattern(int[] parts) {
        this.parts = parts;
    }

    /** Empty if the last character is an escape with nothing to escape. */
    static Optional<LikePattern> of(String pattern, int escape) {
        IntStream.Builder parts = IntStream.builder();
        boolean escaped = false;
        for (int character : pattern.codePoints().toArray()) {
            if (escaped) {
                parts.add(character);
            } else if (character != escape) {
                parts.add(
                        switch (character) {
                            case '_' -> ANY_ONE;
                            case '%' -> ANY_RUN;
                            default -> character;
                        });
            }
            escaped = !escaped && character == escape;
        }
        return escaped
                ? Optional.empty()
                : Optional.of(new LikePattern(parts.build().toArray()));
    }

    boolean matches(String value) {
        int[] text = value.codePoints().toArray();
        int part = 0;
        int lastRun = -1;
        int runEnd = 0;
        int at = 0;
        while (at < text.length) {
            if (part < parts.length && parts[part] == ANY_RUN) {
                lastRun = part++;
                runEnd = at;
            } else if (part < parts.length && (parts[part] == ANY_ONE || parts[part] == text[at])) {
                part++;
                at++;
            } else if (lastRun < 0) {
                return false;
            } else {
                part = lastRun + 1;
                at = ++runEnd;
            }
        }
        return Arrays.stream(parts, part, parts.length).allMatch(left -> left == ANY_RUN);
    }
}
