package dev.parley.tsql.syntax;

import java.util.List;

/**
 * Where a statement is, and its first words.
 *
 * @param words never hold a string, which could be a password
 */
public record StatementOrigin(ScriptPosition at, String words) {

    private static final int ENOUGH = 50;

    /** Describes the statement whose tokens have been read since {@code start}. */
    public static StatementOrigin of(Tokens tokens, int start) {
        List<Token> read = tokens.since(start);
        StringBuilder words = new StringBuilder();
        for (Token token : read) {
            boolean named = token.kind() == Token.Kind.WORD
                    || token.kind() == Token.Kind.DELIMITED
                    || token.kind() == Token.Kind.VARIABLE;
            if (!words.isEmpty()
                    && (words.length() > ENOUGH || !(named || token.isAny(".", "::")) || token.isAny("AS"))) {
                break;
            }
            boolean joined = words.isEmpty() || !named || ".:".indexOf(words.charAt(words.length() - 1)) >= 0;
            words.append(joined ? "" : " ").append(token.text());
        }
        return new StatementOrigin(read.get(0).at(), words.toString());
    }

    public Notice notice(String verb, String reason) {
        return new Notice(at, verb + " " + words + ": " + reason);
    }

    public ScriptError refusal(String reason) {
        return at.error(SqlErrorNumber.NOT_SUPPORTED, words + " is not supported: " + reason);
    }
}
