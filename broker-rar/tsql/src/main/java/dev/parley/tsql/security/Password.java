package dev.parley.tsql.security;

import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Tokens;
import org.jspecify.annotations.Nullable;

/** A password from a statement. It has no text form, so that it cannot reach a log. */
final class Password {

    private final String text;

    private Password(String text) {
        this.text = text;
    }

    /** Reads from the equals sign on. A password that {@code protects} something must not be empty. */
    static Password read(Tokens tokens, boolean protects) {
        tokens.expect("=");
        ScriptPosition at = tokens.at();
        String text = tokens.string();
        if (protects && text.isEmpty()) {
            throw at.error(SqlErrorNumber.PASSWORD_EMPTY, "The password is empty. Give one that is hard to guess.");
        }
        return new Password(text);
    }

    static @Nullable String textOf(@Nullable Password password) {
        return password == null ? null : password.text;
    }

    String text() {
        return text;
    }
}
