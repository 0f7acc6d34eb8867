package dev.parley.tsql;

import dev.parley.BrokerException;
import dev.parley.tsql.grammar.TsqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Stops a parse at its first error, and says what was found and what could have come instead. */
final class SyntaxErrors extends DefaultErrorStrategy {

    private static final int UNCLOSED_QUOTE = 105;
    private static final int UNCLOSED_COMMENT = 113;

    /** The first words of T-SQL's other statements, which are not wrong but unsupported. */
    private static final Set<String> VERBS = words("""
            BACKUP BEGIN COMMIT DECLARE DELETE DENY DROP END EXEC EXECUTE GET GRANT IF INSERT MOVE PRINT RAISERROR
            RECEIVE RESTORE RETURN REVOKE ROLLBACK SELECT SEND SET THROW TRUNCATE UPDATE USE WAITFOR WHILE""");

    private static final String SUPPORTED = "A script of definitions takes CREATE MESSAGE TYPE, XML SCHEMA COLLECTION,"
            + " CONTRACT, QUEUE and SERVICE, and ALTER QUEUE.";

    /** What the optional parts that were passed over at {@link #expectedAt} could have started with. */
    private IntervalSet expected = new IntervalSet();

    private int expectedAt = -1;

    static void checkCommentsAreClosed(TsqlLexer lexer, List<Token> tokens) {
        if (lexer._mode != TsqlLexer.DEFAULT_MODE) {
            Token start = tokens.stream()
                    .filter(token -> token.getType() == TsqlLexer.COMMENT_START)
                    .reduce((earlier, later) -> later)
                    .orElseThrow();
            throw Position.of(start)
                    .error(UNCLOSED_COMMENT, "This comment is never closed. Comments nest: each /* needs its own */.");
        }
    }

    @Override
    public void sync(Parser parser) {
        int index = parser.getCurrentToken().getTokenIndex();
        if (index != expectedAt) {
            expectedAt = index;
            expected = new IntervalSet();
        }
        expected.addAll(parser.getExpectedTokens());
        if (!expected.contains(parser.getCurrentToken().getType())) {
            throw refusal(parser.getTokenStream());
        }
    }

    @Override
    public Token recoverInline(Parser parser) {
        sync(parser);
        throw refusal(parser.getTokenStream());
    }

    @Override
    public void reportError(Parser parser, RecognitionException failure) {
        recoverInline(parser);
    }

    private BrokerException refusal(TokenStream tokens) {
        Token found = tokens.LT(1);
        String word = upper(found);
        if (found.getType() == TsqlLexer.UNCLOSED) {
            return Position.of(found).error(UNCLOSED_QUOTE, "This " + found.getText() + " is never closed.");
        }
        if (expected.contains(TsqlLexer.CREATE) && VERBS.contains(word)) {
            return unsupported(found, word);
        }
        Token previous = tokens.LT(-1);
        if (previous != null
                && Set.of(TsqlLexer.CREATE, TsqlLexer.ALTER).contains(previous.getType())
                && word.matches("[A-Z]+")) {
            return unsupported(previous, upper(previous) + " " + word);
        }
        return Position.of(found)
                .error(Position.SYNTAX, "Expected " + choices() + ", but found " + describe(found) + "." + hint(found));
    }

    private static BrokerException unsupported(Token start, String words) {
        return Position.of(start).error(Position.NOT_SUPPORTED, words + " is not supported. " + SUPPORTED);
    }

    private String choices() {
        boolean name = expected.contains(TsqlLexer.WORD);
        boolean statement = expected.contains(TsqlLexer.CREATE);
        List<String> choices = new ArrayList<>();
        for (int type : expected.toList()) {
            switch (type) {
                case Token.EOF,
                        TsqlLexer.CREATE,
                        TsqlLexer.ALTER,
                        TsqlLexer.GO,
                        TsqlLexer.SEMICOLON,
                        TsqlLexer.DOT -> {}
                case TsqlLexer.NUMBER -> choices.add("a number");
                case TsqlLexer.STRING -> choices.add("a 'string'");
                default -> choices.add(spelling(type));
            }
        }
        if (name) {
            return "a name";
        }
        if (statement) {
            choices.add("the next CREATE or ALTER statement");
        }
        String last = choices.remove(choices.size() - 1);
        return choices.isEmpty() ? last : String.join(", ", choices) + " or " + last;
    }

    private String hint(Token found) {
        String text = found.getText();
        if (text.matches("[\u2018\u2019\u201C\u201D]")) {
            return " Replace the typographic quote with a straight one.";
        }
        if (text.equals("$") || text.equals("@")) {
            return " Variables are not supported.";
        }
        boolean partOfName = text.matches("[/:-]") && (expected.contains(TsqlLexer.WORD) || followsDirectly(found));
        boolean meantAsName = expected.contains(TsqlLexer.WORD)
                && (found.getType() == TsqlLexer.STRING || found.getType() == TsqlLexer.DEFAULT);
        return partOfName || meantAsName ? " Write such a name in [brackets]." : "";
    }

    private static boolean followsDirectly(Token found) {
        int before = found.getStartIndex() - 1;
        return before >= 0
                && !found.getInputStream().getText(Interval.of(before, before)).isBlank();
    }

    private static String spelling(int type) {
        String literal = TsqlLexer.VOCABULARY.getDisplayName(type);
        return literal.matches("'\\w+'") ? literal.replace("'", "") : literal;
    }

    private static String describe(Token found) {
        if (found.getType() == Token.EOF) {
            return "the end of the script";
        }
        String text = found.getText();
        if (Character.isISOControl(text.charAt(0))) {
            return String.format("the control character U+%04X", (int) text.charAt(0));
        }
        String start = text.lines().findFirst().orElse("");
        String shown = text.length() > 60 || !start.equals(text)
                ? start.substring(0, Math.min(60, start.length())) + "..."
                : text;
        return found.getType() == TsqlLexer.STRING ? "the string " + shown : "'" + shown + "'";
    }

    private static String upper(Token token) {
        return token.getText().toUpperCase(Locale.ROOT);
    }

    private static Set<String> words(String list) {
        return Set.of(list.split("\\s+"));
    }
}
