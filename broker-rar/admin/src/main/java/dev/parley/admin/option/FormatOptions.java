package dev.parley.admin.option;

import dev.parley.admin.terminal.JsonResultWriter;
import dev.parley.admin.terminal.TableResultWriter;
import dev.parley.admin.terminal.Terminal;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.session.SessionOutput;
import dev.parley.tsql.syntax.Notice;
import picocli.CommandLine.Option;

/** The option that chooses how result sets look, and a session's output in that form. */
public final class FormatOptions {

    public enum Format {
        TABLE,
        JSON
    }

    @Option(
            names = "--format",
            paramLabel = "table|json",
            description = "With json, each result set is one line: an array of objects by column name. Default: table.")
    private Format format = Format.TABLE;

    public SessionOutput outputTo(Terminal terminal) {
        return new SessionOutput() {
            @Override
            public void result(Table rows) {
                (format == Format.JSON ? new JsonResultWriter(rows.columns()) : new TableResultWriter(rows.columns()))
                        .write(rows, terminal);
            }

            @Override
            public void print(String text) {
                terminal.err().println(text);
            }

            @Override
            public void notice(Notice notice) {
                terminal.err().println(notice);
            }
        };
    }
}
