package dev.parley.tsql.syntax;

import java.util.Arrays;

/**
 * One word, literal or symbol.
 *
 * @param key what a keyword or symbol is compared with: the text in upper case, or nothing for any other kind
 */
public record Token(Kind kind, String text, String key, ScriptPosition at) {

    /** What a token is. */
    public enum Kind {
        WORD,
        DELIMITED,
        STRING,
        NUMBER,
        BINARY,
        VARIABLE,
        SYMBOL,
        END
    }

    /** A name or a string without its delimiters. */
    public String content() {
        if (kind != Kind.STRING && kind != Kind.DELIMITED) {
            return text;
        }
        String close = text.substring(text.length() - 1);
        int start = kind == Kind.STRING ? text.indexOf('\'') : 0;
        return text.substring(start + 1, text.length() - 1).replace(close + close, close);
    }

    public boolean isAny(String... keys) {
        return Arrays.asList(keys).contains(key);
    }

    /** Whether a password follows this word. */
    boolean announcesPassword() {
        return isAny("PASSWORD", "OLD_PASSWORD");
    }

    String describe() {
        if (kind == Kind.END) {
            return "the end of the batch";
        }
        if (Character.isISOControl(text.charAt(0))) {
            return String.format("the control character U+%04X", (int) text.charAt(0));
        }
        String start = text.lines().findFirst().orElse("");
        String shown = text.length() > 60 || !start.equals(text)
                ? start.substring(0, Math.min(60, start.length())) + "..."
                : text;
        return kind == Kind.STRING ? "the string " + shown : "'" + shown + "'";
    }
}
