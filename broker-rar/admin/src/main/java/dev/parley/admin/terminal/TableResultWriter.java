package dev.parley.admin.terminal;

import dev.parley.tsql.value.Value;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A result set in columns, for a person to read. */
public final class TableResultWriter extends ResultWriter {

    /** The widest that a column gets. A longer value is still shown whole, and shifts the rest of its row. */
    private static final int WIDEST = 80;

    /** Control characters are escaped, so that a message's text cannot move the cursor or recolour the terminal. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cs}]");

    private final List<String> columns;
    private final int[] widths;

    public TableResultWriter(List<String> names) {
        columns = names.stream()
                .map(name -> name.isEmpty() ? "(no name)" : shown(name))
                .toList();
        widths = columns.stream().mapToInt(String::length).toArray();
    }

    @Override
    String cell(Value value) {
        return shown(value.toString());
    }

    @Override
    void writePage(List<List<String>> rows, long before, Writer out) throws IOException {
        if (before == 0) {
            rows.forEach(row -> Arrays.setAll(
                    widths,
                    column -> Math.max(
                            widths[column], Math.min(WIDEST, row.get(column).length()))));
            writeLine(columns, out);
            writeLine(IntStream.of(widths).mapToObj("-"::repeat).toList(), out);
        }
        for (List<String> row : rows) {
            writeLine(row, out);
        }
    }

    @Override
    String end(long rows) {
        return "(" + rows + (rows == 1 ? " row)\n" : " rows)\n");
    }

    private void writeLine(List<String> cells, Writer out) throws IOException {
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            out.append(cell)
                    .append(
                            column == widths.length - 1
                                    ? "\n"
                                    : " ".repeat(2 + Math.max(0, widths[column] - cell.length())));
        }
    }

    private static String shown(String text) {
        return CONTROL.matcher(text).replaceAll(found -> switch (found.group()) {
            case "\n" -> "\\\\n";
            case "\r" -> "\\\\r";
            case "\t" -> "\\\\t";
            default -> "\\\\u%04X".formatted((int) found.group().charAt(0));
        });
    }
}
