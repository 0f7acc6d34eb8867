package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.Value;

/** An expression that must not be NULL, with the number of the error if it is. */
record RequiredValue(Expression expression, int nullError, String noun) {

    static RequiredValue of(Object constant) {
        return new RequiredValue(new Expression.Constant(Value.of(constant)), 0, "");
    }

    static RequiredValue value(ParsingState parsing, int nullError, String noun) {
        return new RequiredValue(parsing.expressions().value(), nullError, noun);
    }

    /** Reads an object's name, written as an identifier, a string or a variable. */
    static RequiredValue name(ParsingState parsing, int nullError, String noun) {
        Tokens tokens = parsing.tokens;
        return tokens.is(Token.Kind.VARIABLE) || tokens.is(Token.Kind.STRING)
                ? value(parsing, nullError, noun)
                : of(tokens.name());
    }

    Value in(ScriptSession session) {
        Value value = expression.in(session.scope());
        if (value.isNull()) {
            throw new BrokerException(nullError, "The " + noun + " is NULL. Check that the variable has been set.");
        }
        return value;
    }
}
