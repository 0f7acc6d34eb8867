package dev.parley.tsql.query;

import dev.parley.BrokerException;
import dev.parley.engine.xml.Parsers;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.ValueSizeLimit;
import dev.parley.tsql.value.XmlText;
import java.util.ArrayList;
import java.util.List;

/** Writes the text of FOR XML. An element takes attributes until it is closed. One with no name has no tags. */
final class XmlBuilder {
    private record Element(String name, StringBuilder attributes, StringBuilder content) {
        Element(String name) {
            this(name, new StringBuilder(), new StringBuilder());
        }
    }

    private final List<Element> open = new ArrayList<>(List.of(new Element("")));
    private final String declarations;

    /** {@code declarations} are the attributes that each outermost element gets. */
    XmlBuilder(String declarations) {
        this.declarations = declarations;
    }

    int depth() {
        return open.size();
    }

    /** How many of these elements are open, one inside the other, below a depth. */
    int shared(int depth, List<String> names) {
        int count = 0;
        while (count < names.size()
                && depth + count < open.size()
                && open.get(depth + count).name().equals(names.get(count))) {
            count++;
        }
        return count;
    }

    void open(String name) {
        long around = open.stream().filter(outer -> !outer.name().isEmpty()).count();
        if (around >= Parsers.MAX_DEPTH) {
            throw new BrokerException(SqlErrorNumber.XML_TOO_DEEP, "FOR XML: " + Parsers.TOO_DEEP);
        }
        open.add(new Element(name));
        innermost().attributes().append(around == 0 ? declarations : "");
    }

    void attribute(String name, String value) {
        append(innermost().attributes(), XmlText.attribute(name, value));
    }

    void content(String xml) {
        append(innermost().content(), xml);
    }

    void closeTo(int depth) {
        while (open.size() > depth) {
            Element closed = open.remove(open.size() - 1);
            String name = closed.name();
            String content = closed.content().toString();
            content(
                    name.isEmpty()
                            ? content
                            : "<" + name + closed.attributes()
                                    + (content.isEmpty() ? "/>" : ">" + content + "</" + name + ">"));
        }
    }

    /** Whether the innermost open element has no content. */
    boolean isEmpty() {
        return innermost().content().isEmpty();
    }

    String finish() {
        closeTo(1);
        return innermost().content().toString();
    }

    private Element innermost() {
        return open.get(open.size() - 1);
    }

    private static void append(StringBuilder xml, String more) {
        ValueSizeLimit.require(SqlType.Kind.NVARCHAR, (long) xml.length() + more.length());
        xml.append(more);
    }
}
