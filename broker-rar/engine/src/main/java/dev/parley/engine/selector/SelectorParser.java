package dev.parley.engine.selector;

import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.selector.SelectorTokens.Kind;
import dev.parley.engine.selector.SelectorTokens.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Reads a selector by recursive descent. Chains of operators become loops, so only nesting uses the stack. */
final class SelectorParser {
    private static final int MAX_NESTING = 100;
    private static final int MAX_LENGTH = 500_000;

    /** The limit for all LIKE patterns together, since matching costs the pattern's length times the text's. */
    private static final int MAX_PATTERN_LENGTH = 8000;

    /** The type of an expression, as far as it is known without a message. An identifier can have any type. */
    private enum Type {
        CONDITION,
        NUMBER,
        STRING,
        IDENTIFIER
    }

    /** {@code text} is the name of an identifier, or the value of a string. */
    private record Term(Type type, int at, SelectorExpression value, String text, Optional<WantedIds> ids) {

        Term(Type type, int at, SelectorExpression value) {
            this(type, at, value, "", Optional.empty());
        }

        static Term condition(Term first, SelectorExpression value, Optional<WantedIds> ids) {
            return new Term(Type.CONDITION, first.at(), value, "", ids);
        }
    }

    private interface Rule {
        Term read();
    }

    private final String text;
    private final SelectorTokens tokens;
    private final Map<String, Integer> identifiers = new HashMap<>();
    private int nesting;
    private int patternLength;

    SelectorParser(String text) {
        if (text.length() > MAX_LENGTH) {
            throw ArgumentChecks.invalid("The selector has %d characters, and the limit is %d. Shorten it."
                    .formatted(text.length(), MAX_LENGTH));
        }
        this.text = text;
        tokens = new SelectorTokens(text);
    }

    Selector selector() {
        Term whole = or();
        if (tokens.peek().kind() != Kind.END) {
            throw tokens.expected("an operator or the end");
        }
        return new Selector(text, as(Type.CONDITION, whole), whole.ids(), identifiers);
    }

    private Term or() {
        return junction("OR", this::and);
    }

    private Term and() {
        return junction("AND", this::not);
    }

    private Term junction(String keyword, Rule operand) {
        Term first = operand.read();
        if (!tokens.isAt(keyword)) {
            return first;
        }
        List<SelectorExpression> parts = new ArrayList<>(List.of(as(Type.CONDITION, first)));
        List<Optional<WantedIds>> ids = new ArrayList<>(List.of(first.ids()));
        while (tokens.skip(keyword)) {
            Term part = operand.read();
            parts.add(as(Type.CONDITION, part));
            ids.add(part.ids());
        }
        boolean any = keyword.equals("OR");
        return Term.condition(
                first, SelectorOperators.junction(any, parts), any ? WantedIds.ofAny(ids) : WantedIds.ofAll(ids));
    }

    private Term not() {
        int at = tokens.peek().at();
        return tokens.skip("NOT")
                ? new Term(Type.CONDITION, at, SelectorOperators.not(as(Type.CONDITION, nested(this::not))))
                : predicate();
    }

    private Term predicate() {
        Term left = sum();
        if (tokens.isAt("=", "<>", "<", "<=", ">", ">=")) {
            return comparison(left);
        }
        if (tokens.skip("IN")) {
            Set<String> members = list();
            return Term.condition(
                    left,
                    SelectorOperators.text(as(Type.IDENTIFIER, left), members::contains),
                    WantedIds.of(left.text(), members));
        }
        return tokens.isAt("IS", "NOT", "BETWEEN", "LIKE") ? new Term(Type.CONDITION, left.at(), test(left)) : left;
    }

    private Term comparison(Term left) {
        boolean equality = tokens.isAt("=", "<>");
        String sign = tokens.take().text();
        Term right = sum();
        if (!equality) {
            return new Term(
                    Type.CONDITION,
                    left.at(),
                    SelectorOperators.compare(sign, as(Type.NUMBER, left), as(Type.NUMBER, right)));
        }
        return Term.condition(
                left,
                SelectorOperators.compare(
                        sign, left.value(), left.type() == Type.IDENTIFIER ? right.value() : as(left.type(), right)),
                sign.equals("=") ? idsIfEqual(left, right).or(() -> idsIfEqual(right, left)) : Optional.empty());
    }

    private static Optional<WantedIds> idsIfEqual(Term field, Term value) {
        return field.type() == Type.IDENTIFIER && value.type() == Type.STRING
                ? WantedIds.of(field.text(), Set.of(value.text()))
                : Optional.empty();
    }

