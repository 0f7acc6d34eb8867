package dev.parley.tsql.run;

import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.List;

/**
 * Where a statement is, and its first words.
 *
 * @param words never hold a string, which could be a password
 */
record StatementOrigin(ScriptPosition at, String words) {

    private static final int ENOUGH = 50;

    /** Describes the statement whose tokens have been read since {@code start}. */
    static StatementOrigin of(Tokens tokens, int start) {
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

    Notice notice(String verb, String reason) {
        return new Notice(at, verb + " " + words + ": " + reason);
    }

    ScriptError refusal(String reason) {
        return at.error(SqlErrorNumber.NOT_SUPPORTED, words + " is not supported: " + reason);
    }
}
