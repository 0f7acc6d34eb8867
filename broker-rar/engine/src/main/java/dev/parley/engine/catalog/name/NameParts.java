package dev.parley.engine.catalog.name;

import dev.parley.BrokerException;
import dev.parley.engine.error.ErrorNumber;
import java.util.ArrayList;
import java.util.List;

/** Splits one dotted name. Written by hand because every RECEIVE names its queue. */
final class NameParts {

    private final String text;
    private int at;

    NameParts(String text) {
        this.text = text;
    }

    QualifiedName read() {
        List<String> parts = new ArrayList<>(3);
        do {
            parts.add(part());
        } while (take('.'));
        if (at < text.length()) {
            throw malformed("unexpected " + text.charAt(at) + " at character " + (at + 1));
        }
        int count = parts.size();
        if (count > 3) {
            throw malformed(ErrorNumber.TOO_MANY_NAME_PARTS, "it has more than three parts");
        }
        if (parts.get(0).isEmpty() || parts.get(count - 1).isEmpty()) {
            throw malformed("a part is empty");
        }
        String schema = count == 1 ? "" : parts.get(count - 2);
        return new QualifiedName(schema.isEmpty() ? QualifiedName.DEFAULT_SCHEMA : schema, parts.get(count - 1));
    }

    private String part() {
        skipSpaces();
        if (take('[')) {
            return quoted(']');
        }
        if (take('"')) {
            return quoted('"');
        }
        int start = at;
        while (at < text.length() && ".[]\"".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return text.substring(start, at).strip();
    }

    private String quoted(char close) {
        StringBuilder part = new StringBuilder();
        do {
            int end = text.indexOf(close, at);
            if (end < 0) {
                throw malformed("the closing " + close + " is missing");
            }
            part.append(text, at, end + 1);
            at = end + 1;
        } while (take(close));
        skipSpaces();
        return part.substring(0, part.length() - 1);
    }

    private void skipSpaces() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    private boolean take(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        if (found) {
            at++;
        }
        return found;
    }

    private BrokerException malformed(String cause) {
        return malformed(BrokerException.INVALID_ARGUMENT, cause);
    }

    private BrokerException malformed(int errorNumber, String cause) {
        return new BrokerException(
                errorNumber,
                "The name '" + text + "' is malformed: " + cause
                        + ". Write name or schema.name, with [brackets] around a part that holds a dot or a quote.");
    }
}
