package dev.parley.tsql.syntax;

import dev.parley.engine.catalog.name.DefinitionLimits;
import dev.parley.engine.catalog.name.QualifiedName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A parser's place in a batch. It remembers what was tried there, so that a syntax error can list it. Keywords are
 * given in upper case, several in a row with spaces between them.
 */
public final class Tokens {

    private static final String A_NAME = "a name";
    private static final int MAX_NESTING = 200;
    private static final int MAX_CHOICES = 8;

    private final List<Token> tokens;
    private final ScriptEnvironment surroundings;
    private final Set<String> tried = new LinkedHashSet<>();
    private int place;
    private int nesting;
    private int deepest;

    public Tokens(TokenizedBatch batch) {
        tokens = batch.tokens();
        surroundings = batch.surroundings();
    }

    public ScriptEnvironment surroundings() {
        return surroundings;
    }

    public Token peek() {
        return peek(0);
    }

    /** Looks ahead, or back. */
    public Token peek(int offset) {
        return tokens.get(Math.max(0, Math.min(place + offset, tokens.size() - 1)));
    }

    public ScriptPosition at() {
        return peek().at();
    }

    public Token next() {
        Token token = peek();
        moveTo(place + 1);
        return token;
    }

    public int place() {
        return place;
    }

    public void moveTo(int other) {
        place = Math.min(other, tokens.size() - 1);
        tried.clear();
    }

    public List<Token> since(int start) {
        return tokens.subList(start, place);
    }

    public boolean is(Token.Kind kind) {
        return peek().kind() == kind;
    }

    public boolean is(String words) {
        int offset = 0;
        for (String word : words.split(" ", -1)) {
            if (!peek(offset++).key().equals(word)) {
                return false;
            }
        }
        return true;
    }

    public boolean take(String words) {
        if (!is(words)) {
            tried.add(Character.isLetter(words.charAt(0)) ? words : "'" + words + "'");
            return false;
        }
        moveTo(place + words.split(" ", -1).length);
        return true;
    }

    public Optional<String> takeAny(String... choices) {
        return Stream.of(choices).filter(this::take).findFirst();
    }

    public void expect(String words) {
        Stream.of(words.split(" ", -1)).forEach(this::oneOf);
    }

    public String oneOf(String... choices) {
        return takeAny(choices).orElseThrow(this::unexpected);
    }

    public Token expect(Token.Kind kind, String description) {
        if (!is(kind)) {
            throw expected(description);
        }
        return next();
    }

    public String string() {
        return expect(Token.Kind.STRING, "a 'string'").content();
    }

    public boolean isName() {
        return is(Token.Kind.DELIMITED) || (is(Token.Kind.WORD) && !Keywords.isReserved(peek().key()));
    }

    /** Whether an optional name comes next. A word that starts the next statement does not count. */
    public boolean isOptionalName() {
        return isName() && !isBetweenStatements();
    }

    public String name() {
        if (!isName()) {
            throw expected(A_NAME);
        }
        Token name = next();
        if (name.text().contains("\n")) {
            throw name.at().error(SqlErrorNumber.SYNTAX, "This name runs past the end of its line. Is it closed?");
        }
        return name.at().get(() -> DefinitionLimits.name(name.content()));
    }

    /** The parts of a dotted name, of which the one in {@code database..name} is empty. */
    public List<String> dottedName() {
        List<String> parts = new ArrayList<>(List.of(name()));
        while (is(".") && !peek(1).isAny("*")) {
            next();
            parts.add(is(".") ? "" : name());
        }
        return parts;
    }

    public QualifiedName qualifiedName() {
        int start = place;
        ScriptPosition at = at();
        dottedName();
        return at.get(
                () -> QualifiedName.parse(since(start).stream().map(Token::text).collect(Collectors.joining())));
    }

    /** One or more, with commas between them. */
    public <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (take(","));
        return items;
    }

    public <T> T parenthesized(Supplier<T> content) {
        expect("(");
        T result = content.get();
        expect(")");
        return result;
    }

    /** Bounds a parser's recursion, and with it that of the tree that it builds. */
    public <T> T nested(Supplier<T> part) {
        return apart(() -> {
            link();
            return part.get();
        });
    }

    /** Reads a part whose nesting does not add to that of the parts beside it. */
    public <T> T apart(Supplier<T> part) {
        int outer = nesting;
        int beside = deepest;
        deepest = nesting;
        try {
            return part.get();
        } finally {
            nesting = outer;
            deepest = Math.max(beside, deepest);
        }
    }

    /**
     * Counts one more level of nesting. It is for chains that are parsed in a loop but evaluated recursively, such as
     * joins.
     */
    public void link() {
        nesting = ++deepest;
        if (nesting > MAX_NESTING) {
            throw at().error(
                            SqlErrorNumber.NESTED_TOO_DEEP,
                            "This is nested or chained more than " + MAX_NESTING + " deep. Break it up.");
        }
    }

    public boolean isBetweenStatements() {
        return is(Token.Kind.END)
                || peek().isAny(";", ":")
                || Keywords.VERBS.contains(peek().key())
                || Keywords.PHRASES.stream().anyMatch(this::is)
                || (is(Token.Kind.WORD) && peek(1).isAny(":") && peek(1).at().line() == at().line());
    }

    public ScriptError expected(String description) {
        tried.add(description);
        return unexpected();
    }

    public ScriptError unexpected() {
        List<String> choices = new ArrayList<>(tried);
        String last = choices.remove(choices.size() - 1);
        boolean brief = choices.isEmpty() || (choices.size() > MAX_CHOICES && Character.isLowerCase(last.charAt(0)));
        String expected = brief ? last : String.join(", ", choices) + " or " + last;
        return at().error(SqlErrorNumber.SYNTAX, "Expected " + expected + ", but found " + found() + "." + hint());
    }

    private String found() {
        boolean secret =
                IntStream.rangeClosed(1, 3).anyMatch(back -> peek(-back).announcesPassword());
        return secret && !is(Token.Kind.END)
                ? "something else, which is not shown as it may be a password"
                : peek().describe();
    }

    private String hint() {
        Token found = peek();
        if (found.text().matches("[\u2018\u2019\u201C\u201D]")) {
            return " Replace the typographic quote with a straight one.";
        }
        boolean meantAsName = tried.contains(A_NAME) && (found.kind() == Token.Kind.STRING || found.isAny("DEFAULT"));
        return found.isAny("/", "-") || meantAsName ? " Write such a name in [brackets]." : "";
    }
}
