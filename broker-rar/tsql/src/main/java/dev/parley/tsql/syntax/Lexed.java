package dev.parley.tsql.syntax;

import dev.parley.tsql.grammar.TsqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.CharStreams;

/**
 * A batch in tokens.
 *
 * @param tokens ends with one of kind END
 * @param texts the tokens and the words of the comments, which is all that the batch says apart from its layout and passwords
 */
public record Lexed(List<Token> tokens, List<String> texts, Surroundings surroundings) {

    private static final int UNCLOSED_QUOTE = 105;
    private static final int UNCLOSED_COMMENT = 113;

    public static Lexed of(Batch batch) {
        TsqlLexer lexer = new TsqlLexer(CharStreams.fromString(batch.text()));
        lexer.setLine(batch.firstLine());
        Lexed lexed = new Lexed(new ArrayList<>(), new ArrayList<>(), batch.surroundings());
        Position comment = null;
        for (var found : lexer.getAllTokens()) {
            Position at = new Position(batch.file(), found.getLine(), found.getCharPositionInLine() + 1);
            String text = found.getText();
            lexed.texts.add(found.getType() == TsqlLexer.STRING && lexed.awaitsPassword() ? "''" : text);
            if (found.getType() == TsqlLexer.COMMENT_START) {
                comment = at;
            } else if (found.getType() == TsqlLexer.UNCLOSED) {
                throw at.error(UNCLOSED_QUOTE, "This " + text + " is never closed.");
            } else if (found.getChannel() == TsqlLexer.DEFAULT_TOKEN_CHANNEL) {
                lexed.add(Token.Kind.valueOf(TsqlLexer.VOCABULARY.getSymbolicName(found.getType())), text, at);
            }
        }
        if (comment != null && lexer._mode != TsqlLexer.DEFAULT_MODE) {
            throw comment.error(
                    UNCLOSED_COMMENT, "This comment is never closed. Comments nest: each /* needs its own */.");
        }
        lexed.add(Token.Kind.END, "", new Position(batch.file(), lexer.getLine(), lexer.getCharPositionInLine() + 1));
        return lexed;
    }

    /** A stored digest of a password would let a reader of the store try guesses quickly. */
    private boolean awaitsPassword() {
        return tokens.size() > 1 && tokens.get(tokens.size() - 2).announcesPassword();
    }

    private void add(Token.Kind kind, String text, Position at) {
        boolean keyed = kind == Token.Kind.WORD || kind == Token.Kind.SYMBOL;
        tokens.add(new Token(kind, text, keyed ? text.toUpperCase(Locale.ROOT) : "", at));
    }
}
