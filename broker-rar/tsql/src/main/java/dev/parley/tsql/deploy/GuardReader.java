package dev.parley.tsql.deploy;

import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Variables;
import dev.parley.tsql.query.ExpressionParser;
import dev.parley.tsql.syntax.Keywords;
import dev.parley.tsql.syntax.ScriptEnvironment;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.TokenizedBatch;
import dev.parley.tsql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Works out, for a deployment, as much of an IF's condition as needs no session. */
public final class GuardReader {

    /** The words of a condition that is made of constants. */
    private static final Set<String> CONSTANT = Keywords.of("AND OR NOT IN LIKE BETWEEN IS NULL");

    /**
     * Limits the recursion. The parser's own limit is lower, so only a condition that failed to parse can reach this.
     */
    private static final int MOST_DEPTH = 400;

    /**
     * What is known of a condition.
     *
     * @param holds its value, if there are no guards
     * @param guards the tests that could not be evaluated
     */
    public record Outcome(boolean holds, List<GuardCondition> guards) {

        public boolean isKnown() {
            return guards.isEmpty();
        }
    }

    private final ScriptPosition at;

    private GuardReader(ScriptPosition at) {
        this.at = at;
    }

    public static Outcome read(ScriptPosition at, List<Token> condition) {
        return new GuardReader(at).outcome(condition, 0);
    }

    private Outcome outcome(List<Token> tokens, int depth) {
        if (tokens.isEmpty() || depth > MOST_DEPTH) {
            return open(GuardCondition.unknown(at));
        }
        if (tokens.stream().allMatch(GuardReader::isConstant)) {
            return new Outcome(evaluate(tokens), List.of());
        }
        for (String operator : List.of("OR", "AND")) {
            List<List<Token>> operands = split(tokens, operator);
            if (operands.size() > 1) {
                return junction(operands, operator.equals("OR"), depth);
            }
        }
        if (tokens.get(0).isAny("NOT")) {
            Outcome operand = outcome(tokens.subList(1, tokens.size()), depth + 1);
            return new Outcome(!operand.holds(), operand.guards());
        }
        if (isParenthesized(tokens)) {
            return outcome(tokens.subList(1, tokens.size() - 1), depth + 1);
        }
        // @@ERROR is always 0 here: a script is applied whole or not at all, so no earlier statement has failed.
        if (tokens.size() == 3 && tokens.get(0).text().equalsIgnoreCase("@@ERROR")) {
            Token zero = new Token(Token.Kind.NUMBER, "0", "", at);
            return outcome(List.of(zero, tokens.get(1), tokens.get(2)), depth + 1);
        }
        return open(ExistenceTestParser.guard(at, reader(tokens)));
    }

    /** One operand decides OR by being true, and AND by being false. */
    private Outcome junction(List<List<Token>> operands, boolean decisive, int depth) {
        List<GuardCondition> guards = new ArrayList<>();
        for (List<Token> operand : operands) {
            Outcome outcome = outcome(operand, depth + 1);
            if (outcome.isKnown() && outcome.holds() == decisive) {
                return outcome;
            }
            guards.addAll(outcome.guards());
        }
        return new Outcome(!decisive, guards);
    }

    private Tokens reader(List<Token> part) {
        List<Token> ended = new ArrayList<>(part);
        ended.add(new Token(Token.Kind.END, "", "", at));
        return new Tokens(new TokenizedBatch(ended, "", ScriptEnvironment.OWN));
    }

    private boolean evaluate(List<Token> constant) {
        return at.get(() -> new ExpressionParser(reader(constant), new Variables(), (position, table) -> {})
                .condition()
                .in(Scope.of(null))
                .isTrue());
    }

    private static Outcome open(GuardCondition guard) {
        return new Outcome(false, List.of(guard));
    }

    private static boolean isConstant(Token token) {
        return switch (token.kind()) {
            case WORD -> CONSTANT.contains(token.key());
            case VARIABLE, DELIMITED -> false;
            default -> true;
        };
    }

    private static List<List<Token>> split(List<Token> tokens, String operator) {
        List<List<Token>> operands = new ArrayList<>();
        int start = 0;
        int depth = 0;
        boolean inBetween = false;
        for (int place = 0; place < tokens.size(); place++) {
            Token token = tokens.get(place);
            depth += nesting(token);
            if (depth == 0 && token.isAny(operator) && !inBetween) {
                operands.add(tokens.subList(start, place));
                start = place + 1;
            }
            if (depth == 0 && token.isAny("BETWEEN", "AND")) {
                inBetween = token.isAny("BETWEEN");
            }
        }
        operands.add(tokens.subList(start, tokens.size()));
        return operands;
    }

    private static boolean isParenthesized(List<Token> tokens) {
        int depth = 0;
        for (Token token : tokens.subList(0, tokens.size() - 1)) {
            depth += nesting(token);
            if (depth == 0) {
                return false;
            }
        }
        return tokens.size() > 2 && tokens.get(0).isAny("(") && !tokens.get(1).isAny("SELECT");
    }

    private static int nesting(Token token) {
        return token.isAny("(", "CASE") ? 1 : token.isAny(")", "END") ? -1 : 0;
    }
}
