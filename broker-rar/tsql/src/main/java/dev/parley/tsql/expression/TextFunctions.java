package dev.parley.tsql.expression;

import static dev.parley.tsql.expression.Functions.lenient;
import static dev.parley.tsql.expression.Functions.strict;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.Like;
import dev.parley.tsql.value.Operators;
import dev.parley.tsql.value.SqlType.Kind;
import dev.parley.tsql.value.Value;
import dev.parley.tsql.value.ValueSizeLimit;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions on strings. Those that search ignore case, as the default collation does. */
public final class TextFunctions {

    private static final int MANY = 254;

    private TextFunctions() {}

    static Functions.@Nullable Definition find(String name) {
        return switch (name) {
            case "LEN" ->
                strict(
                        1,
                        1,
                        call -> Operators.withoutTrailingSpaces(plain(call.get(0)))
                                .length());
            case "DATALENGTH" -> strict(1, 1, call -> call.get(0).size());
            case "UPPER" -> edit(1, 1, call -> call.text(0).toUpperCase(Locale.ROOT));
            case "LOWER" -> edit(1, 1, call -> call.text(0).toLowerCase(Locale.ROOT));
            case "LTRIM" -> edit(1, 1, call -> call.text(0).replaceFirst("^ +", ""));
            case "RTRIM" -> edit(1, 1, call -> Operators.withoutTrailingSpaces(call.text(0)));
            case "TRIM" ->
                edit(1, 1, call -> Operators.withoutTrailingSpaces(call.text(0)).replaceFirst("^ +", ""));
            case "REVERSE" ->
                edit(1, 1, call -> new StringBuilder(call.text(0)).reverse().toString());
            case "LEFT" -> edit(2, 2, call -> part(call.text(0), 1, length(call, 1)));
            case "RIGHT" ->
                edit(
                        2,
                        2,
                        call -> call.text(0).substring(Math.max(0, call.text(0).length() - length(call, 1))));
            case "REPLACE" -> edit(3, 3, TextFunctions::replace);
            case "SUBSTRING" -> strict(3, 3, TextFunctions::substring);
            case "STUFF" -> lenient(4, 4, TextFunctions::stuff);
            case "REPLICATE" ->
                strict(2, 2, call -> like(call.get(0), replicate(call.get(0).kind(), call.text(0), call.integer(1))));
            case "SPACE" -> strict(1, 1, call -> Value.of(Kind.VARCHAR, replicate(Kind.VARCHAR, " ", call.integer(0))));
            case "CHARINDEX" -> strict(2, 3, TextFunctions::charIndex);
            case "PATINDEX" -> strict(2, 2, TextFunctions::patIndex);
            default -> ofCharacters(name);
        };
    }

    private static Functions.@Nullable Definition ofCharacters(String name) {
        return switch (name) {
            case "CONCAT" -> lenient(2, MANY, call -> joined(call, "", call.all()));
            case "CONCAT_WS" ->
                lenient(
                        3,
                        MANY,
                        call -> joined(
                                call,
                                orEmpty(call.get(0)),
                                call.all().subList(1, call.all().size())));
            case "QUOTENAME" -> strict(1, 2, call -> quoted(call.text(0), call.has(1) ? call.text(1) : "["));
            case "CHAR" ->
                strict(
                        1,
                        1,
                        call -> call.integer(0) >>> 8 != 0
                                ? null
                                : Value.of(new byte[] {(byte) call.integer(0)}).as(Kind.VARCHAR));
            case "NCHAR" ->
                strict(1, 1, call -> call.integer(0) >>> 16 != 0 ? null : String.valueOf((char) call.integer(0)));
            case "ASCII" ->
                strict(
                        1,
                        1,
                        call -> call.text(0).isEmpty()
                                ? null
                                : call.get(0).as(Kind.VARCHAR).bytes()[0] & 0xFF);
            case "UNICODE" ->
                strict(
                        1,
                        1,
                        call -> call.text(0).isEmpty()
                                ? null
                                : (int) call.text(0).charAt(0));
            case "STR" -> strict(1, 3, TextFunctions::str);
            case "FORMATMESSAGE" ->
                lenient(
                        1,
                        MANY,
                        call -> MessagePlaceholders.of(
                                orEmpty(call.get(0)),
                                call.all().subList(1, call.all().size())));
            case "NULLIF" ->
                lenient(
                        2,
                        2,
                        call -> Comparison.of("=", call.get(0), call.get(1)).isTrue()
                                ? Value.NULL.as(call.get(0).type())
                                : call.get(0));
            default -> null;
        };
    }

    public static Value like(Value text, Value pattern, Value escape) {
        if (text.isNull() || pattern.isNull() || escape.isNull()) {
            return Value.NULL;
        }
        Like like = new Like(
                pattern.text(),
                escape.text(),
                text.type().exact() || pattern.type().exact());
        return Value.of(like.matches(plain(text)) || like.matches(Operators.withoutTrailingSpaces(plain(text))));
    }

    static String orEmpty(Value value) {
        return value.isNull() ? "" : value.text();
    }

