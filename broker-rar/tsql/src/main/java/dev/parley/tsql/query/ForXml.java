package dev.parley.tsql.query;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.SqlConversions;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import dev.parley.tsql.value.ValueSizeLimit;
import dev.parley.tsql.value.XmlText;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** FOR XML PATH or RAW: an element for each row. A column is an attribute, a child element or, with no name, text. */
record ForXml(SqlQuery query, boolean attributes, String element, String root, boolean typed) implements SqlQuery {

    static SqlQuery parse(Tokens tokens, SqlQuery query) {
        if (!tokens.peek().isAny("PATH", "RAW")) {
            throw tokens.at().error(SqlErrorNumber.NOT_SUPPORTED, "This FOR XML is not supported. Use PATH or RAW.");
        }
        boolean raw = tokens.next().isAny("RAW");
        String element = tokens.is("(") ? tokens.parenthesized(tokens::string) : "row";
        Set<String> options = new HashSet<>();
        String root = "";
        while (tokens.take(",")) {
            String option = tokens.oneOf("ROOT", "TYPE", "ELEMENTS");
            options.add(option);
            if (option.equals("ROOT")) {
                root = tokens.is("(") ? tokens.parenthesized(tokens::string) : "root";
            }
        }
        return new ForXml(query, raw && !options.contains("ELEMENTS"), element, root, options.contains("TYPE"));
    }

    @Override
    public Table open(Scope outer) {
        Table table = query.open(outer);
        return new Table(List.of(""), needs -> {
            StringBuilder rows = new StringBuilder();
            AtomicBoolean lossy = new AtomicBoolean();
            table.rows().forEachOrdered(row -> {
                append(rows, row(table.columns(), row));
                lossy.compareAndSet(false, row.stream().anyMatch(Value::lossy));
            });
            Value text = rows.isEmpty()
                    ? Value.NULL
                    : Value.of(element(root, "", rows.toString())).afterLoss(lossy.get());
            return Stream.of(List.of(typed ? text.as(SqlType.Kind.XML) : text));
        });
    }

    private String row(List<String> names, List<Value> row) {
        StringBuilder given = new StringBuilder();
        StringBuilder content = new StringBuilder();
        for (int column = 0; column < names.size(); column++) {
            String name = names.get(column).replaceFirst("^(text\\(\\)|\\*)$", "");
            Value value = row.get(column);
            if (!name.matches("(@?[\\p{L}_][\\p{L}\\p{N}_.-]*)?")) {
                throw new BrokerException(
                        SqlErrorNumber.NOT_SUPPORTED,
                        "The column name '" + name + "' is not supported in FOR XML. Use a plain name.");
            } else if (!value.isNull() && (attributes || name.startsWith("@"))) {
                append(given, XmlText.attribute(name.replace("@", ""), text(value)));
            } else if (!value.isNull()) {
                append(
                        content,
                        element(
                                name,
                                "",
                                value.kind() == SqlType.Kind.XML ? value.text() : XmlText.escaped(text(value))));
            }
        }
        return element(element, given.toString(), content.toString());
    }

    private static void append(StringBuilder xml, String more) {
        ValueSizeLimit.require(SqlType.Kind.NVARCHAR, (long) xml.length() + more.length());
        xml.append(more);
    }

    private static String text(Value value) {
        if (value.kind().isBinary()) {
            return Base64.getEncoder().encodeToString(value.bytes());
        }
        return value.kind().isTemporal()
                ? SqlConversions.convert(value, SqlType.Kind.NVARCHAR.type(), 126)
                        .text()
                : value.text();
    }

    private static String element(String name, String attributes, String content) {
        if (name.isEmpty()) {
            return content;
        }
        return "<" + name + attributes + (content.isEmpty() ? "/>" : ">" + content + "</" + name + ">");
    }
}
