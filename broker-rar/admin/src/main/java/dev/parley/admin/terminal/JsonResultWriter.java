package dev.parley.admin.terminal;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.parley.tsql.value.Value;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A result set as one line of JSON. */
public final class JsonResultWriter extends ResultWriter {

    /**
     * Characters to escape: those that some readers take for a line end, and lone surrogates, which UTF-8 cannot hold.
     */
    private static final Pattern UNSAFE = Pattern.compile("[\\x{85}\\x{2028}\\x{2029}\\p{Cs}]");

    private final List<String> keys = new ArrayList<>();

    public JsonResultWriter(List<String> columns) {
        Set<String> taken = new HashSet<>();
        for (String column : columns) {
            String name = column.isEmpty() ? "column" + (keys.size() + 1) : column;
            String key = name;
            for (int copy = 2; !taken.add(key); copy++) {
                key = name + "_" + copy;
            }
            keys.add(quoted(key));
        }
    }

    @Override
    String cell(Value value) {
        if (value.isNull()) {
            return "null";
        }
        if (value.kind().isTemporal()) {
            return quoted(value.toString().replace(' ', 'T'));
        }
        return value.kind().isNumber() ? value.toString() : quoted(value.toString());
    }

    @Override
    void writePage(List<List<String>> rows, long before, Writer out) throws IOException {
        out.append(before == 0 ? "[" : "");
        for (int row = 0; row < rows.size(); row++) {
            out.append(before + row == 0 ? "{" : ",{");
            for (int column = 0; column < keys.size(); column++) {
                out.append(column == 0 ? "" : ",")
                        .append(keys.get(column))
                        .append(':')
                        .append(rows.get(row).get(column));
            }
            out.append('}');
        }
    }

    @Override
    String end(long rows) {
        return "]";
    }

    public static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, json);
        return UNSAFE.matcher(json.append('"'))
                .replaceAll(found -> "\\\\u%04X".formatted((int) found.group().charAt(0)));
    }
}
