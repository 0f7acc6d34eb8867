package dev.parley.engine.catalog.name;

import java.text.Normalizer;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Recognises names that a reader takes for the same: they differ only in case, or in how Unicode writes an accent. */
public final class Spelling {

    private static final Pattern LETTER = Pattern.compile("\\X");

    private Spelling() {}

    /** False for names that are equal. */
    public static boolean looksAlike(String name, @Nullable String other) {
        return other != null && !name.equals(other) && composed(name).equalsIgnoreCase(composed(other));
    }

    /** Says how a known name differs from a wanted one that looks like it. {@code subject} describes the known one. */
    public static String difference(String subject, String known, String wanted) {
        List<String> has = letters(known);
        List<String> given = letters(wanted);
        return IntStream.range(0, Math.min(has.size(), given.size()))
                .filter(at -> !has.get(at).equalsIgnoreCase(given.get(at)))
                .mapToObj(at ->
                        "Names are compared by code point: %s has %s where the given name has %s. Copy the name from its definition."
                                .formatted(subject, codePoints(has.get(at)), codePoints(given.get(at))))
                .findFirst()
                .orElse("Names are case-sensitive: " + subject + " differs only in case.");
    }

    private static String composed(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC);
    }

    private static List<String> letters(String name) {
        return LETTER.matcher(name).results().map(MatchResult::group).toList();
    }

    private static String codePoints(String letter) {
        return letter.codePoints().mapToObj("U+%04X"::formatted).collect(Collectors.joining(" "));
    }
}