    private SelectorExpression test(Term left) {
        if (tokens.skip("IS")) {
            SelectorExpression field = as(Type.IDENTIFIER, left);
            boolean present = tokens.skip("NOT");
            tokens.require("NULL");
            return fields -> (field.valueIn(fields) != null) == present;
        }
        boolean negated = tokens.skip("NOT");
        if (tokens.skip("BETWEEN")) {
            SelectorExpression low = as(Type.NUMBER, sum());
            tokens.require("AND");
            return SelectorOperators.between(negated, as(Type.NUMBER, left), low, as(Type.NUMBER, sum()));
        }
        if (!tokens.isAt("IN", "LIKE")) {
            throw tokens.expected("BETWEEN, IN or LIKE");
        }
        Predicate<String> test = tokens.take().text().equals("IN") ? list()::contains : pattern();
        return SelectorOperators.text(as(Type.IDENTIFIER, left), negated ? test.negate() : test);
    }

    private Set<String> list() {
        Set<String> members = new HashSet<>();
        tokens.require("(");
        do {
            members.add(tokens.string());
        } while (tokens.skip(","));
        tokens.require(")");
        return members;
    }

    private Predicate<String> pattern() {
        int at = tokens.peek().at();
        String pattern = tokens.string();
        patternLength += pattern.length();
        if (patternLength > MAX_PATTERN_LENGTH) {
            throw tokens.wrong(
                    at,
                    "its LIKE patterns together have more than " + MAX_PATTERN_LENGTH + " characters. Shorten them");
        }
        int escape = LikePattern.NO_ESCAPE;
        if (tokens.skip("ESCAPE")) {
            int escapeAt = tokens.peek().at();
            String given = tokens.string();
            if (given.codePoints().count() != 1) {
                throw tokens.wrong(escapeAt, "ESCAPE takes exactly one character");
            }
            escape = given.codePointAt(0);
        }
        return LikePattern.of(pattern, escape)
                .orElseThrow(() -> tokens.wrong(at, "the pattern ends with its escape character"))::matches;
    }

    private Term sum() {
        return chain(this::product, "+", "-");
    }

    private Term product() {
        return chain(this::signed, "*", "/");
    }

    private Term chain(Rule operand, String... signs) {
        Term first = operand.read();
        List<SelectorOperators.Step> steps = new ArrayList<>();
        while (tokens.isAt(signs)) {
            steps.add(new SelectorOperators.Step(tokens.take().text().charAt(0), as(Type.NUMBER, operand.read())));
        }
        return steps.isEmpty()
                ? first
                : new Term(Type.NUMBER, first.at(), SelectorOperators.arithmetic(as(Type.NUMBER, first), steps));
    }

    private Term signed() {
        if (!tokens.isAt("+", "-")) {
            return primary();
        }
        Token sign = tokens.take();
        // The sign is parsed with the literal, since Long.MIN_VALUE has no positive counterpart.
        if (tokens.peek().kind() == Kind.NUMBER) {
            return number(sign.text(), tokens.take());
        }
        int factor = sign.text().equals("-") ? -1 : 1;
        return new Term(
                Type.NUMBER,
                sign.at(),
                SelectorOperators.arithmetic(
                        fields -> factor,
                        List.of(new SelectorOperators.Step('*', as(Type.NUMBER, nested(this::signed))))));
    }

    private Term primary() {
        Token token = tokens.peek();
        if (tokens.skip("(")) {
            Term inner = nested(this::or);
            tokens.require(")");
            return inner;
        }
        if (tokens.skip("TRUE") || tokens.skip("FALSE")) {
            boolean truth = token.text().equals("TRUE");
            return new Term(Type.CONDITION, token.at(), fields -> truth);
        }
        if (token.kind() == Kind.SIGN || token.kind() == Kind.END) {
            throw tokens.expected("an identifier or a literal");
        }
        tokens.take();
        return switch (token.kind()) {
            case NUMBER -> number("+", token);
            case STRING -> new Term(Type.STRING, token.at(), fields -> token.text(), token.text(), Optional.empty());
            default -> {
                identifiers.putIfAbsent(token.text(), token.at() + 1);
                yield new Term(
                        Type.IDENTIFIER,
                        token.at(),
                        fields -> fields.get(token.text()),
                        token.text(),
                        Optional.empty());
            }
        };
    }

    private Term number(String sign, Token token) {
        try {
            Number value = SelectorNumbers.parse(sign, token.text());
            return new Term(Type.NUMBER, token.at(), fields -> value);
        } catch (NumberFormatException e) {
            throw tokens.wrong(token.at(), "the number is malformed or out of range");
        }
    }

    private Term nested(Rule rule) {
        if (++nesting > MAX_NESTING) {
            throw tokens.wrong(tokens.peek().at(), "it is nested more than " + MAX_NESTING + " deep. Flatten it");
        }
        Term inner = rule.read();
        nesting--;
        return inner;
    }

    private SelectorExpression as(Type expected, Term term) {
        if (term.type() != expected && term.type() != Type.IDENTIFIER) {
            throw tokens.wrong(term.at(), "expected " + describe(expected) + ", but found " + describe(term.type()));
        }
        return term.value();
    }

    private static String describe(Type type) {
        return (type == Type.IDENTIFIER ? "an " : "a ") + type.name().toLowerCase(Locale.ROOT);
    }
}
