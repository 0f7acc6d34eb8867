package dev.parley.engine.selector;

import dev.parley.BrokerException;
import dev.parley.engine.error.ArgumentChecks;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words, literals and signs of a selector, read one at a time. */
final class SelectorTokens {
    enum Kind {
        IDENTIFIER,
        STRING,
        NUMBER,
        SIGN,
        END
    }

    /** A keyword counts as a sign, and is in upper case. */
    record Token(Kind kind, String text, int at) {}

    private static final Set<String> KEYWORDS =
            Set.of("NULL", "TRUE", "FALSE", "NOT", "AND", "OR", "BETWEEN", "LIKE", "IN", "IS", "ESCAPE");
    private static final Pattern SIGN = Pattern.compile("<>|<=|>=|[-+*/=<>(),]");
    private static final Pattern NUMBER =
            Pattern.compile("0[xX]\\p{XDigit}+[lL]?|\\d+[lL]|(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?[fFdD]?");
    private static final int QUOTED_AROUND = 60;

    private final String text;
    private int at;
    private Token next;

    SelectorTokens(String text) {
        this.text = text;
        next = read();
    }

    Token peek() {
        return next;
    }

    Token take() {
        Token taken = next;
        next = read();
        return taken;
    }

    boolean isAt(String... signs) {
        return next.kind() == Kind.SIGN && List.of(signs).contains(next.text());
    }

    boolean skip(String sign) {
        boolean found = isAt(sign);
        if (found) {
            take();
        }
        return found;
    }

    void require(String sign) {
        if (!skip(sign)) {
            throw expected(sign);
        }
    }

    String string() {
        if (next.kind() != Kind.STRING) {
            throw expected("a string in single quotes");
        }
        return take().text();
    }

    BrokerException expected(String what) {
        return wrong(
                next.at(),
                "expected " + what + ", but found " + (next.kind() == Kind.END ? "the end" : "'" + next.text() + "'"));
    }

    BrokerException wrong(int index, String problem) {
        int from = Math.max(0, index - QUOTED_AROUND);
        int to = Math.min(text.length(), index + QUOTED_AROUND);
        return ArgumentChecks.invalid("The selector \"%s%s%s\" is wrong at position %d: %s."
                .formatted(
                        from > 0 ? "..." : "",
                        text.substring(from, to),
                        to < text.length() ? "..." : "",
                        index + 1,
                        problem));
    }

    private Token read() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        int start = at;
        if (at == text.length()) {
            return new Token(Kind.END, "", start);
        }
        if (text.charAt(at) == '\'') {
            return new Token(Kind.STRING, quoted(), start);
        }
        if (Character.isJavaIdentifierStart(text.codePointAt(at))) {
            return word();
        }
        Kind kind = advance(NUMBER) ? Kind.NUMBER : Kind.SIGN;
        if (kind == Kind.SIGN && !advance(SIGN)) {
            throw wrong(start, "'" + Character.toString(text.codePointAt(start)) + "' has no meaning in a selector");
        }
        return new Token(kind, text.substring(start, at), start);
    }

    private boolean advance(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        boolean found = matcher.lookingAt();
        if (found) {
            at = matcher.end();
        }
        return found;
    }

    private Token word() {
        int start = at;
        while (at < text.length() && Character.isJavaIdentifierPart(text.codePointAt(at))) {
            at = text.offsetByCodePoints(at, 1);
        }
        String word = text.substring(start, at);
        String upper = word.toUpperCase(Locale.ROOT);
        return KEYWORDS.contains(upper) ? new Token(Kind.SIGN, upper, start) : new Token(Kind.IDENTIFIER, word, start);
    }

    private String quoted() {
        int start = at;
        do {
            at = text.indexOf('\'', at + 1) + 1;
            if (at == 0) {
                throw wrong(start, "the string has no closing quote");
            }
        } while (text.startsWith("'", at));
        return text.substring(start + 1, at - 1).replace("''", "'");
    }
}
