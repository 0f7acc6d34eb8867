package dev.parley.tsql.syntax;

/** Finds the end of a statement that is not parsed: at a semicolon, or at a verb that cannot belong to it. */
public final class StatementEnd {

    private final Tokens tokens;
    private final String verb;

    /** A verb that belongs to this statement and has yet to come, such as the SET of an UPDATE, as a pattern. */
    private String awaited;

    private int depth;

    private StatementEnd(Tokens tokens) {
        this.tokens = tokens;
        verb = tokens.peek().key();
        awaited = switch (verb) {
            case "UPDATE" -> tokens.is("UPDATE STATISTICS") ? "" : "SET";
            case "INSERT" -> "SELECT|EXEC|EXECUTE";
            case "BULK" -> "INSERT";
            default -> "";
        };
    }

    /** Moves from a statement's first token to just after its last. */
    public static void skip(Tokens tokens) {
        new StatementEnd(tokens).skip();
    }

    private void skip() {
        ScriptPosition start = tokens.at();
        do {
            switch (tokens.next().key()) {
                case "(", "CASE" -> depth++;
                case ")", "END" -> depth = Math.max(0, depth - 1);
                case "VALUES" -> awaited = depth == 0 ? "" : awaited;
                default -> {}
            }
        } while (!tokens.is(Token.Kind.END) && (depth > 0 || !isOver()));
        if (depth > 0) {
            throw start.error(
                    SqlErrorNumber.SYNTAX, "This statement has a parenthesis or a CASE that is never closed.");
        }
    }

    private boolean isOver() {
        return tokens.isBetweenStatements() ? !continues() : isMisspeltDefinition();
    }

    /**
     * Detects a misspelling such as CRATE QUEUE q, which must be reported and not skipped with the statement before it.
     */
    private boolean isMisspeltDefinition() {
        Token name = tokens.peek(2);
        return tokens.isName()
                && tokens.peek(1).isAny("QUEUE", "SERVICE", "CONTRACT", "MESSAGE")
                && (name.kind() == Token.Kind.DELIMITED || name.kind() == Token.Kind.WORD)
                && !Keywords.isReserved(name.key())
                && !name.isAny("BINDING");
    }

    private boolean continues() {
        Token word = tokens.peek();
        if (word.isAny(";")) {
            return false;
        }
        if (!awaited.isEmpty() && word.key().matches(awaited)) {
            awaited = "";
            return true;
        }
        Token following = tokens.peek(1);
        return verb.equals("MERGE")
                || tokens.peek(-1)
                        .isAny(",", ".", "FOR", "WITH", "UNION", "EXCEPT", "INTERSECT", "TABLE", "INTO", "FROM")
                || (tokens.peek(-1).isAny("ALL") && tokens.peek(-2).isAny("UNION"))
                || switch (word.key()) {
                    case "IF" -> following.isAny("EXISTS") && !tokens.peek(2).isAny("(");
                    case "ALTER", "DROP" ->
                        following.isAny("COLUMN", "CONSTRAINT", "MEMBER", "TARGET", "PERIOD")
                                || (following.isAny("EVENT") && !tokens.peek(2).isAny("SESSION", "NOTIFICATION"));
                    case "DELETE", "UPDATE" -> following.isAny("CASCADE", "NO", "SET");
                    case "SET" -> following.isAny("NULL", "DEFAULT", "(");
                    case "FETCH" -> tokens.peek(-1).isAny("ROW", "ROWS");
                    default -> false;
                };
    }
}