    /** The text of a value. A binary value gives one character for each byte. */
    private static String plain(Value value) {
        return (value.kind().isBinary() ? Value.of(value.bytes()).as(Kind.VARCHAR) : value).text();
    }

    private static Functions.Definition edit(int fewest, int most, Function<Functions.Arguments, String> body) {
        return strict(fewest, most, call -> like(widest(call), body.apply(call)));
    }

    /**
     * Text that is nvarchar if the model is Unicode, and otherwise varchar. The type decides its bytes in a message.
     */
    private static Value like(Value model, @Nullable String text) {
        return Value.of(model.kind().isUnicode() ? Kind.NVARCHAR : Kind.VARCHAR, text);
    }

    private static Value widest(Functions.Arguments call) {
        return call.all().stream()
                .filter(value -> value.kind().isUnicode())
                .findFirst()
                .orElse(call.get(0));
    }

    private static int length(Functions.Arguments call, int index) {
        if (call.integer(index) < 0) {
            throw new BrokerException(
                    SqlErrorNumber.NEGATIVE_LENGTH,
                    "The length " + call.integer(index) + " is negative. Give 0 or more.");
        }
        return call.integer(index);
    }

    private static String part(String text, long start, long length) {
        return text.substring(clamp(start - 1, text), clamp(start - 1 + length, text));
    }

    private static int clamp(long index, String text) {
        return (int) Math.max(0, Math.min(index, text.length()));
    }

    private static Value substring(Functions.Arguments call) {
        Value part = like(call.get(0), part(plain(call.get(0)), call.integer(1), length(call, 2)));
        return call.get(0).kind().isBinary() ? part.as(Kind.VARBINARY) : part;
    }

    private static Value stuff(Functions.Arguments call) {
        if (call.all().subList(0, 3).stream().anyMatch(Value::isNull)) {
            return Value.NULL;
        }
        String text = call.text(0);
        long start = call.integer(1);
        ValueSizeLimit.require(
                widest(call).kind(), (long) text.length() + orEmpty(call.get(3)).length());
        return start < 1 || start > text.length() || call.integer(2) < 0
                ? Value.NULL
                : like(
                        widest(call),
                        part(text, 1, start - 1)
                                + orEmpty(call.get(3))
                                + part(text, start + call.integer(2), text.length()));
    }

    private static String replace(Functions.Arguments call) {
        if (call.text(1).isEmpty()) {
            return call.text(0);
        }
        Matcher found = search(call.get(0), call.text(1));
        long gain = (long) call.text(2).length() - call.text(1).length();
        if (gain > 0) {
            ValueSizeLimit.require(
                    widest(call).kind(),
                    plain(call.get(0)).length() + gain * found.results().count());
        }
        return found.replaceAll(Matcher.quoteReplacement(call.text(2)));
    }

    private static @Nullable String replicate(Kind kind, String text, int times) {
        ValueSizeLimit.require(kind, (long) text.length() * times);
        return times < 0 ? null : text.repeat(times);
    }

    private static Matcher search(Value text, String sought) {
        int flags = text.type().exact() ? 0 : Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
        return Pattern.compile(sought, Pattern.LITERAL | flags).matcher(plain(text));
    }

    private static int charIndex(Functions.Arguments call) {
        Matcher found = search(call.get(1), plain(call.get(0)));
        int from = call.has(2) ? clamp(call.integer(2) - 1L, plain(call.get(1))) : 0;
        return !plain(call.get(0)).isEmpty() && found.find(from) ? found.start() + 1 : 0;
    }

    private static int patIndex(Functions.Arguments call) {
        String text = call.text(1);
        Like rest = new Like(
                call.text(0).replaceFirst("^%+", ""), "", call.get(1).type().exact());
        return call.text(0).startsWith("%") ? rest.firstMatchingEnd(text) + 1 : rest.matches(text) ? 1 : 0;
    }

    private static Value joined(Functions.Arguments call, String separator, List<Value> parts) {
        List<String> texts =
                parts.stream().filter(part -> !part.isNull()).map(Value::text).toList();
        ValueSizeLimit.require(
                widest(call).kind(),
                texts.stream().mapToLong(String::length).sum() + (texts.size() - 1L) * separator.length());
        return like(widest(call), String.join(separator, texts));
    }

    private static @Nullable String quoted(String name, String quote) {
        ValueSizeLimit.require(Kind.NVARCHAR, 2L * name.length());
        return switch (quote) {
            case "[", "]" -> QualifiedName.quote(name);
            case "'", "\"" -> quote + name.replace(quote, quote + quote) + quote;
            default -> null;
        };
    }

    private static Value str(Functions.Arguments call) {
        int width = Math.min(8000, call.has(1) ? length(call, 1) : 10);
        String digits = call.get(0)
                .decimal()
                .setScale(call.has(2) ? Math.min(16, length(call, 2)) : 0, RoundingMode.HALF_UP)
                .toPlainString();
        return Value.of(
                Kind.VARCHAR,
                digits.length() > width ? "*".repeat(width) : " ".repeat(width - digits.length()) + digits);
    }
}
