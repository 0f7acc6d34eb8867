package dev.parley.tsql.deploy;

import dev.parley.tsql.syntax.Token;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Says what to write in place of the code that a deployment passes over. */
public final class PortingAdvice {
    private static final String IN_SQL =
            "in PL/pgSQL with parley.begin_dialog, parley.send or parley.post (see \"Sending from SQL\", docs/guides/sql.md), or in Java.";
    private static final Pattern SENDS = Pattern.compile("(?i)\\b(BEGIN\\s+DIALOG|SEND\\s+ON\\s+CONVERSATION)\\b");

    private static final Pattern CALLS = Pattern.compile("(?i)\\bEXEC(UTE)?+\\s++(?!AS\\b)");

    private PortingAdvice() {}

    /** For a procedure, a trigger or a function. {@code title} is its kind and its name. */
    public static String ofBody(String title, List<Token> source) {
        String text = textOf(source);
        String advice;
        if (source.stream().anyMatch(token -> token.isAny("RECEIVE"))) {
            advice = "It receives: port it to a message-driven bean or a listener, which can also send.";
        } else if (SENDS.matcher(text).find()) {
            advice = "It sends: write it " + IN_SQL;
        } else if (CALLS.matcher(text).find()) {
            advice = "If what it calls sends, write both " + IN_SQL;
        } else {
            advice = "If it sends or receives, port it to Java.";
        }
        return title + " is not loaded. " + advice;
    }

    /** For an EXEC, whose string may create a trigger or a procedure. */
    public static String ofCall(String words, List<Token> source) {
        return words + " was not run. If it defines broker objects, write them out as statements."
                + (SENDS.matcher(textOf(source)).find() ? " Its text sends: write that " + IN_SQL : "");
    }

    /** The words and the strings, which may be dynamic SQL, with no comments. */
    private static String textOf(List<Token> source) {
        return source.stream().map(Token::text).collect(Collectors.joining(" "));
    }
}
