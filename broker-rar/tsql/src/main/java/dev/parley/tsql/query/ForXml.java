package dev.parley.tsql.query;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.SqlConversions;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import dev.parley.tsql.value.XmlText;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** FOR XML PATH or RAW: an element for each row. A column is an attribute, an element or, with no name, text. */
record ForXml(
        SqlQuery query,
        boolean raw,
        boolean attributes,
        String element,
        String root,
        boolean typed,
        Map<String, String> namespaces)
        implements SqlQuery {
    private static final Pattern NAME = Pattern.compile("(?:([^:]+):)?[\\p{L}_][\\p{L}\\p{N}_.-]*");

    static SqlQuery parse(Tokens tokens, SqlQuery query, Map<String, String> namespaces) {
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
        return new ForXml(
                query, raw, raw && !options.contains("ELEMENTS"), element, root, options.contains("TYPE"), namespaces);
    }

    @Override
    public Table open(Scope outer) {
        Table table = query.open(outer);
        return new Table(List.of(""), needs -> {
            List<List<String>> paths = table.columns().stream().map(this::path).toList();
            XmlBuilder xml = new XmlBuilder(declarations());
            xml.open(root);
            AtomicBoolean lossy = new AtomicBoolean();
            table.rows().forEachOrdered(row -> {
                write(xml, paths, row);
                lossy.compareAndSet(false, row.stream().anyMatch(Value::lossy));
            });
            Value text = xml.isEmpty() ? Value.NULL : Value.of(xml.finish()).afterLoss(lossy.get());
            return Stream.of(List.of(typed ? text.as(SqlType.Kind.XML) : text));
        });
    }

    /** The namespaces are declared on the outermost elements, and last first, as SQL Server writes them. */
    private String declarations() {
        StringBuilder all = new StringBuilder();
        namespaces.forEach(
                (prefix, uri) -> all.insert(0, XmlText.attribute(prefix.isEmpty() ? "xmlns" : "xmlns:" + prefix, uri)));
        return all.toString();
    }

    private void write(XmlBuilder xml, List<List<String>> paths, List<Value> row) {
        xml.open(element);
        int base = xml.depth();
        for (int column = 0; column < paths.size(); column++) {
            List<String> path = paths.get(column);
            List<String> elements = path.subList(0, path.size() - 1);
            String node = path.get(path.size() - 1);
            Value value = row.get(column);
            // In PATH, adjacent columns share the elements that their names start with.
            int shared = raw ? 0 : xml.shared(base, elements);
            xml.closeTo(base + shared);
            if (value.isNull()) {
                continue;
            }
            elements.subList(shared, elements.size()).forEach(xml::open);
            if (node.startsWith("@")) {
                xml.attribute(node.substring(1), text(value));
            } else {
                xml.content(value.kind() == SqlType.Kind.XML ? value.text() : XmlText.escaped(text(value)));
            }
        }
        xml.closeTo(base - 1);
    }

    /** The elements that a column's name gives, and then its attribute, or an empty string for content. */
    private List<String> path(String column) {
        List<String> steps = new ArrayList<>(List.of(column.split("/", -1)));
        int last = steps.size() - 1;
        if (column.isEmpty() || steps.get(last).matches("(text|node)\\(\\)|\\*")) {
            steps.set(last, "");
        } else if (attributes && !column.startsWith("@")) {
            steps.set(last, "@" + steps.get(last));
        } else if (!steps.get(last).startsWith("@")) {
            steps.add("");
        }
        String node = steps.get(steps.size() - 1);
        if ((raw && last > 0)
                || !steps.subList(0, steps.size() - 1).stream().allMatch(this::isName)
                || !(node.isEmpty() || isName(node.substring(1)))) {
            throw new BrokerException(
                    SqlErrorNumber.NOT_SUPPORTED,
                    "The column name '" + column
                            + "' is not supported in FOR XML. Use a name or, with PATH, a path such as Item/Sku or Item/@id. Declare a prefix in WITH XMLNAMESPACES.");
        }
        return steps;
    }

    private boolean isName(String step) {
        Matcher name = NAME.matcher(step);
        return name.matches()
                && (name.group(1) == null || name.group(1).equals("xml") || namespaces.containsKey(name.group(1)));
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
}
