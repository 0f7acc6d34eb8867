package dev.parley.tsql.expression;

import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import dev.parley.tsql.value.ValueSizeLimit;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The placeholders of RAISERROR and FORMATMESSAGE, such as {@code %s} and {@code %05d}. */
public final class MessagePlaceholders {

    private static final Pattern PLACEHOLDER =
            Pattern.compile("%([-0+ #]*)(\\d{0,3})(?:\\.(\\d{1,3}))?(?:I64|[hl])?([diusxX%])");

    private MessagePlaceholders() {}

    public static String of(String format, List<Value> arguments) {
        Iterator<Value> rest = arguments.iterator();
        StringBuilder message = new StringBuilder();
        Matcher found = PLACEHOLDER.matcher(format);
        while (found.find()) {
            String text = found.group(4).equals("%") ? "%" : filled(found, rest.hasNext() ? rest.next() : Value.NULL);
            ValueSizeLimit.require(SqlType.Kind.NVARCHAR, (long) message.length() + text.length());
            found.appendReplacement(message, "");
            message.append(text);
        }
        return found.appendTail(message).toString();
    }

    private static String filled(MatchResult placeholder, Value value) {
        String text = value.isNull()
                ? "(null)"
                : switch (placeholder.group(4)) {
                    case "s" -> cut(value.text(), placeholder.group(3));
                    case "x" -> Integer.toHexString(value.integer());
                    case "X" -> Integer.toHexString(value.integer()).toUpperCase(Locale.ROOT);
                    default -> String.valueOf(value.whole());
                };
        int missing = Math.max(0, Integer.parseInt("0" + placeholder.group(2)) - text.length());
        String flags = placeholder.group(1);
        return flags.contains("-")
                ? text + " ".repeat(missing)
                : (flags.contains("0") ? "0" : " ").repeat(missing) + text;
    }

    private static String cut(String text, @Nullable String precision) {
        return precision == null ? text : text.substring(0, Math.min(text.length(), Integer.parseInt(precision)));
    }
}
