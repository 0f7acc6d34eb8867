package dev.parley.tsql;

import dev.parley.engine.catalog.Bounds;
import dev.parley.engine.catalog.QualifiedName;
import dev.parley.tsql.grammar.TsqlLexer;
import dev.parley.tsql.grammar.TsqlParser.NameContext;
import dev.parley.tsql.grammar.TsqlParser.QualifiedNameContext;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** Names and strings from a parse tree, without their delimiters. */
final class Names {

    private static final Pattern VARIABLE = Pattern.compile("\\$\\(\\w+\\)");

    private Names() {}

    static Reference<String> plain(NameContext name) {
        Token token = name.getStart();
        Position at = Position.of(token);
        String text = token.getType() == TsqlLexer.DELIMITED ? undelimited(token.getText()) : token.getText();
        if (token.getType() == TsqlLexer.GO && at.column() == 1) {
            throw at.error(Position.SYNTAX, "Expected a name, but found the GO that ends the batch.");
        }
        if (text.contains("\n")) {
            throw at.error(Position.SYNTAX, "This name runs past the end of its line. Is it closed?");
        }
        if (VARIABLE.matcher(text).find()) {
            throw at.error(Position.NOT_SUPPORTED, "Variables are not supported. Write out the name " + text + ".");
        }
        return new Reference<>(at, at.get(() -> Bounds.name(text)));
    }

    static Reference<QualifiedName> qualified(QualifiedNameContext name) {
        name.name().forEach(Names::plain);
        Position at = Position.of(name.getStart());
        return new Reference<>(at, at.get(() -> QualifiedName.parse(name.getText())));
    }

    static String string(Token literal) {
        return undelimited(literal.getText().substring(literal.getText().indexOf('\'')));
    }

    private static String undelimited(String text) {
        String close = text.substring(text.length() - 1);
        return text.substring(1, text.length() - 1).replace(close + close, close);
    }
}
