package dev.parley.tsql.security;

import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Tokens;

/** Refusals that name what Parley does not have. */
final class Unsupported {

    private Unsupported() {}

    static void refuse(Tokens tokens, String words, String remedy) {
        if (tokens.is(words)) {
            throw error(tokens.at(), words, remedy);
        }
    }

    static ScriptError error(ScriptPosition at, String what, String remedy) {
        return at.error(SqlErrorNumber.NOT_SUPPORTED, what + " is not supported. " + remedy);
    }
}
