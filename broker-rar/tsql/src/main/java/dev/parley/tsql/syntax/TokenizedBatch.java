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
 * @param words the tokens and the words of the comments, joined by NUL, with passwords left out. The script's
 *     fingerprint is made from it
 */
public record TokenizedBatch(List<Token> tokens, String words, ScriptEnvironment surroundings) {

    public static TokenizedBatch of(Batch batch) {
        TsqlLexer lexer = new TsqlLexer(CharStreams.fromString(batch.text()));
        lexer.setLine(batch.firstLine());
        List<Token> tokens = new ArrayList<>();
        StringBuilder words = new StringBuilder();
        ScriptPosition comment = null;
        for (var found = lexer.nextToken(); found.getType() != TsqlLexer.EOF; found = lexer.nextToken()) {
            ScriptPosition at = new ScriptPosition(batch.file(), found.getLine(), found.getCharPositionInLine() + 1);
            String text = found.getText();
            words.append(words.isEmpty() ? "" : "\0")
                    .append(found.getType() == TsqlLexer.STRING && awaitsPassword(tokens) ? "''" : text);
            if (found.getType() == TsqlLexer.COMMENT_START) {
                comment = at;
            } else if (found.getType() == TsqlLexer.UNCLOSED) {
                throw at.error(SqlErrorNumber.UNCLOSED_QUOTE, "This " + text + " is never closed.");
            } else if (found.getChannel() == TsqlLexer.DEFAULT_TOKEN_CHANNEL) {
                tokens.add(token(Token.Kind.valueOf(TsqlLexer.VOCABULARY.getSymbolicName(found.getType())), text, at));
                ScriptSize.requireTokens(tokens.size(), "The batch", at);
            }
        }
        if (comment != null && lexer._mode != TsqlLexer.DEFAULT_MODE) {
            throw comment.error(
                    SqlErrorNumber.UNCLOSED_COMMENT,
                    "This comment is never closed. Comments nest: each /* needs its own */.");
        }
        tokens.add(token(
                Token.Kind.END,
                "",
                new ScriptPosition(batch.file(), lexer.getLine(), lexer.getCharPositionInLine() + 1)));
        return new TokenizedBatch(tokens, words.toString(), batch.surroundings());
    }

    /**
     * Whether the next string is a password. It stays out of the stored fingerprint, against which guesses could be
     * tried.
     */
    private static boolean awaitsPassword(List<Token> tokens) {
        return tokens.size() > 1 && tokens.get(tokens.size() - 2).announcesPassword();
    }

    private static Token token(Token.Kind kind, String text, ScriptPosition at) {
        boolean keyed = kind == Token.Kind.WORD || kind == Token.Kind.SYMBOL;
        return new Token(kind, text, keyed ? text.toUpperCase(Locale.ROOT) : "", at);
    }
}
