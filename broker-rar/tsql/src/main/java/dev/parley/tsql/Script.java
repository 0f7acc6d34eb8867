package dev.parley.tsql;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.Draft;
import dev.parley.tsql.grammar.TsqlLexer;
import dev.parley.tsql.grammar.TsqlParser;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Token;

/**
 * A parsed script of definitions. Immutable. Every refusal is a {@link BrokerException} whose message starts
 * {@code file:line:column: }.
 */
public final class Script {

    private final String fileName;
    private final String fingerprint;
    private final List<Definition> statements;

    private Script(String fileName, String fingerprint, List<Definition> statements) {
        this.fileName = fileName;
        this.fingerprint = fingerprint;
        this.statements = statements;
    }

    /** Parses a file in UTF-8 or UTF-16, with or without a byte order mark, or in Windows-1252. */
    public static Script read(String fileName, byte[] content) {
        return parse(fileName, ScriptText.decode(fileName, content));
    }

    /**
     * Parses text.
     *
     * @param fileName names the script in errors, and tells {@link #apply} one application's script from another's,
     *     so it should include the archive or folder
     */
    public static Script parse(String fileName, String text) {
        TsqlLexer lexer = new TsqlLexer(CharStreams.fromString(ScriptText.normalize(text), fileName));
        CommonTokenStream tokens = new CommonTokenStream(lexer);
        tokens.fill();
        SyntaxErrors.checkCommentsAreClosed(lexer, tokens.getTokens());
        TsqlParser parser = new TsqlParser(tokens);
        parser.setErrorHandler(new SyntaxErrors());
        List<Definition> statements =
                parser.script().statement().stream().map(Statements::of).toList();
        return new Script(fileName, Digest.of(tokens.getTokens().stream().map(Token::getText)), statements);
    }

    /**
     * Loads the scripts of one deployment, whose statements may come in any order. What is missing is created, what a
     * script has changed since its last version is altered, and nothing is dropped.
     *
     * @return a value equal to {@code current} if all the scripts were applied before
     */
    public static Definitions apply(List<Script> scripts, Definitions current) {
        return new Deployment(current).apply(scripts);
    }

    /** Runs the statements in order, as SQL Server does: creating an object that exists is an error. */
    public Definitions execute(Definitions current) {
        Draft draft = new Draft(current);
        for (Definition statement : statements) {
            statement.at().run(() -> statement.execute(draft));
        }
        return draft.finish(current.declared());
    }

    String fileName() {
        return fileName;
    }

    /** Covers statements and comments, but not layout, line ends or encoding. */
    String fingerprint() {
        return fingerprint;
    }

    List<Definition> statements() {
        return statements;
    }
}
