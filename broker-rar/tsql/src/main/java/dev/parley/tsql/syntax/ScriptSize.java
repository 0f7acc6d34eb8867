package dev.parley.tsql.syntax;

/** The limits on how much of a script is held in memory at one time. */
public final class ScriptSize {

    /** In bytes for a file, and in characters for text. */
    public static final int LONGEST = 8 << 20;

    private static final int MOST_TOKENS = 500_000;

    private ScriptSize() {}

    public static void requireLength(long length, String what, ScriptPosition at) {
        if (length > LONGEST) {
            throw at.error(
                    SqlErrorNumber.TOO_LARGE,
                    what + " is longer than the limit of " + (LONGEST >> 20)
                            + " MiB. Split the script, or send large bodies through the API.");
        }
    }

    public static void requireTokens(int count, String what, ScriptPosition at) {
        if (count > MOST_TOKENS) {
            throw at.error(
                    SqlErrorNumber.TOO_LARGE,
                    what + " has more than the limit of " + MOST_TOKENS + " words, values and signs. Split it.");
        }
    }
}
