package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.tsql.deploy.PortingAdvice;
import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Variable;
import dev.parley.tsql.expression.Variables;
import dev.parley.tsql.syntax.Batch;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptEnvironment;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.ScriptSize;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.StatementOrigin;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.TokenizedBatch;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.BodyValues;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * EXEC of a string, or sp_executesql. The string runs as a batch of its own.
 *
 * @param database the one in the three-part name of sp_executesql, if it has one
 * @param arguments the string, and then any declarations of parameters and their values
 */
record DynamicSql(
        StatementOrigin origin,
        List<Token> source,
        @Nullable String database,
        List<Argument> arguments,
        ScriptEnvironment surroundings)
        implements Statement {
    private static final String LOCATION = " (dynamic SQL)";

    /** An argument with no name goes by its place. {@code output} takes the parameter's last value. */
    private record Argument(
            String name, Expression value, @Nullable Variable output) {}

    private record Parameter(String name, Variable variable) {}

    /** Reads from the first argument of sp_executesql, or from the parenthesis after EXEC. */
    static Statement read(ParsingState parsing, int start, @Nullable String database) {
        Tokens tokens = parsing.tokens;
        List<Argument> arguments = tokens.is("(")
                ? List.of(new Argument("", tokens.parenthesized(parsing.expressions()::value), null))
                : inOrder(tokens.list(() -> argument(parsing)));
        StatementOrigin origin = StatementOrigin.of(tokens, start);
        if (tokens.peek().isAny("AS", "AT", "WITH")) {
            throw origin.refusal("dynamic SQL takes no " + tokens.peek().key() + " clause. Remove it.");
        }
        if (!tokens.isBetweenStatements()) {
            throw tokens.expected("the next statement");
        }
        // What the string holds is not known yet, so no RECEIVE may be committed ahead of it.
        parsing.refuse(
                origin,
                origin.at()
                        .error(
                                SqlErrorNumber.NOT_SUPPORTED,
                                "Dynamic SQL cannot follow a committed RECEIVE, since it may hold a statement that Parley lacks. Put it before the COMMIT, or behind a GO."),
                false);
        return new DynamicSql(origin, tokens.since(start), database, arguments, tokens.surroundings());
    }

    private static Argument argument(ParsingState parsing) {
        Tokens tokens = parsing.tokens;
        String name = "";
        if (tokens.is(Token.Kind.VARIABLE) && tokens.peek(1).isAny("=")) {
            name = tokens.next().text();
            tokens.next();
        }
        if (tokens.peek(1).isAny("OUT", "OUTPUT")) {
            Variable output = parsing.variables.scalar(tokens);
            tokens.next();
            return new Argument(name, output, output);
        }
        return new Argument(name, parsing.expressions().operand(), null);
    }

    /** Moves a named text and named declarations to the first two places. */
    private static List<Argument> inOrder(List<Argument> given) {
        List<Argument> ordered = new ArrayList<>(given);
        moveTo(0, "(?i)@(stmt|statement)", ordered);
        moveTo(1, "(?i)@(params|parameters)", ordered);
        return ordered;
    }

    /** An argument with no name keeps its place, since the text may have a parameter of one of those names. */
    private static void moveTo(int place, String name, List<Argument> arguments) {
        for (int i = place; i < arguments.size() && !arguments.get(place).name().isEmpty(); i++) {
            if (arguments.get(i).name().matches(name)) {
                arguments.add(place, arguments.remove(i));
                return;
            }
        }
    }

    @Override
    public Flow run(ScriptSession session) {
        Variables variables = new Variables();
        List<Runnable> outputs = new ArrayList<>();
        TokenizedBatch batch = origin.at().get(() -> {
            bind(session, variables, outputs);
            return text(session, 0);
        });
        session.runNested(
                origin.at(),
                database,
                new BatchParser(batch, variables)
                        .forDynamicSql(session.transactions().isOpen()));
        session.runner().perform(origin.at(), () -> {
            session.runner().count(session.status().rowCount());
            outputs.forEach(Runnable::run);
        });
        return Flow.NEXT;
    }

    @Override
    public void classify(ScriptClassifier classifier) {
        classifier.passOver(origin.at(), origin.words());
        classifier.port(new Notice(origin.at(), PortingAdvice.ofCall(origin.words(), source)));
    }

    private void bind(ScriptSession session, Variables variables, List<Runnable> outputs) {
        List<Parameter> unset =
                arguments.size() < 2 ? new ArrayList<>() : declare(new Tokens(text(session, 1)), variables);
        for (Argument argument : arguments.stream().skip(2).toList()) {
            Parameter parameter = unset.stream()
                    .filter(one -> argument.name().isEmpty() || argument.name().equalsIgnoreCase(one.name()))
                    .findFirst()
                    .orElseThrow(() -> new BrokerException(
                            SqlErrorNumber.PARAMETER_MISMATCH,
                            "sp_executesql has no parameter left for "
                                    + (argument.name().isEmpty() ? "a value" : argument.name())
                                    + ". Declare one, or remove the value."));
            unset.remove(parameter);
            parameter.variable().set(argument.value().in(session.scope()));
            Variable output = argument.output();
            if (output != null) {
                outputs.add(() -> output.set(parameter.variable().in(session.scope())));
            }
        }
        if (!unset.isEmpty()) {
            throw new BrokerException(
                    SqlErrorNumber.PARAMETER_MISMATCH,
                    "sp_executesql has no value for " + unset.get(0).name() + ". Give one.");
        }
    }

    private static List<Parameter> declare(Tokens tokens, Variables variables) {
        List<Parameter> parameters = new ArrayList<>();
        while (!tokens.is(Token.Kind.END)) {
            if (!parameters.isEmpty()) {
                tokens.expect(",");
            }
            Token name = tokens.expect(Token.Kind.VARIABLE, "a @parameter");
            tokens.take("AS");
            Variable variable = new Variable(SqlType.parse(tokens, 1));
            tokens.takeAny("OUTPUT", "OUT");
            variables.declare(name, variable);
            parameters.add(new Parameter(name.text(), variable));
        }
        return parameters;
    }

    /** As in SQL Server, NULL is an empty text, and its lines count from 1. */
    private TokenizedBatch text(ScriptSession session, int argument) {
        Value value = BodyValues.intact(arguments.get(argument).value().in(session.scope()), "dynamic SQL");
        String text = value.isNull() ? "" : value.text();
        ScriptPosition at = origin.at();
        ScriptSize.requireLength(text.length(), "The dynamic SQL", at);
        // A string inside a string is named by the statement in the file, which is the one that a reader can find.
        String location = at.file().endsWith(LOCATION) ? at.file() : at.file() + ":" + at.line() + LOCATION;
        return TokenizedBatch.of(new Batch(location, 1, text, 1, surroundings));
    }
}
