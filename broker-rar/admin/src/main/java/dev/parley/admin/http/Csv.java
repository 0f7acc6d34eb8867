package dev.parley.admin.http;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RFC 4180, in which no text can become a spreadsheet's formula. */
final class Csv {

    /** Where a cell could begin, also for a spreadsheet that splits at semicolons or tabs and so misreads the quotes. */
    private static final Pattern BEFORE_FORMULA = Pattern.compile(
            "(?:^|(?<=[;\\t\\r\\n]))(?=[\\h\\p{C}\"&&[^\\t\\r\\n]]*+[-=+@\uFF0D\uFF1D\uFF0B\uFF20])|^(?=[\\t\\r\\n])");

    private Csv() {}

    /** Starts with the mark by which Excel knows UTF-8. */
    static String of(List<String> columns, List<Map<String, @Nullable Object>> rows) {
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
