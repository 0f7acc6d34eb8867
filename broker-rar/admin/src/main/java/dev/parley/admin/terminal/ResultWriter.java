package dev.parley.admin.terminal;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.value.Value;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes one result set a page at a time. A long result thus needs little memory, and one that fails within its first
 * page prints nothing.
 */
public abstract class ResultWriter {

    private static final int PAGE_ROWS = 1_000;
    private static final int PAGE_CHARACTERS = 4 << 20;

    private final List<List<String>> page = new ArrayList<>();
    private long characters;
    private long written;

    abstract String cell(Value value);

    /**
     * Writes some rows.
     *
     * @param before the number of rows in earlier pages
     */
    abstract void writePage(List<List<String>> rows, long before, Writer out) throws IOException;

    abstract String end(long rows);

    public final void write(Table table, Terminal terminal) {
        try {
            table.rows().forEachOrdered(row -> add(row, terminal));
        } catch (BrokerException e) {
            if (written > 0) {
                terminal.println("");
            }
            throw e;
        }
        flush(terminal);
        terminal.println(end(written));
    }

    private void add(List<Value> row, Terminal terminal) {
        if (page.size() == PAGE_ROWS || characters > PAGE_CHARACTERS) {
            flush(terminal);
        }
        List<String> cells = row.stream().map(this::cell).toList();
        characters += cells.stream().mapToLong(String::length).sum();
        page.add(cells);
    }

    private void flush(Terminal terminal) {
        terminal.write(out -> writePage(page, written, out));
        written += page.size();
        page.clear();
        characters = 0;
    }
}
