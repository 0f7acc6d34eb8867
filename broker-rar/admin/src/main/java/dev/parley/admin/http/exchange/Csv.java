package dev.parley.admin.http.exchange;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes CSV as RFC 4180 has it, and keeps a spreadsheet from taking any text for a formula. */
public final class Csv {

    /**
     * Matches the start of anything that looks like a formula. That includes text after a semicolon or a tab, since
     * some spreadsheets split cells there and ignore the quotes.
     */
    private static final Pattern BEFORE_FORMULA = Pattern.compile(
            "(?:^|(?<=[;\\t\\r\\n]))(?=[\\h\\p{C}\"&&[^\\t\\r\\n]]*+[-=+@\uFF0D\uFF1D\uFF0B\uFF20])|^(?=[\\t\\r\\n])");

    private Csv() {}

    /** The result starts with a byte order mark, by which Excel recognises UTF-8. */
    public static String of(List<String> columns, List<Map<String, @Nullable Object>> rows) {
        StringBuilder csv =
                new StringBuilder("\uFEFF").append(String.join(",", columns)).append("\r\n");
        for (Map<String, @Nullable Object> row : rows) {
            csv.append(columns.stream().map(column -> cell(row.get(column))).collect(joining(",", "", "\r\n")));
        }
        return csv.toString();
    }

    private static String cell(@Nullable Object value) {
        if (value == null) {
            return "";
        }
        if (value instanceof Number || value instanceof Boolean) {
            return value.toString();
        }
        String text =
                value instanceof Map<?, ?> || value instanceof Collection<?> ? Json.line(value) : value.toString();
        return '"' + BEFORE_FORMULA.matcher(text).replaceAll("'").replace("\"", "\"\"") + '"';
    }
}
